"""The shape of a catalogue row."""

from dataclasses import dataclass
from enum import StrEnum

from patchtoll.i18n import N_
from patchtoll.model.run import Better, Mode, Param


class Group(StrEnum):
    """Tests that move together, in the order that screens show them."""

    CALLS = "calls"
    PROGRAMS = "programs"
    CACHED_FILES = "cached-files"
    COMPUTE = "compute"
    CLOCK = "clock"
    WAITS = "waits"
    KERNEL = "kernel"
    SPECULATION = "speculation"
    DISK = "disk"
    SMALL_FILES = "small-files"
    NETWORK = "network"
    MEMORY = "memory"
    DATABASE = "database"
    COMMAND = "command"
    OTHER = "other"


GROUP_TITLES = {
    Group.CALLS: N_("Basic system work"),
    Group.PROGRAMS: N_("Starting programs"),
    Group.CACHED_FILES: N_("Copying cached files"),
    Group.COMPUTE: N_("Computing"),
    Group.CLOCK: N_("Processor"),
    Group.WAITS: N_("Waiting"),
    Group.KERNEL: N_("Other system work"),
    Group.SPECULATION: N_("Code that protections slow"),
    Group.DISK: N_("Disk"),
    Group.SMALL_FILES: N_("Small files"),
    Group.NETWORK: N_("Network inside this computer"),
    Group.MEMORY: N_("Memory"),
    Group.DATABASE: N_("Database"),
    Group.COMMAND: N_("Your own work"),
    Group.OTHER: N_("Other tests"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Metric:
    id: str
    unit: str
    better: Better = Better.HIGHER
    name: str = ""  # shown after the test's name; empty for its main metric


def rate_in(unit: str) -> tuple[Metric]:
    return (Metric(id="rate", unit=unit),)


def time_in(unit: str) -> tuple[Metric]:
    return (Metric(id="time", unit=unit, better=Better.LOWER),)


@dataclass(frozen=True, slots=True, kw_only=True)
class TestSpec:
    """Names and meanings are marked for translation: pass them through `_` to show them."""

    id: str
    suite: str | None  # None: only imports have it
    group: Group
    name: str
    meaning: str  # what it stands for in daily use
    metrics: tuple[Metric, ...]  # the main one first
    classic_name: str | None = None  # UnixBench's
    workload: int = 1
    reference: float | None = None  # of an index test: the figure that scores 10
    modes: tuple[Mode, ...] = (Mode.SINGLE,)
    variants: tuple[dict[str, Param], ...] = ({},)
    curve: str | None = None  # the param that its variants differ in
    write_bytes: int = 0  # one sample stops once it has written this much
