"""Linux and macOS: a process group, with a guard that kills it once our end of a pipe closes."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

assert sys.platform != "win32"

# The kernel closes the pipe however we end, kill -9 included.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read -r nothing; kill -s KILL 0")


@contextmanager
def start_contained(
    command: Sequence[str] | str, cpus: Sequence[int] | None, options: dict[str, Any]
) -> Iterator["subprocess.Popen[bytes]"]:
    silent = subprocess.DEVNULL
    with ExitStack() as stack:
        guard = stack.enter_context(
            subprocess.Popen(
                _GUARD, stdin=subprocess.PIPE, stdout=silent, stderr=silent, env={}, process_group=0
            )
        )
        with _thread_pinned(cpus):
            process = subprocess.Popen(command, process_group=guard.pid, **options)
        stack.enter_context(process)
        try:
            yield process
        finally:
            # The guard is not reaped yet, so the group's number cannot be anyone else's.
            with suppress(OSError):
                os.killpg(guard.pid, signal.SIGKILL)
            process.kill()  # in case it left the group


@contextmanager
def _thread_pinned(cpus: Sequence[int] | None) -> Iterator[None]:
    """A child inherits the CPUs of the thread that starts it."""
    if sys.platform == "linux" and cpus:
        usual = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cpus)
        try:
            yield
        finally:
            os.sched_setaffinity(0, usual)
    else:
        yield
