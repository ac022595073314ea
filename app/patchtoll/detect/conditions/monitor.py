"""Watches the conditions of a run from start to end: power, heat, other programs and the volume."""

import os
import shutil
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import psutil

from patchtoll.detect.conditions.reading import Process, Sensors, descendants
from patchtoll.model.conditions import BusyProgram, Conditions, Observation, PowerSource, Volume

_IN_MEMORY = ("tmpfs", "ramfs")

_MOST_PROGRAMS = 5
_LEAST_CORE_SHARE = 0.05  # of one core: below this a program is not worth naming

_TICK_S = 4
_SLEEP_S = 1  # the two clocks drift apart by more than this only in a suspend
# A laptop touches its heat limit for moments in any test; this much of a run is more than that.
_THROTTLED_SHARE = 0.05
_MEMORY_FULL_SHARE = 0.95


if sys.platform == "win32":
    from patchtoll.detect.conditions import windows as reader
elif sys.platform == "darwin":
    from patchtoll.detect.conditions import macos as reader
else:
    from patchtoll.detect.conditions import linux as reader

__all__ = ["reader"]


def describe_volume(path: Path) -> Volume:
    """The folder need not exist yet."""
    try:
        resolved = path.resolve()
        folder = next((each for each in (resolved, *resolved.parents) if each.exists()), resolved)
        space = shutil.disk_usage(folder)
        device, file_system = _mount_of(folder)
        drive = reader.drive(folder, device)
    except OSError:
        return Volume()
    usable = space.used + space.free
    return replace(
        drive,
        file_system=file_system,
        medium="memory" if file_system in _IN_MEMORY else drive.medium,
        free_bytes=space.free,
        used_share=round(space.used / usable, 3) if usable else None,
    )


def _mount_of(folder: Path) -> tuple[str | None, str | None]:
    if sys.platform == "win32":
        return reader.mount_of(folder)
    mounts = psutil.disk_partitions(all=True)
    holding = [mount for mount in mounts if folder.is_relative_to(mount.mountpoint)]
    if psutil.MACOS:  # /Users is a firmlink into the data volume, so paths mislead
        device = folder.stat().st_dev
        local = (mount for mount in mounts if mount.device.startswith("/dev/"))
        holding = [
            mount for mount in local if os.lstat(mount.mountpoint).st_dev == device
        ] or holding
    if not holding:
        return None, None
    # Of two mounts on one folder, the later hides the earlier.
    mount = max(reversed(holding), key=lambda mount: len(mount.mountpoint))
    return mount.device, mount.fstype.lower() or None


@dataclass(frozen=True, slots=True, kw_only=True)
class Ledger:
    """CPU seconds used so far."""

    at_s: float
    busy_s: float  # by everything but ourselves; 0 where that cannot be told
    iowait_s: float | None
    steal_s: float | None
    programs: dict[tuple[int, str], float]  # by process id and name
    scanner_s: float = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Load:
    other_share: float
    iowait_share: float | None
    steal_share: float | None
    programs: tuple[BusyProgram, ...]


def read_ledger(measuring: bool) -> Ledger:
    """Only while we are `measuring` do we cause the work of the kernel and of scanners."""
    processes = reader.processes()
    programs, ours_s = _by_owner(processes, measuring)
    total, own = psutil.cpu_times(), os.times()
    ours_s += own.user + own.system + own.children_user + own.children_system
    # Windows does not add an ended child's time to its parent's, so only the list counts there.
    busy_s = (
        0.0 if psutil.WINDOWS else total.user + getattr(total, "nice", 0) + total.system - ours_s
    )
    return Ledger(
        at_s=time.monotonic(),
        busy_s=busy_s,
        iowait_s=getattr(total, "iowait", None),
        steal_s=getattr(total, "steal", None),
        programs=programs,
        scanner_s=sum(each.cpu_s for each in processes if each.is_scanner),
    )


def _by_owner(
    processes: list[Process], measuring: bool
) -> tuple[dict[tuple[int, str], float], float]:
    """Other programs' seconds, and those of our live children and of what works for us."""
    me = os.getpid()
    children = descendants(processes, me)
    programs, ours_s = {}, 0.0
    for process in processes:
        if process.pid in (0, me):  # 0 is the idle process, or macOS's kernel
            continue
        if process.pid in children or (measuring and (process.serves_tests or process.is_scanner)):
            ours_s += process.cpu_s + process.reaped_s
        else:
            programs[process.pid, process.name] = process.cpu_s
    return programs, ours_s


