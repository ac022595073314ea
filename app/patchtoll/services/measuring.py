"""What a run and the lab share: having the machine to ourselves, and describing it."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from patchtoll import __version__
from patchtoll.detect.core_kinds import core_kinds
from patchtoll.detect.identity import this_machine
from patchtoll.detect.reading import attempt
from patchtoll.detect.system import detect_system
from patchtoll.measure.awake import kept_awake
from patchtoll.measure.jobs import Bench
from patchtoll.measure.processes import failure_of
from patchtoll.model.run import Kind, Run
from patchtoll.model.system import System
from patchtoll.store.files import data_folder
from patchtoll.store.workspace import measuring_lock, scratch_folder

_LOOK_EVERY_S = 0.1


@contextmanager
def awake() -> Iterator[None]:
    """A run can do without it, as it notices a suspend."""
    with ExitStack() as stack:
        attempt(lambda: stack.enter_context(kept_awake()), None)
        yield


@contextmanager
def open_bench(
    cancel: threading.Event | None, folder: Path | None = None, cpus: Sequence[int] | None = None
) -> Iterator[Bench]:
    home = data_folder()
    with measuring_lock(home), scratch_folder(home, folder) as (scratch, problem), awake():
        yield Bench(
            scratch=scratch,
            scratch_problem=failure_of("make a scratch folder", problem) if problem else None,
            cpus=tuple(cpus) if cpus else None,
            core_kinds=core_kinds(),
            cancel=cancel or threading.Event(),
        )


def refuse_if_measuring() -> None:
    """Raises what a run would, before anyone is asked to wait for a computer that we keep busy."""
    with measuring_lock(data_folder()):
        pass


def detect_unless_cancelled(bench: Bench) -> System:
    """Detection takes seconds and cannot be stopped, so a cancel leaves it to finish alone."""
    detected: Future[System] = Future()

    def detect() -> None:
        try:
            detected.set_result(detect_system())
        except Exception as error:
            detected.set_exception(error)

    bench.stop_if_cancelled()
    try:
        threading.Thread(target=detect, name="detect", daemon=True).start()
    except RuntimeError:  # threads count towards the process limit
        detect()
    while wait([detected], _LOOK_EVERY_S).not_done:
        bench.stop_if_cancelled()
    return detected.result()


def new_run(kind: Kind) -> Run:
    """One that starts now on this computer, with nothing measured yet."""
    started = datetime.now(UTC)
    return Run(
        id=f"{started:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}",
        started=started,
        source_version=__version__,
        kind=kind,
        machine=this_machine(),
        results=(),
    )
