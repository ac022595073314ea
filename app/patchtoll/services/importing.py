"""Bringing results in from a file or the clipboard."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from patchtoll import textfile
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.comparison import Side
from patchtoll.model.run import Run
from patchtoll.services.own_files import Contents, read_own
from patchtoll.store.runs import RunStore


@dataclass(frozen=True, slots=True, kw_only=True)
class Imported:
    runs: tuple[Run, ...]
    new_count: int  # the others were stored already
    sides: tuple[Side, ...] = ()  # a support file's
    notes: tuple[str, ...] = ()


def read_runs(path: Path) -> list[Run]:
    return list(read_file(path).runs)


def read_pasted(text: str) -> list[Run]:
    return list(_read_paste(text).runs)


def import_file(path: Path) -> Imported:
    return _store(read_file(path))


def import_text(text: str) -> Imported:
    return _store(_read_paste(text))


def read_file(path: Path) -> Contents:
    content = textfile.read_bytes(path)
    try:
        return _read(content, path.stem)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _read_paste(text: str) -> Contents:
    return _read(text.encode("utf-8", "replace"), None)


def _read(content: bytes, name: str | None) -> Contents:
    try:
        contents = read_own(textfile.decode(content).encode())
    except msgspec.MsgspecError:
        contents = None
    if contents is None:
        raise InputError(_("It is not a run file."))
    return contents


def _store(contents: Contents) -> Imported:
    store = RunStore()
    new = sum(store.save(run, contents.originals.get(run.id)) for run in contents.runs)
    return Imported(runs=contents.runs, new_count=new, sides=contents.sides, notes=contents.notes)
