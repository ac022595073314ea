"""The circumstances of a run. None means that the system does not say."""

from dataclasses import dataclass, field

from patchtoll.model.enums import OpenEnum
from patchtoll.model.numbers import Amount, Count


class PowerSource(OpenEnum):
    MAINS = "mains"
    BATTERY = "battery"


@dataclass(frozen=True, slots=True, kw_only=True)
class Volume:
    """Where the scratch files were."""

    file_system: str | None = None
    device: str | None = None  # a model or kernel name, never a path or serial number
    medium: str | None = None  # ssd, hdd or memory
    scheduler: str | None = None
    free_bytes: Count | None = None
    used_share: Amount | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Conditions:
    """Shares run from 0 to 1; those of the CPU are of all its threads together."""

    power_source: PowerSource | None = None
    power_changed: bool | None = None
    power_plan: str | None = None
    power_saver: bool | None = None
    clock_mhz: Amount | None = None
    temperature_c: Amount | None = None
    throttled: bool | None = None
    drift: Amount | None = None  # speed in the last third of the rounds over the first third
    other_cpu_share: Amount | None = None
    iowait_share: Amount | None = None
    steal_share: Amount | None = None
    memory_used_share: Amount | None = None
    memory_pressure: bool | None = None
    uptime_s: Amount | None = None
    suspended: bool | None = None
    scratch: Volume = field(default_factory=Volume)


@dataclass(frozen=True, slots=True, kw_only=True)
class BusyProgram:
    """Kept out of run files, which can be mailed."""

    name: str
    cpu_share: Amount


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    conditions: Conditions
    programs: tuple[BusyProgram, ...] = ()
