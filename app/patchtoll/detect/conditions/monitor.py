"""Watches the conditions of a run from start to end: power, heat, other programs and the volume.

Nothing here raises: a reading that fails is unknown, and must never cost a run.
"""

import os
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import psutil

from patchtoll.detect.conditions.load import Ledger, Load, ledger_of, load_between
from patchtoll.detect.conditions.reading import Power, Sensors
from patchtoll.detect.reading import attempt
from patchtoll.detect.recording import recorded
from patchtoll.model.conditions import BusyProgram, Conditions, Observation, PowerSource, Volume

_IN_MEMORY = ("tmpfs", "ramfs")

_MOST_PROGRAMS = 5
_LEAST_CORES = 0.05  # below this a program is not worth naming
_CALM_CORES = 0.2  # too little for any warning
_LOOKS_AT_REST, _LOOK_S, _LOOK_SHARE_OF_RUN = 4, 0.5, 0.05

# Processor time is counted in steps of 10 to 16 ms, which would pass for load in a shorter span.
_LEAST_WATCHED_S = 0.5
_TICK_S = 4
_SLEEP_S = 1  # the two clocks drift apart by more than this only in a suspend
# A laptop touches its heat limit for moments in any test; this much of a run is more than that.
_THROTTLED_SHARE, _THROTTLED_READINGS = 0.05, 2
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
    return attempt(lambda: _volume_of(path.resolve()), Volume())


def _volume_of(path: Path) -> Volume:
    folder = next((each for each in (path, *path.parents) if each.exists()), path)
    used, free = disk_space(folder)
    device, file_system = attempt(lambda: _mount_of(folder), None) or (None, None)
    drive = attempt(lambda: reader.drive(folder, device), Volume())
    return replace(
        drive,
        file_system=file_system,
        medium="memory" if file_system in _IN_MEMORY else drive.medium,
        free_bytes=free,
        used_share=round(used / (used + free), 3) if used + free else None,
    )


@recorded
def disk_space(folder: Path) -> tuple[int, int]:
    """Bytes used and free."""
    space = shutil.disk_usage(folder)
    return space.used, space.free


@recorded
def memory_use() -> tuple[float, int]:
    """The share in use, and all bytes."""
    memory = psutil.virtual_memory()
    return round(memory.percent / 100, 3), memory.total


@recorded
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


class ConditionsMonitor:
    """Starts watching when it is made."""

    def __init__(self, scratch: Path | None, measuring: bool = True) -> None:
        self._measuring = measuring
        self._volume = describe_volume(scratch) if scratch else Volume()
        self._power = attempt(reader.power, Power())
        self._readings = [attempt(reader.sensors, Sensors())]
        self._clocks = attempt(reader.clocks, None)
        self._ledger = _read_ledger(self._measuring)
        self._seen: dict[tuple[int, str], float] = {}
        self._began_s = self._read_at_s = time.monotonic()

    def tick(self) -> None:
        """Call between samples, never while one is timed."""
        if time.monotonic() - self._read_at_s >= _TICK_S:
            self._readings.append(attempt(reader.sensors, Sensors()))
            # Only Linux has a total to show a program that ends before we do.
            if not psutil.LINUX and (ledger := _read_ledger(self._measuring)):
                self._seen |= ledger.programs
            self._read_at_s = time.monotonic()

    def finish(self, before: Conditions | None = None) -> Observation:
        """`before` is what was seen while we waited, just ahead of the tests."""
        if self._measuring:
            time.sleep(max(self._began_s + _LEAST_WATCHED_S - time.monotonic(), 0))
        end, elapsed_s = _read_ledger(self._measuring), time.monotonic() - self._began_s
        seen = self._state()
        if not (self._ledger and end):
            return Observation(conditions=seen)
        load = load_between(self._ledger, end, self._seen)
        cores = load.others
        if self._measuring and cores + sum(load.scanners.values()) >= _CALM_CORES:
            rests = [before, _at_rest(min(_LOOK_S, _LOOK_SHARE_OF_RUN * elapsed_s))]
            load, cores = _not_caused_by_us(load, [each for each in rests if each])
        return _with_load(seen, load, cores)

    def _state(self) -> Conditions:
        readings = [*self._readings, attempt(reader.sensors, Sensors())]
        first, last = self._power, attempt(reader.power, Power())
        settings = ({first.plan, last.plan}, {first.saver, last.saver})
        sources = {reading.source for reading in readings} - {None}
        clocks = [reading.clock_mhz for reading in readings if reading.clock_mhz]
        memory = attempt(lambda: memory_use()[0], None)
        alarms = {reading.memory_pressure for reading in readings}
        alarms.add(None if memory is None else memory >= _MEMORY_FULL_SHARE)
        return Conditions(
            power_source=PowerSource.BATTERY
            if PowerSource.BATTERY in sources
            else next(iter(sources), None),
            power_changed=any(len(each - {None}) > 1 for each in (sources, *settings)),
            power_plan=first.plan or last.plan,
            power_saver=_any_known({first.saver, last.saver}),
            clock_mhz=round(median(clocks)) if clocks else None,
            temperature_c=max(
                filter(None, (each.temperature_c for each in readings)), default=None
            ),
            throttled=_throttled(readings, time.monotonic() - self._began_s),
            memory_used_share=memory,
            memory_pressure=_any_known(alarms),
            uptime_s=self._clocks and round(self._clocks[0]),
            signed_in_s=readings[0].signed_in_s,
            suspended=self._slept(readings),
            scratch=self._volume,
        )

    def _slept(self, readings: list[Sensors]) -> bool | None:
        if len({each.standbys for each in readings} - {None}) > 1:
            return True
        if self._measuring and is_dozing():
            return True
        if not (self._clocks and (now := attempt(reader.clocks, None))):
            return None
        total_s, awake_s = (end - start for start, end in zip(self._clocks, now, strict=True))
        return total_s - awake_s > _SLEEP_S


