"""Small JSON files that only this computer reads: notes and settings."""

import logging
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from patchtoll.model.notes import Settings
from patchtoll.store.files import data_folder, write_atomically

Value = TypeVar("Value")
_log = logging.getLogger(__name__)


def read_local(path: Path, kind: type[Value]) -> Value:
    """A missing or damaged file gives the defaults."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (FileNotFoundError, NotADirectoryError):
        return kind()
    except (OSError, ValueError, msgspec.MsgspecError, RecursionError) as error:
        _log.warning("Cannot read %s: %s", path.name, error)
        return kind()


def update_local(path: Path, kind: type[Any], **changes: object) -> None:
    """Keeps fields that a later version wrote, and a copy of a file that is damaged."""
    fields: dict[str, object] = {}
    try:
        content = path.read_bytes()
    except OSError:
        content = b"{}"
    try:
        msgspec.json.decode(content, type=kind)
        fields = msgspec.json.decode(content)
    except (ValueError, msgspec.MsgspecError, RecursionError):
        write_atomically(path.with_suffix(".damaged"), content)
    write_atomically(path, msgspec.json.format(msgspec.json.encode(fields | changes)))


def load_settings() -> Settings:
    return read_local(data_folder() / "settings.json", Settings)


def update_settings(**changes: object) -> Settings:
    update_local(data_folder() / "settings.json", Settings, **changes)
    return load_settings()
