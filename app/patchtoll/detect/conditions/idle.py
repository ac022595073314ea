"""What other programs do with the processor, the disk and memory while we only wait."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from patchtoll.detect.conditions.load import disk_total
from patchtoll.detect.conditions.monitor import ConditionsMonitor, memory_use, reader
from patchtoll.detect.reading import attempt
from patchtoll.model.conditions import Idle, Observation, Resource

_MB = 1e6
_OTHERS_MEMORY = ("Memory Compression", "MemCompression")  # Windows holds it for all programs


class IdleWatch:
    """Starts watching when it is made."""

    def __init__(self, scratch: Path) -> None:
        self._processes = attempt(reader.processes, None)
        self._monitor = ConditionsMonitor(scratch, measuring=False)
        self._disk_bytes, self._began = attempt(_all_disk_bytes, None), time.monotonic()

    def finish(self, freezes: int | None, longest_freeze_ms: float | None) -> Observation:
        disk_bytes, seconds = attempt(_all_disk_bytes, None), time.monotonic() - self._began
        seen, threads = self._monitor.finish(), os.cpu_count() or 1
        listed = attempt(reader.processes, None) or ()
        others = [each for each in listed if each.pid not in (0, os.getpid())]
        holder, held = _largest(
            (each.name, each.memory_bytes) for each in others if each.name not in _OTHERS_MEMORY
        )
        earlier = {each.pid: each.disk_bytes for each in self._processes or ()}
        mover, moved = _largest(
            (each.name, each.disk_bytes - earlier.get(each.pid, 0)) for each in others
        )
        busiest, share = _largest((each.name, each.cpu_share) for each in seen.programs)
        known = disk_bytes is not None and self._disk_bytes is not None
        all_moved = max(0, (disk_bytes or 0) - (self._disk_bytes or 0))
        cores, memory = seen.conditions.other_cores, attempt(lambda: memory_use()[1], None)
        idle = Idle(
            seconds=round(seconds, 2),
            other_cores=cores,
            busiest_cores=None if cores is None else round(share * threads, 3),
            disk_mb_s=round(all_moved / _MB / max(seconds, 1e-3), 2) if known else None,
            largest_memory_share=round(min(1, held / memory), 3) if memory and listed else None,
            freezes=freezes,
            longest_freeze_ms=longest_freeze_ms,
        )
        # Other accounts' programs may be hidden, so one is named only if it did most of the work.
        # Windows also counts a program's pipes and cached files, which may dwarf the disk's work.
        is_the_disks = self._processes is not None and all_moved / 2 < moved < 2 * all_moved
        names = {
            Resource.PROCESSOR: busiest if 2 * share * threads > (cores or 0) else "",
            Resource.DISK: mover if is_the_disks else "",
            Resource.MEMORY: holder,
        }
        return replace(
            seen,
            conditions=replace(seen.conditions, idle=idle),
            culprits={resource.value: name for resource, name in names.items() if name},
        )


def _largest(uses: Iterable[tuple[str, float]]) -> tuple[str, float]:
    """A program's processes count together."""
    totals: defaultdict[str, float] = defaultdict(float)
    for name, used in uses:
        totals[name] += max(0, used)
    return max(totals.items(), key=lambda total: total[1], default=("", 0))


def _all_disk_bytes() -> int | None:
    return disk_total("read_bytes", "write_bytes")
