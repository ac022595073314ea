"""Starting programs so that they, and all that they start, end when we do."""

import errno
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import psutil

from patchtoll.measure.jobs import Bench, SampleError
from patchtoll.measure.refusals import numbered

if sys.platform == "win32":
    from patchtoll.measure.processes_windows import start_contained
else:
    from patchtoll.measure.processes_posix import start_contained

# How soon a cancel is noticed. Each look costs some 0.1 ms of CPU while a sample is timed.
_LOOK_EVERY_S = 0.1
# A sample that is late but still starting programs gets this many more halves of its time.
_MAX_EXTENSIONS = 16
# The same codes as the runner's.
_CAUSES = {
    errno.ENOSPC: "no-space",
    errno.EDQUOT: "no-space",
    errno.EROFS: "not-allowed",
    errno.EACCES: "not-allowed",
    errno.EPERM: "not-allowed",
    errno.EAGAIN: "process-limit",
    errno.EMFILE: "file-limit",
    errno.ENFILE: "file-limit",
    errno.ENOMEM: "no-memory",
}


def failure_of(action: str, error: OSError) -> SampleError:
    """Leaves out the error's file name, which is private."""
    cause = _CAUSES.get(error.errno or 0, "os-error")
    words = f"could not {action}: {(error.strerror or type(error).__name__).rstrip('.')}"
    return SampleError(cause, numbered(words, getattr(error, "winerror", None)))


@contextmanager
def contained(
    command: Sequence[str] | str, cpus: Sequence[int] | None = None, **options: Any
) -> Iterator["subprocess.Popen[bytes]"]:
    """Popen, with no console window. The whole tree ends with the block, or with this process."""
    options.setdefault("stdin", subprocess.DEVNULL)
    with ExitStack() as stack:
        try:
            process = stack.enter_context(start_contained(command, cpus, options))
        except OSError as error:
            raise failure_of("start a process", error) from None
        yield process


@contextmanager
def children_deaf_to_ctrl_c() -> Iterator[None]:
    """A Python that is still starting would answer Ctrl-C with a traceback."""
    if sys.platform == "win32":
        yield
    else:
        resource_tracker.ensure_running()  # starting it unblocks the signal
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def wait_for(process: "subprocess.Popen[bytes]", bench: Bench, limit_s: float) -> bytes:
    """Sleeps until it ends, and returns its standard output if that is a pipe."""
    started = time.monotonic()
    while True:
        bench.stop_if_cancelled()
        try:
            return process.communicate(timeout=_LOOK_EVERY_S)[0] or b""
        except subprocess.TimeoutExpired:
            if time.monotonic() - started > limit_s:
                raise SampleError("timed-out", f"no answer in {limit_s:.0f} s") from None


def wait_while_working(process: "subprocess.Popen[bytes]", bench: Bench, limit_s: float) -> bytes:
    """Tells slow from hung: under an emulator, one batch of scripts can take a minute."""
    started, seen = time.monotonic(), None
    for _half in range(2 + _MAX_EXTENSIONS):
        with suppress(SampleError):
            return wait_for(process, bench, limit_s / 2)
        earlier, seen = seen, _descendants(process.pid)
        if seen == earlier:
            break
    raise SampleError("timed-out", f"no answer in {time.monotonic() - started:.0f} s")


def _descendants(pid: int) -> set[int]:
    try:
        return {child.pid for child in psutil.Process(pid).children(recursive=True)}
    except (psutil.Error, OSError):
        return set()
