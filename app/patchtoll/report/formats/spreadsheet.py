"""CSV that Excel opens as it was meant."""

import csv
import io
from collections.abc import Iterable, Sequence

from patchtoll.plain_text import one_line

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Without the byte-order mark Excel reads UTF-8 as the local code page."""
    buffer = io.StringIO("\ufeff")
    buffer.seek(0, io.SEEK_END)
    csv.writer(buffer).writerows([_inert(value) for value in row] for row in rows)
    return buffer.getvalue()


def _inert(value: object) -> object:
    """A leading apostrophe is how spreadsheets are told that a cell is text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
