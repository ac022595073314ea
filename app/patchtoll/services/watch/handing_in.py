"""Copying the baseline and the new runs. What a share that is away misses, it gets later."""

import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from patchtoll.errors import InputError, StoreError
from patchtoll.report.wording.watch import folder_text
from patchtoll.services.watch.switch import load_state, update_state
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
    folder = str(copy_to.absolute()) if copy_to else state.copy_to
    done = None if copy_to else state.copied
    waiting = list(dict.fromkeys(each for each in (*state.uncopied, *run_ids) if each != done))
    if folder is None or not waiting:
        return HandedIn()
    if state.is_out_of_reach(folder):
        update_state(uncopied=waiting)
        return HandedIn(error=folder_text("out-of-reach", folder))
    if created := folder if make_copy_folder(Path(folder)) else None:
        _log.warning("Created the folder that runs are copied to")
        update_state(created_folder=created)
    if os.path.isdir(folder):
        update_state(seen_folders=state.known_folders | {folder: os.path.ismount(folder)})
    for place, run_id in enumerate(waiting):
        try:
            _copy(run_id, Path(folder), name)
        except StoreError as error:
            update_state(uncopied=waiting[place:])
            return HandedIn(created, str(error))
    update_state(uncopied=(), copied=state.copied if copy_to else waiting[-1])
    return HandedIn(created)


def _copy(run_id: str, folder: Path, name: str | None) -> None:
    try:
        run = read_run_file(RunStore().path_of(run_id))
    except InputError:  # deleted since
        return
    named = replace(run, machine=replace(run.machine, name=name or run.machine.name))
    try:
        write_atomically(folder / file_name(run_id), encode_run(named))
    except StoreError:
        # A share may allow adding a file but not replacing it.
        if not os.path.isfile(folder / file_name(run_id)):
            raise
