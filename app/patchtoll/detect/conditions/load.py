"""How much of the processor went to other programs."""

import os
import time
from collections import defaultdict
from dataclasses import dataclass

import psutil

from patchtoll.detect.conditions.platform import reader
from patchtoll.detect.conditions.process_list import descendants
from patchtoll.model.conditions import BusyProgram

_MOST_PROGRAMS = 5
_LEAST_CORE_SHARE = 0.05  # of one core: below this a program is not worth naming


@dataclass(frozen=True, slots=True, kw_only=True)
class Ledger:
    """CPU seconds used so far."""

    at_s: float
    busy_s: float  # by everything but ourselves; 0 where that cannot be told
    iowait_s: float | None
    steal_s: float | None
    programs: dict[tuple[int, str], float]  # by process id and name


@dataclass(frozen=True, slots=True, kw_only=True)
class Load:
    other_share: float
    iowait_share: float | None
    steal_share: float | None
    programs: tuple[BusyProgram, ...]


def read_ledger(measuring: bool) -> Ledger:
    """Only while we are `measuring` is the work of the kernel and of scanners our own."""
    programs, ours_s = _processes(measuring)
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
    )


def _processes(measuring: bool) -> tuple[dict[tuple[int, str], float], float]:
    """Other programs' seconds, and those of our live children and of what works for us."""
    processes, me = reader.processes(), os.getpid()
    children = descendants(processes, me)
    programs, ours_s = {}, 0.0
    for process in processes:
        if process.pid in (0, me):  # 0 is the idle process, or macOS's kernel
            continue
        if process.pid in children or (measuring and process.serves_tests):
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
