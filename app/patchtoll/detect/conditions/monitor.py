"""Watches the conditions from the start of a run to its end."""

import os
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import psutil

from patchtoll.detect.conditions.load import load_between, read_ledger
from patchtoll.detect.conditions.platform import reader
from patchtoll.detect.conditions.reading import Sensors
from patchtoll.detect.conditions.volume import describe_volume
from patchtoll.model.conditions import Conditions, Observation, PowerSource, Volume

_TICK_S = 4
_SLEEP_S = 1  # the two clocks drift apart by more than this only in a suspend
# A laptop touches its heat limit for moments in any test; this much of a run is more than that.
_THROTTLED_SHARE = 0.05
_MEMORY_FULL_SHARE = 0.95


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