def load_between(start: Ledger, end: Ledger, threads: int) -> Load:
    elapsed_s = max(end.at_s - start.at_s, 1e-3)

    def share(seconds: float) -> float:
        return round(min(1, max(0, seconds / (elapsed_s * threads))), 4)

    def share_of(first: float | None, last: float | None) -> float | None:
        return None if first is None or last is None else share(last - first)

    used: defaultdict[str, float] = defaultdict(float)
    # By id alone: a process that renames itself keeps the time that it used before.
    earlier = {pid: seconds for (pid, _name), seconds in start.programs.items()}
    for (pid, name), seconds in end.programs.items():
        used[name] += max(0, seconds - earlier.get(pid, 0))
    return Load(
        # The total sees programs that came and went, or that we may not look at.
        other_share=share(max(end.busy_s - start.busy_s, sum(used.values()))),
        iowait_share=share_of(start.iowait_s, end.iowait_s),
        steal_share=share_of(start.steal_s, end.steal_s),
        programs=tuple(
            BusyProgram(name=name, cpu_share=share(seconds))
            for name, seconds in sorted(used.items(), key=lambda use: -use[1])[:_MOST_PROGRAMS]
            if seconds >= _LEAST_CORE_SHARE * elapsed_s
        ),
    )


class ConditionsMonitor:
    def __init__(self, scratch: Path | None, measuring: bool = True) -> None:
        self._scratch, self._measuring = scratch, measuring

    def start(self) -> None:
        self._volume = describe_volume(self._scratch) if self._scratch else Volume()
        self._power = reader.power()
        self._readings = [reader.sensors()]
        self._clocks = reader.clocks()
        self._ledger = read_ledger(self._measuring)
        self._seen: dict[tuple[int, str], float] = {}
        self._read_at_s = time.monotonic()

    def tick(self) -> None:
        """Call between samples, never while one is timed."""
        if time.monotonic() - self._read_at_s >= _TICK_S:
            self._readings.append(reader.sensors())
            if psutil.WINDOWS:  # it has no total to show a program that ends before we do
                self._seen |= read_ledger(self._measuring).programs
            self._read_at_s = time.monotonic()

    def finish(self) -> Observation:
        end = read_ledger(self._measuring)
        end = replace(end, programs=self._seen | end.programs)
        load = load_between(self._ledger, end, os.cpu_count() or 1)
        elapsed_s = max(end.at_s - self._ledger.at_s, 1e-3)
        readings = [*self._readings, reader.sensors()]
        power = reader.power()
        total_s, awake_s = (
            end - start for start, end in zip(self._clocks, reader.clocks(), strict=True)
        )
        sources = {reading.source for reading in readings} - {None}
        clocks = [reading.clock_mhz for reading in readings if reading.clock_mhz]
        memory_share = round(psutil.virtual_memory().percent / 100, 3)
        conditions = Conditions(
            power_source=PowerSource.BATTERY
            if PowerSource.BATTERY in sources
            else readings[0].source,
            power_changed=len(sources) > 1 or power != self._power,
            power_plan=self._power.plan,
            power_saver=self._power.saver or power.saver,
            clock_mhz=round(median(clocks)) if clocks else None,
            temperature_c=max(
                filter(None, (each.temperature_c for each in readings)), default=None
            ),
            throttled=_throttled(readings, awake_s),
            other_cpu_share=load.other_share,
            scanner_cores=round(max(0, end.scanner_s - self._ledger.scanner_s) / elapsed_s, 3),
            iowait_share=load.iowait_share,
            steal_share=load.steal_share,
            memory_used_share=memory_share,
            memory_pressure=memory_share >= _MEMORY_FULL_SHARE
            or any(reading.memory_pressure for reading in readings),
            uptime_s=round(self._clocks[0]),
            suspended=total_s - awake_s > _SLEEP_S,
            scratch=self._volume,
        )
        return Observation(conditions=conditions, programs=load.programs)


def _throttled(readings: list[Sensors], elapsed_s: float) -> bool | None:
    first, last = readings[0].throttled_s, readings[-1].throttled_s
    if first is not None and last is not None:
        return last - first > _THROTTLED_SHARE * elapsed_s
    flags = [reading.throttled for reading in readings if reading.throttled is not None]
    return any(flags) if flags else None


def observe_now(seconds: float = 1.0, scratch: Path | None = None) -> Observation:
    monitor = ConditionsMonitor(scratch, measuring=False)
    monitor.start()
    time.sleep(seconds)
    return monitor.finish()
