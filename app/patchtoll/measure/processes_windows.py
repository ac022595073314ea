"""Windows: a job object that kills its processes once our handle to it closes."""

import ctypes
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from ctypes import wintypes
from typing import Any

import psutil

from patchtoll.measure.full_speed import ask_for_full_speed

assert sys.platform == "win32"

_CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMIT_INFORMATION = 9
_SET_QUOTA_AND_TERMINATE = 0x0100 | 0x0001
_SET_INFORMATION = 0x0200

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, 144 bytes on 64-bit Windows."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("other_limits", ctypes.c_uint64 * 15),
    )


def _checked(answer: int | None) -> wintypes.HANDLE:
    if not answer:
        raise ctypes.WinError(ctypes.get_last_error())
    return wintypes.HANDLE(answer)


@contextmanager
def start_contained(
    command: Sequence[str] | str, cpus: Sequence[int] | None, options: dict[str, Any]
) -> Iterator["subprocess.Popen[bytes]"]:
    with ExitStack() as stack:
        job = _checked(_kernel.CreateJobObjectW(None, None))
        stack.callback(_kernel.CloseHandle, job)
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
        _checked(
            _kernel.SetInformationJobObject(
                job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
        )
        # A hidden console, which cmd.exe's programs share: with none, each would open a window.
        # Suspended, so that it starts nothing before it is in the job.
        flags = subprocess.CREATE_NO_WINDOW | _CREATE_SUSPENDED
        with _system_libraries():
            process = stack.enter_context(subprocess.Popen(command, creationflags=flags, **options))
        stack.callback(process.kill)
        stack.callback(_kernel.TerminateJobObject, job, 1)
        _release_into(job, process.pid, cpus)
        yield process


def _release_into(job: wintypes.HANDLE, pid: int, cpus: Sequence[int] | None) -> None:
    handle = _checked(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE | _SET_INFORMATION, False, pid))
    try:
        _checked(_kernel.AssignProcessToJobObject(job, handle))
        ask_for_full_speed(handle.value)
        process = psutil.Process(pid)
        if cpus:
            process.cpu_affinity(list(cpus))
        process.resume()
    except psutil.Error as error:
        raise OSError(0, type(error).__name__) from error
    finally:
        _kernel.CloseHandle(handle)


@contextmanager
def _system_libraries() -> Iterator[None]:
    """Children inherit the DLL folder that PyInstaller sets, and would load its libraries."""
    bundle = getattr(sys, "_MEIPASS", None)
    if bundle:
        _kernel.SetDllDirectoryW(None)
    try:
        yield
    finally:
        if bundle:
            _kernel.SetDllDirectoryW(bundle)
