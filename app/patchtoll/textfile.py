"""Reading a file that someone sent, whatever saved it."""

import json
import os
from pathlib import Path

from patchtoll.errors import InputError
from patchtoll.i18n import _

SIZE_LIMIT_BYTES = 20_000_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(SIZE_LIMIT_BYTES + 1)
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
    from charset_normalizer import from_bytes

    match = from_bytes(content).best()
    if match is None:
        raise InputError(_("It is not text in any known encoding. Save it as UTF-8."))
    return with_unix_line_ends(str(match))


def decode_json(content: bytes) -> str:
    """Our own files, also after an editor or a shell saved them with a mark or as UTF-16."""
    return content.decode(json.detect_encoding(content), "surrogateescape")


def with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
