"""Storing a finished run, so that no failure throws the measurement away."""

import logging
from collections.abc import Sequence
from pathlib import Path

from patchtoll.errors import StoreError
from patchtoll.i18n import _, join_sentences
from patchtoll.model.conditions import BusyProgram
from patchtoll.model.run import Run
from patchtoll.store.files import write_atomically
from patchtoll.store.run_file import encode_run
from patchtoll.store.runs import RunStore, file_name

_log = logging.getLogger(__name__)


class NotKeptError(StoreError):
    """The run is not everywhere that it should be. It travels with the error, to be shown."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run

    def salvaged(self) -> dict[str, object]:
        return {"run": self.run}


def keep_run(
    run: Run, programs: Sequence[BusyProgram], folder: Path | None, copy_to: Path | None
) -> None:
    """`folder` is the one that it measured. The copy is made even if it cannot be stored here."""
    counts = len(run.measured), len(run.results)
    _log.info("Run %s (%s): %d of %d results in %s s", run.id, run.kind, *counts, run.duration_s)
    store_error = _store(run, programs, folder)
    copy = copy_to / file_name(run.id) if copy_to else None
    copy_error = _copy(run, copy) if copy else None
    if store_error:
        said = [_("The run could not be stored on this computer."), store_error]
        if copy:
            said.append(copy_error or _("It was copied to {file}.").format(file=copy))
        raise NotKeptError(join_sentences(said), run)
    if copy_error:
        message = _("The run is stored on this computer, but it could not be copied. {cause}")
        raise NotKeptError(message.format(cause=copy_error), run)


def _store(run: Run, programs: Sequence[BusyProgram], folder: Path | None) -> str | None:
    store = RunStore()
    try:
        store.save(run)
    except StoreError as error:
        return str(error)
    try:
        if programs or folder:
            where = str(folder.absolute()) if folder else None
            store.update_notes(run.id, programs=programs, folder=where)
    except StoreError as error:  # the run itself is safe
        _log.warning("Cannot store a run's notes: %s", error)
    return None


def _copy(run: Run, path: Path) -> str | None:
    try:
        write_atomically(path, encode_run(run))
    except StoreError as error:
        return str(error)
    return None
