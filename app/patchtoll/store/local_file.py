"""Small JSON files that only this computer reads: notes, settings and the watch's state."""

import json
import logging
import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from patchtoll.errors import StoreError
from patchtoll.i18n import _
from patchtoll.model.notes import Settings
from patchtoll.store.files import (
    ABSENT,
    cannot_read,
    data_folder,
    decode_json,
    locked,
    write_atomically,
)

Value = TypeVar("Value")
DAMAGED = ".damaged"  # the suffix of a damaged file's copy
_LOCK_WAIT_S = 10
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Loaded(Generic[Value]):
    value: Value  # with defaults for whatever could not be read
    problem: str | None = None


def load_local(path: Path, kind: type[Value]) -> Loaded[Value]:
    try:
        fields, problem = _usable_fields(_content(path), kind)
    except StoreError as error:
        fields, problem = {}, str(error)
    if problem:
        _log_once(path, problem)
    return Loaded(msgspec.convert(fields, kind), problem)


@cache
def _log_once(path: Path, problem: str) -> None:
    """Settings are read often, and repeats would push all else out of the log."""
    _log.warning("%s: %s", path.name, problem)


def read_local(path: Path, kind: type[Value]) -> Value:
    return load_local(path, kind).value


def update_local(path: Path, kind: type[Any], **changes: object) -> None:
    """Keeps a later version's fields and a damaged file's copy. Refuses an unreadable file."""
    with editing():
        content = _content(path)
        fields, problem = _usable_fields(content, kind)
        if problem:
            _keep_aside(path, content)
        text = json.dumps(fields | msgspec.to_builtins(changes), indent=2, ensure_ascii=False)
        # A path's bytes that are not UTF-8 become JSON escapes, and come back as they were.
        write_atomically(path, text.encode(errors="backslashreplace"))


def editing() -> AbstractContextManager[None]:
    """Other threads and processes wait, so that no change undoes another. It may be nested."""
    refusal = StoreError(_("Another PatchToll is changing notes or settings. Try again."))
    return locked(data_folder() / "edit.lock", _LOCK_WAIT_S, refusal, nested=True)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        if isinstance(error, ABSENT) and not os.path.lexists(path):
            return b"{}"
        raise cannot_read(path, error) from None


def _usable_fields(content: bytes, kind: type[Any]) -> tuple[dict[str, Any], str | None]:
    """A bad value costs only itself: its field, or its item in a list or a mapping."""

    def fits(name: str, value: object) -> bool:
        try:
            msgspec.convert({name: value}, kind)
        except (ValueError, msgspec.ValidationError):
            return False
        return True

    try:
        fields = msgspec.convert(json.loads(decode_json(content)), dict[str, Any])
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        return {}, _("It is damaged ({cause}).").format(cause=error)
    bad = [name for name, value in fields.items() if not fits(name, value)]
    for name in bad:
        value = fields.pop(name)
        if isinstance(value, list) and (items := [each for each in value if fits(name, [each])]):
            fields[name] = items
        entries = value.items() if isinstance(value, dict) else ()
        if kept := {key: each for key, each in entries if fits(name, {key: each})}:
            fields[name] = kept
    message = _("A value that makes no sense is left out of: {fields}.")
    return fields, message.format(fields=", ".join(bad)) if bad else None


def _keep_aside(path: Path, content: bytes) -> None:
    names = (f"{path.stem}{f'-{number}' if number > 1 else ''}{DAMAGED}" for number in count(1))
    copy = next(copy for copy in map(path.with_name, names) if not os.path.lexists(copy))
    write_atomically(copy, content)
    _log.warning("Kept the damaged %s as %s", path.name, copy.name)


def damaged_copies(folder: Path, stem: str = "") -> dict[Path, str]:
    """With what to say of each until it is deleted, since the file that replaced it looks sound."""
    message = _(
        "It is a copy of a damaged file, which PatchToll has since written anew. Enter again "
        "whatever is missing, then delete the copy."
    )
    try:
        return dict.fromkeys(sorted(folder.glob(f"{stem}*{DAMAGED}")), message)
    except OSError:  # whoever reads the folder says so
        return {}


def settings_file() -> Path:
    return data_folder() / "settings.json"


def load_settings() -> Settings:
    return read_local(settings_file(), Settings)


def settings_problem() -> str | None:
    return load_local(settings_file(), Settings).problem


def update_settings(**changes: object) -> Settings:
    update_local(settings_file(), Settings, **changes)
    return load_settings()
