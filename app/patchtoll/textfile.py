"""Reading a file that someone sent, whatever saved it."""

import codecs
import os
from pathlib import Path

from patchtoll.errors import InputError
from patchtoll.i18n import _

SIZE_LIMIT_BYTES = 20_000_000
_USUAL_BYTES = 100_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # Asking for the limit at once would allocate it for each of thousands of small files.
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
    """Text with Unix line ends. A stray byte costs one character, not the file."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", "replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = _decode_legacy(content)
        if text[:200].count("\0") > len(text[:200]) / 5:  # UTF-16 without its mark
            text = _decode_legacy(content)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode_legacy(content: bytes) -> str:
    from charset_normalizer import from_bytes

    likely = ["utf_16_le", "utf_16_be", "cp1252", "cp949", "cp932", "gb18030"]
    match = from_bytes(content, cp_isolation=likely).best()
    return str(match) if match else content.decode("utf-8", "replace")


def read_text(path: Path) -> str:
    return decode(read_bytes(path))
