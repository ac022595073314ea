"""The computer and its software. None means unknown."""

from dataclasses import dataclass, field
from enum import StrEnum

from patchtoll.model.enums import OpenEnum


class OsFamily(OpenEnum):
    LINUX = "linux"
    WINDOWS = "windows"
    MACOS = "macos"


class ProtectionState(StrEnum):
    NOT_AFFECTED = "not-affected"
    MITIGATED = "mitigated"
    PARTIAL = "partial"
    OPT_IN = "opt-in"
    VULNERABLE = "vulnerable"
    UNKNOWN = "unknown"

    @classmethod
    def _missing_(cls, value: object) -> "ProtectionState":
        return cls.UNKNOWN


@dataclass(frozen=True, slots=True, kw_only=True)
class Protection:
    id: str
    state: ProtectionState = ProtectionState.UNKNOWN
    methods: tuple[str, ...] = ()
    inferred: bool = False
    raw: str | None = None
    reason: str | None = None  # a stable code: why it is unknown, partial or inferred


@dataclass(frozen=True, slots=True, kw_only=True)
class CoreType:
    name: str
    cores: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Cpu:
    name: str | None = None
    vendor: str | None = None
    architecture: str | None = None
    cores: int | None = None
    threads: int | None = None
    core_types: tuple[CoreType, ...] = ()
    smt: bool | None = None
    microcode: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Os:
    name: str | None = None
    version: str | None = None
    family: OsFamily | None = None
    build: str | None = None
    kernel: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Update:
    name: str
    date: str | None = None  # YYYY-MM-DD


@dataclass(frozen=True, slots=True, kw_only=True)
class System:
    cpu: Cpu = field(default_factory=Cpu)
    os: Os = field(default_factory=Os)
    protections: tuple[Protection, ...] = ()
    model: str | None = None
    memory_bytes: int | None = None
    firmware: str | None = None
    hypervisor: str | None = None
    container: str | None = None
    emulation: str | None = None
    boot_switches: tuple[str, ...] | None = None
    vbs: bool | None = None
    memory_integrity: bool | None = None
    security_software: tuple[str, ...] | None = None
    storage_drivers: tuple[str, ...] | None = None
    graphics_drivers: tuple[str, ...] | None = None
    restart_pending: bool | None = None
    updates: tuple[Update, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Machine:
    id: str | None = None
    boot: str | None = None
    name: str | None = None  # only when asked for, with --machine
