"""The folder of run files, with a side file of notes for each."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from patchtoll import textfile
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.notes import RunNotes
from patchtoll.model.run import Run
from patchtoll.store.files import cannot_write, data_folder, move_file, write_atomically
from patchtoll.store.local_file import read_local, update_local
from patchtoll.store.run_file import decode_run, encode_run

# An id in a mailed file is anyone's text. Only ids that no file system misreads become names.
_PLAIN_ID = re.compile(r"(?=.*\d{4})[a-z0-9][a-z0-9-]{7,79}")


@dataclass(frozen=True, slots=True)
class SkippedFile:
    path: Path
    reason: str


def file_name(run_id: str) -> str:
    plain = _PLAIN_ID.fullmatch(run_id)
    return f"{run_id if plain else hashlib.sha256(run_id.encode()).hexdigest()[:32]}.json"


def read_run_file(path: Path) -> Run:
    content = textfile.read_bytes(path)
    return decode_run(content if content.startswith(b'{"') else textfile.decode(content))


def read_run_files(paths: Iterable[Path]) -> tuple[dict[Path, Run], list[SkippedFile]]:
    """One bad file never hides the others."""
    runs, skipped = {}, []
    for path in paths:
        try:
            runs[path] = read_run_file(path)
        except InputError as error:
            skipped.append(SkippedFile(path, str(error)))
    return runs, skipped


class RunStore:
    def __init__(self, home: Path | None = None) -> None:
        self.home = home or data_folder()
        self.folder = self.home / "runs"
        self._notes = self.home / "notes"
        self._trash = self.home / "trash"

    def path_of(self, run_id: str) -> Path:
        return self.folder / file_name(run_id)

    def load(self) -> tuple[list[Run], list[SkippedFile]]:
        by_path, skipped = read_run_files(sorted(self.folder.glob("*.json")))
        return list({run.id: run for run in by_path.values()}.values()), skipped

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

    def load_notes(self, run_ids: Iterable[str]) -> dict[str, RunNotes]:
        present = {path.name for path in self._notes.glob("*.json")}
        names = {run_id: file_name(run_id) for run_id in run_ids}
        return {
            run_id: read_local(self._notes / name, RunNotes)
            for run_id, name in names.items()
            if name in present
        }

    def update_notes(self, run_id: str, **changes: object) -> None:
        update_local(self._notes / file_name(run_id), RunNotes, **changes)

    def delete(self, run_id: str) -> None:
        """Moves it to the trash folder, from which `restore` brings it back."""
        paths = [self.path_of(run_id)]
        if not paths[0].is_file():  # it was copied in by hand, under another name
            found, _skipped = read_run_files(self.folder.glob("*.json"))
            paths = [path for path, run in found.items() if run.id == run_id]
        for path in paths:
            _move(path, self._trash / file_name(run_id))

    def restore(self, run_id: str) -> None:
        _move(self._trash / file_name(run_id), self.path_of(run_id))


def _move(source: Path, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        move_file(source, target)
    except OSError as error:
        raise cannot_write(target, error) from None
