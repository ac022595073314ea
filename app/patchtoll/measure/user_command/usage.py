"""The CPU time and memory of a command and all that it starts."""

import sys
import time
from contextlib import suppress
from typing import Self

import psutil

# Listing processes is dear. After each look we rest this many times as long as it took.
_REST_FACTOR = 200

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _SET_QUOTA_AND_TERMINATE = 0x0100 | 0x0001
    _BASIC_ACCOUNTING = 1
    _TICKS_PER_S = 1e7
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    class _CpuMeter:
        """Windows adds up the time of ended children only inside a job."""

        def __init__(self, pid: int) -> None:
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            self._counts = bool(_kernel.AssignProcessToJobObject(self._job, process))
            _kernel.CloseHandle(process)

        def seconds(self) -> float | None:
            # JOBOBJECT_BASIC_ACCOUNTING_INFORMATION opens with user and kernel time.
            facts = (ctypes.c_int64 * 6)()
            known = self._counts and _kernel.QueryInformationJobObject(
                self._job, _BASIC_ACCOUNTING, facts, ctypes.sizeof(facts), None
            )
            ticks: int = facts[0] + facts[1] if known else 0
            return ticks / _TICKS_PER_S or None

        def close(self) -> None:
            _kernel.CloseHandle(self._job)

else:
    import resource

    class _CpuMeter:
        """The command is the only child that we reap meanwhile."""

        def __init__(self, pid: int) -> None:
            self._before_s = self._children_s()

        @staticmethod
        def _children_s() -> float:
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            return usage.ru_utime + usage.ru_stime

        def seconds(self) -> float | None:
            return self._children_s() - self._before_s

        def close(self) -> None:
            """It holds nothing."""


class TreeUsage:
    """Memory is sampled, so a command that ends before the first look has no figure."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._meter = _CpuMeter(pid)
        self._next_look = 0.0
        self.peak_memory_bytes: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._meter.close()

    def cpu_s(self) -> float | None:
        return self._meter.seconds()

    def look(self) -> None:
        if (began := time.perf_counter()) < self._next_look:
            return
        memory_bytes = 0
        with suppress(psutil.Error, OSError):
            root = psutil.Process(self._pid)
            for process in (root, *root.children(recursive=True)):
                with suppress(psutil.Error):
                    memory_bytes += process.memory_info().rss
        self.peak_memory_bytes = max(self.peak_memory_bytes or 0, memory_bytes) or None
        self._next_look = began + (time.perf_counter() - began) * _REST_FACTOR
