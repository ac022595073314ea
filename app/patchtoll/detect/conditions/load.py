"""How much of the processor went to other programs."""

import os
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import psutil

from patchtoll.model.conditions import BusyProgram

_MOST_PROGRAMS = 5
_LEAST_CORE_SHARE = 0.05  # of one core: below this a program is not worth naming
_KTHREADD = 2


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


def read_ledger() -> Ledger:
    programs, ours_s = _processes()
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


def _processes() -> tuple[dict[tuple[int, str], float], float]:
    """Other programs' seconds, and those of our live children and the kernel's workers."""
    me = psutil.Process()
    children = {child.pid for child in me.children(recursive=True)}
    programs, ours_s = {}, 0.0
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError), process.oneshot():
            if process.pid in (0, me.pid):  # 0 is the idle process, or macOS's kernel
                continue
            times = process.cpu_times()
            if process.pid in children or _works_for_us(process):
                ours_s += times.user + times.system + times.children_user + times.children_system
            else:
                programs[process.pid, process.name()] = times.user + times.system
    return programs, ours_s


def _works_for_us(process: psutil.Process) -> bool:
    """Our tests keep the kernel's own threads and on-access scanners busy."""
    if psutil.WINDOWS:
        return process.name().lower() in ("system", "csrss.exe", "msmpeng.exe")
    return psutil.LINUX and process.ppid() == _KTHREADD and not process.cmdline()


def load_between(start: Ledger, end: Ledger, threads: int) -> Load:
    elapsed_s = max(end.at_s - start.at_s, 1e-3)

    def share(seconds: float) -> float:
        return round(min(1, max(0, seconds / (elapsed_s * threads))), 4)

    def share_of(first: float | None, last: float | None) -> float | None:
        return None if first is None or last is None else share(last - first)

    used: defaultdict[str, float] = defaultdict(float)
    for (pid, name), seconds in end.programs.items():
        used[name] += max(0, seconds - start.programs.get((pid, name), 0))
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
