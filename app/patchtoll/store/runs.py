"""The folder of run files, with a side file of notes for each."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from patchtoll.errors import InputError, StoreError
from patchtoll.i18n import _
from patchtoll.model.notes import RunNotes
from patchtoll.model.run import Run
from patchtoll.plain_text import given_name
from patchtoll.store.cache import CacheEntry, FileCache, stamp_of
from patchtoll.store.files import (
    cannot_read,
    cannot_write,
    data_folder,
    json_files,
    move_file,
    write_atomically,
)
from patchtoll.store.local_file import damaged_copies, editing, load_local, update_local
from patchtoll.store.run_file import encode_run, read_run_file
from patchtoll.store.summaries import Summaries, figure_reader, figures_of, head_of

# An id in a mailed file is anyone's text. Only ids that no file system misreads become names.
_PLAIN_ID = re.compile(r"(?=.*\d{4})[a-z0-9][a-z0-9-]{7,79}")


@dataclass(frozen=True, slots=True)
class SkippedFile:
    path: Path
    reason: str


class NotKeptError(StoreError):
    """The run is not everywhere that it should be. It travels with the error, to be shown."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run

    def salvaged(self) -> dict[str, object]:
        return {"run": self.run}


def file_name(run_id: str) -> str:
    plain = _PLAIN_ID.fullmatch(run_id)
    return f"{run_id if plain else hashlib.sha256(run_id.encode()).hexdigest()[:32]}.json"


class RunStore:
    def __init__(self, home: Path | None = None) -> None:
        self.home = home or data_folder()
        self.folder = self.home / "runs"
        self._notes = self.home / "notes"
        self._trash = self.home / "trash"
        self._cache = self.home / "cache"

    def path_of(self, run_id: str) -> Path:
        return self.folder / file_name(run_id)

    def holds(self, path: Path) -> bool:
        """Whether it is a run's file, or notes, which may pin a run or name its state."""
        in_use = path.parent in (self.folder, self._notes) and path.suffix == ".json"
        return in_use or path == self._notes

    def load(self) -> tuple[list[Run], list[SkippedFile]]:
        """Summaries. One bad file never hides the others."""
        by_name, skipped = self._load()
        return list({run.id: run for run in by_name.values()}.values()), skipped

    def figure_reader(self) -> Callable[[Run], Run]:
        """For plotting many runs: gives each its figures, but nothing that a comparison needs."""

        def make(name: str) -> CacheEntry:
            return figures_of(read_run_file(self.folder / name))

        found = FileCache(self._cache / "results.sqlite", make).entries(self._files()[0])
        return figure_reader(entry for _name, entry in found if isinstance(entry, CacheEntry))

    def _load(self) -> tuple[dict[str, Run], list[SkippedFile]]:
        def make(name: str) -> CacheEntry:
            return head_of(read_run_file(self.folder / name))

        (files, skipped), summaries, runs = self._files(), Summaries(self.folder), {}
        for name, head in FileCache(self._cache / "summaries.sqlite", make).entries(files):
            if isinstance(head, InputError):
                skipped.append(SkippedFile(self.folder / name, str(head)))
            else:
                runs[name] = summaries.of(head, name, stamp_of(files[name]))
        return dict(sorted(runs.items())), sorted(skipped, key=lambda each: each.path)

    def _files(self) -> tuple[dict[str, os.stat_result], list[SkippedFile]]:
        files, skipped = {}, []
        for entry in json_files(self.folder):
            try:
                if not entry.is_file():  # reading a pipe would never end
                    raise OSError(_("it is not an ordinary file"))
                files[entry.name] = entry.stat()
            except OSError as error:
                skipped.append(SkippedFile(Path(entry), str(cannot_read(Path(entry), error))))
        return files, skipped

    def save(self, run: Run, original: bytes | None = None) -> bool:
        """False if it is stored already. `original` keeps an imported file's unknown fields."""
        path = self.path_of(run.id)
        if os.path.isfile(path):
            if read_run_file(path).results != run.results:
                raise InputError(
                    _("A different run with the id {id} is stored already.").format(id=run.id)
                )
            return False
        write_atomically(path, original or encode_run(run))
        return True

    def load_notes(self, run_ids: Iterable[str]) -> tuple[dict[str, RunNotes], list[SkippedFile]]:
        try:
            present = {entry.name for entry in json_files(self._notes)}
        except StoreError as error:
            return {}, [SkippedFile(self._notes, str(error))]
        notes, skipped = {}, []
        for run_id in run_ids if present else ():
            if (name := file_name(run_id)) in present:
                loaded = load_local(self._notes / name, RunNotes)
                notes[run_id] = _as_text(loaded.value)
                if loaded.problem:
                    skipped.append(SkippedFile(self._notes / name, loaded.problem))
        return notes, skipped

    def damaged_copies(self) -> list[SkippedFile]:
        """Of notes, settings and the watch's state."""
        copies = damaged_copies(self.home) | damaged_copies(self._notes)
        return [SkippedFile(*each) for each in copies.items()]

    def update_notes(self, run_id: str, **changes: object) -> None:
        """A pin is taken from every other run, also from one in the trash."""
        own = self._notes / file_name(run_id)
        with editing():
            update_local(own, RunNotes, **changes)
            for path in map(Path, json_files(self._notes) if changes.get("pinned") else ()):
                if path != own and load_local(path, RunNotes).value.pinned:
                    update_local(path, RunNotes, pinned=False)

    def delete(self, run_id: str) -> None:
        """Moves it to the trash folder, from which `restore` brings it back."""
        paths = [self.path_of(run_id)]
        if not paths[0].is_file():  # it was copied in by hand, under another name
            found, _skipped = self._load()
            paths = [self.folder / name for name, run in found.items() if run.id == run_id]
        for path in paths:
            _move(path, self._trash / file_name(run_id))

    def restore(self, run_id: str) -> None:
        _move(self._trash / file_name(run_id), self.path_of(run_id))


def _as_text(notes: RunNotes) -> RunNotes:
    """An editor may have left bytes that are not text."""
    return replace(notes, label=given_name(notes.label), state=given_name(notes.state))


def _move(source: Path, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        move_file(source, target)
    except OSError as error:
        raise cannot_write(target, error) from None
