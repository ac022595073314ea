"""The data folder, all-or-nothing writes, locks, and reading a file that someone sent."""

import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from patchtoll.errors import InputError, PatchTollError, StoreError
from patchtoll.i18n import _

# Windows refuses to move or replace a file that is open, as a reader or a scanner has for a moment.
_BUSY_PAUSES_S = (0.01, 0.05, 0.2, 0.5) if os.name == "nt" else ()
ABSENT = (FileNotFoundError, NotADirectoryError)

_USUAL_BYTES = 64 * 1024
SIZE_LIMIT_BYTES = 20_000_000


def data_folder() -> Path:
    override = os.environ.get("PATCHTOLL_HOME")
    if override:
        return Path(override).expanduser().absolute()
    return user_data_path("PatchToll", appauthor=False)


def write_atomically(path: Path, content: bytes) -> None:
    """After a crash or a full disk the file is whole: old or new."""
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        move_file(draft, path)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


def make_copy_folder(folder: Path) -> bool:
    """Whether it had to be created. If it cannot be, the copy will fail and say why."""
    try:
        folder.mkdir(parents=True)
    except OSError:
        return False
    return True


def move_file(source: Path, target: Path) -> None:
    for pause_s in _BUSY_PAUSES_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause_s)
    source.replace(target)


def json_files(folder: Path) -> list[os.DirEntry[str]]:
    """A folder that is not there yet has none. One that cannot be read is an error."""
    try:
        # With the dot it also fails where the names may be listed but no file opened.
        with os.scandir(f"{folder}{os.sep}.") as entries:
            return [entry for entry in entries if entry.name.endswith(".json")]
    except OSError as error:
        in_the_way = os.path.lexists(folder) or any(map(os.path.isfile, folder.parents))
        if isinstance(error, ABSENT) and not in_the_way:
            return []
        raise cannot_read(folder, error) from None


@contextmanager
def locked(
    path: Path, wait_s: float, refusal: PatchTollError, nested: bool = False
) -> Iterator[None]:
    """The system drops it with its process, so a crash leaves none behind."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, is_singleton=nested)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(wait_s, poll_interval=0.01)
    except Timeout:
        raise refusal from None
    except OSError as error:
        raise cannot_write(path.parent, error) from None
    try:
        yield
    finally:
        lock.release()


def cannot_read(path: Path, error: OSError) -> StoreError:
    return StoreError(
        _("Cannot read {file}: {cause}.").format(file=path, cause=error.strerror or error)
    )


def cannot_write(path: Path, error: OSError) -> StoreError:
    if os.name == "nt" and isinstance(error, FileNotFoundError) and os.path.isdir(path.parent):
        # This is how Controlled Folder Access refuses.
        message = _(
            "Cannot write {file}. Windows' ransomware protection may guard that folder: choose "
            "another."
        )
        return StoreError(message.format(file=path))
    return StoreError(
        _("Cannot write {file}: {cause}.").format(file=path, cause=error.strerror or error)
    )


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # Room is made for all that is asked for, so ask for little first.
            content = file.read(_USUAL_BYTES)
            if len(content) == _USUAL_BYTES:
                content += file.read(SIZE_LIMIT_BYTES + 1 - _USUAL_BYTES)
    except (OSError, ValueError) as error:
        is_folder = os.path.isdir(path)
        cause = _("it is a folder") if is_folder else getattr(error, "strerror", error)
        raise InputError(_("Cannot read {file}: {cause}.").format(file=path, cause=cause)) from None
    if len(content) > SIZE_LIMIT_BYTES:
        raise InputError(
            _("{file} is over 20 MB, which is more than any report.").format(file=path.name)
        )
    return content


def decode(content: bytes) -> str:
    """Text with Unix line ends. The error's message does not name the file."""
    import chardet

    # A terminal's colours would pass for binary data, and a page of ASCII for a mail encoding.
    encoding = chardet.detect(
        content.replace(b"\x1b", b" "),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        exclude_encodings=("utf-7", "hz"),
    )["encoding"]
    if encoding is None:
        raise InputError(_("It is not text in any known encoding. Save it as UTF-8."))
    return with_unix_line_ends(content.decode(encoding, "replace"))


def decode_json(content: bytes) -> str:
    """Our own files, also after an editor or a shell saved them with a mark or as UTF-16."""
    return content.decode(json.detect_encoding(content), "surrogateescape")


def with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