def is_dozing() -> bool | None:
    """Asleep to its owner, though programs get to run: Modern Standby, or a Mac's dark wake."""
    return attempt(reader.is_dozing, None)


def has_modern_standby() -> bool:
    read = getattr(reader, "has_modern_standby", None)
    return bool(read and attempt(read, False))


def _read_ledger(measuring: bool) -> Ledger | None:
    return attempt(lambda: ledger_of(reader.processes(), measuring), None)


def _at_rest(look_s: float) -> Conditions | None:
    """The calmest of a few looks, since work that we caused takes a moment to die down."""
    looks: list[Load] = []
    start = _read_ledger(measuring=False)
    while start and len(looks) < _LOOKS_AT_REST:
        time.sleep(look_s)
        if not (end := _read_ledger(measuring=False)):
            break
        looks.append(load_between(start, end))
        start = end if looks[-1].others >= _CALM_CORES else None
    calmest = min(looks, key=lambda look: look.others, default=None)
    return _with_load(Conditions(), calmest, calmest.others).conditions if calmest else None


def _not_caused_by_us(load: Load, rests: list[Conditions]) -> tuple[Load, float]:
    """Services, known to us or not, work when our tests do. What goes on at rest is their own."""
    scanning = sum(load.scanners.values())
    scan = min(scanning, max((each.scanner_cores or 0 for each in rests), default=0))
    if scan >= _CALM_CORES:
        name = max(load.scanners, key=load.scanners.__getitem__)
        load = replace(
            load,
            others=load.others + scan,
            programs=load.programs | {name: scan},
            scanners={name: scanning - scan},
        )
    known = [each.other_cores for each in rests if each.other_cores is not None]
    return load, min(load.others, max(load.passing, *known)) if known else load.others


def _with_load(state: Conditions, load: Load, cores: float) -> Observation:
    def share(used: float) -> float:
        return round(min(1, used / (os.cpu_count() or 1)), 4)

    busiest = sorted(load.programs.items(), key=lambda use: -use[1])[:_MOST_PROGRAMS]
    return Observation(
        conditions=replace(
            state,
            other_cpu_share=share(load.others),
            other_cores=round(min(cores, os.cpu_count() or 1), 3),
            scanner_cores=round(sum(load.scanners.values()), 3),
            iowait_share=load.iowait and share(load.iowait),
            disk_wait_share=load.disk_wait and round(load.disk_wait, 3),
            steal_share=load.steal and share(load.steal),
        ),
        programs=tuple(
            BusyProgram(name=name, cpu_share=share(used))
            for name, used in busiest
            if used >= _LEAST_CORES
        ),
    )


def _any_known(flags: set[bool | None]) -> bool | None:
    return any(flags) if flags - {None} else None


def _throttled(readings: list[Sensors], elapsed_s: float) -> bool | None:
    first, last = readings[0].throttled_s, readings[-1].throttled_s
    if first is not None and last is not None:
        # Linux counts an episode only once it ends, and no power limit, so it can never say no.
        return last - first > _THROTTLED_SHARE * elapsed_s or None
    flags = [reading.throttled for reading in readings]
    if flags.count(True) >= _THROTTLED_READINGS:
        return True
    return False if False in flags else None


def observe_now(seconds: float = 1.0, scratch: Path | None = None) -> Observation:
    monitor = ConditionsMonitor(scratch, measuring=False)
    time.sleep(seconds)
    return monitor.finish()
