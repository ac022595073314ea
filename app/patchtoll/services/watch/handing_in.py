"""Copying the baseline and the new runs. What a share that is away misses, it gets later."""

import logging
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from patchtoll.errors import InputError, StoreError
from patchtoll.i18n import _
from patchtoll.model.run import Run
from patchtoll.report.wording.watch import folder_text
from patchtoll.services.watch.switch import WatchState, load_state, update_state
from patchtoll.store.files import make_copy_folder, write_atomically
from patchtoll.store.run_file import encode_run, read_run_file
from patchtoll.store.runs import RunStore, file_name

_log = logging.getLogger(__name__)


class HandedIn(NamedTuple):
    created_folder: str | None = None
    error: str | None = None


def hand_in(copy_to: Path | None, name: str | None, run_ids: list[str]) -> HandedIn:
    """`copy_to` takes the place of the watch's own folder."""
    state = load_state()
    folder = _folder(copy_to, state)
    done = None if copy_to else state.copied
    waiting = list(dict.fromkeys(each for each in (*state.uncopied, *run_ids) if each != done))
    if folder is None or not waiting:
        return HandedIn()
    if state.is_out_of_reach(folder):
        update_state(uncopied=waiting)
        return HandedIn(error=folder_text("out-of-reach", folder))
    # Remembered last, so that a full disk here keeps no run from the folder.
    changes: dict[str, object] = {}
    if created := folder if make_copy_folder(Path(folder)) else None:
        _log.warning("Created the folder that runs are copied to")
        changes["created_folder"] = created
    if os.path.isdir(folder):
        changes["seen_folders"] = state.known_folders | {folder: os.path.ismount(folder)}
    for place, run_id in enumerate(waiting):
        try:
            with suppress(InputError):  # deleted since
                _copy(read_run_file(RunStore().path_of(run_id)), folder, name)
        except StoreError as error:
            update_state(**changes, uncopied=waiting[place:])
            return HandedIn(created, str(error))
    update_state(**changes, uncopied=(), copied=state.copied if copy_to else waiting[-1])
    return HandedIn(created)


def hand_in_unstored(run: Run, copy_to: Path | None) -> str:
    """For a run that this computer could not keep. Says what became of it."""
    state = load_state()
    if (folder := _folder(copy_to, state)) is None:
        return ""
    if state.is_out_of_reach(folder):
        return folder_text("out-of-reach", folder)
    try:
        return _("It was copied to {file}.").format(file=_copy(run, folder, None))
    except StoreError as error:
        return str(error)


def _folder(copy_to: Path | None, state: WatchState) -> str | None:
    return str(copy_to.absolute()) if copy_to else state.copy_to


def _copy(run: Run, folder: str, name: str | None) -> Path:
    named = replace(run, machine=replace(run.machine, name=name or run.machine.name))
    path = Path(folder, file_name(run.id))
    try:
        write_atomically(path, encode_run(named))
    except StoreError:
        # A share may allow adding a file but not replacing it.
        if not os.path.isfile(path):
            raise
    return path
