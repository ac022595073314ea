"""Real worker processes that only being stopped can end, and watching whether they do."""

import sys
import time
from contextlib import contextmanager, suppress

import psutil

from patchtoll.measure import runner

PATIENCE_S = 20
# Far beyond the patience, so that a worker which ends in time did not simply finish.
ENDLESS_MS = 6 * PATIENCE_S * 1000


def make_samples_endless(set_attribute=setattr):
    """Changes what each runner is told, so it holds however a run is planned."""
    start = runner.contained

    def start_endless(command, *arguments, **options):
        [length] = [word for word in command if word.startswith("ms=")]
        endless = [f"ms={ENDLESS_MS}" if word == length else word for word in command]
        return start(endless, *arguments, **options)

    set_attribute(runner, "contained", start_endless)


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (answer := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return answer


def _is_runner(process):
    # Wine names no process. On Windows we start no guard or sleep holder to mistake for one.
    return sys.platform == "win32" or process.name().startswith("patchtoll-core")


def family_of(pid, workers, besides=()):
    """Every live process under `pid`, or None until that many of them are runners."""
    with suppress(psutil.Error):
        found = psutil.Process(pid).children(recursive=True)
        family = {each for each in found if each not in besides and not has_ended(each)}
        if sum(map(_is_runner, family)) >= workers:
            return family
    return None


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def must_end(family):
    """They run when the block starts, and end soon after it. A failure leaves none behind."""
    try:
        assert not all(map(has_ended, family))
        yield
        eventually(lambda: all(map(has_ended, family)))
    finally:
        for process in family:
            with suppress(psutil.Error):
                process.kill()
