"""The right to measure, which one run holds at a time, and its scratch folder."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from patchtoll.errors import MeasureError, PatchTollError
from patchtoll.i18n import _
from patchtoll.store.files import locked

_SCRATCH_NAME = re.compile(r"patchtoll-scratch-[0-9a-f]{12}")
# Long enough for another start's clean-up, and far shorter than any run.
_LOCK_WAIT_S = 0.3
# Windows keeps a killed process's files for a moment.
_REMOVAL_PAUSES_S = (0, 0.05, 0.2)


class AlreadyRunningError(MeasureError):
    code = "already-running"


def measuring_lock(home: Path, wait_s: float = _LOCK_WAIT_S) -> AbstractContextManager[None]:
    message = _("Another PatchToll test is running, and two would spoil each other. Wait for it.")
    return locked(home / "run.lock", wait_s, AlreadyRunningError(message))


@contextmanager
def scratch_folder(home: Path, parent: Path | None) -> Iterator[tuple[Path, OSError | None]]:
    """A new folder, or why it could not be made. Hold the lock meanwhile.

    By default it is in the data folder, as the temporary folder is often in memory.
    """
    _remove_recorded(home)
    scratch = (parent or home).absolute() / f"patchtoll-scratch-{secrets.token_hex(6)}"
    problem = None
    try:
        # Recorded first, so that no kill can leave a folder that the next start does not know.
        (home / f"{scratch.name}.path").write_bytes(os.fsencode(scratch.parent))
        scratch.mkdir(mode=0o700)
    except OSError as error:
        problem = error
    try:
        yield scratch, problem
    finally:
        _remove_recorded(home)


def clean_up(home: Path) -> None:
    """Removes what a killed run left, unless a run is going on."""
    if _records(home):
        with suppress(PatchTollError), measuring_lock(home, wait_s=0):
            _remove_recorded(home)


def _records(home: Path) -> list[Path]:
    try:
        return [path for path in home.glob("*.path") if _SCRATCH_NAME.fullmatch(path.stem)]
    except OSError:
        return []


def _remove_recorded(home: Path) -> None:
    for record in _records(home):
        with suppress(OSError, ValueError):
            parent = Path(os.fsdecode(record.read_bytes()))
            # A drive that is unplugged now keeps its record for a later start.
            if parent.is_dir() and _remove(parent / record.stem):
                record.unlink()


def _remove(folder: Path) -> bool:
    for pause_s in _REMOVAL_PAUSES_S:
        time.sleep(pause_s)
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return True
    return False
