"""Numbers and dates as tools print them and as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime

from patchtoll.errors import InputError
from patchtoll.i18n import _

# Signs and words are matched so that they can be refused, not passed over.
NUMBER = r"[-+−]?(?:\d[\d.,]{0,40}+(?:[eE][-+]?\d{1,4})?|(?i:nan|inf(?:inity)?)(?=m?s?\b))"

_GROUPING_GAP = re.compile(r"(?<=\d)[ '’_](?=\d{3}(?!\d))")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?"),
}
_BINARY_PREFIXES = "BKMGTP"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"(\d\d):(\d\d):(\d\d)")
_YEARS = range(1990, 2200)  # boards with no clock start in 1970


def decimal_mark(numbers: Iterable[str]) -> str | None:
    """The one mark that a table's numbers prove, if they prove one."""
    marks = {_proven_mark(_plain(number)) for number in numbers} - {None}
    return marks.pop() if len(marks) == 1 else None


def is_either_way(number: str) -> bool:
    return bool(_EITHER_WAY.fullmatch(_plain(number)))


def read_number(text: str, mark: str | None) -> float:
    """`mark` settles only what the number leaves open, such as 1.234 or 1,234."""
    plain = _plain(text)
    if _EITHER_WAY.fullmatch(plain) and mark is None:
        raise InputError(
            _(
                "{number} is ambiguous: its separator could mark thousands or decimals. "
                "Write {whole} or {fraction}."
            ).format(
                number=text, whole=re.sub("[.,]", "", plain), fraction=plain.replace(",", ".") + "0"
            )
        )
    mark = _proven_mark(plain) or mark or "."
    if _GROUPED[mark].fullmatch(plain):
        plain = plain.replace("," if mark == "." else ".", "")
    try:
        return float(plain.replace(mark, "."))
    except ValueError:
        raise InputError(_("“{text}” is not a number.").format(text=text[:60])) from None


def printed_number(text: str) -> float:
    """No tool groups digits with full stops, but some follow the locale's decimal comma."""
    if "," in text:
        return read_number(text.rstrip(","), None)
    try:
        return float(text)
    except ValueError:
        return read_number(text, ".")


def in_bytes(number: float, prefix: str) -> float:
    """`prefix` is a unit such as Kb, KB or KiB: these tools mean powers of 1024 by all three."""
    power = max(_BINARY_PREFIXES.find(prefix[:1].upper()), 0)
    return number * float(1024**power)


def size_text(size_bytes: float) -> str:
    for unit in ("B", "KiB", "MiB"):
        if size_bytes < 1024:
            return f"{size_bytes:g} {unit}"
        size_bytes /= 1024
    return f"{size_bytes:g} GiB"


def _plain(text: str) -> str:
    return _GROUPING_GAP.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-")


def _proven_mark(plain: str) -> str | None:
    last = max(plain.rfind("."), plain.rfind(","))
    if last < 0 or _EITHER_WAY.fullmatch(plain):
        return None
    mark = plain[last]
    if plain.count(mark) > 1:
        return "," if mark == "." else "."
    return mark


def read_date(text: str) -> datetime | None:
    """Reports rarely name a zone. Taken as local, the time is shown as it was printed."""
    clock = _CLOCK.search(text)
    words = re.findall(r"[^\W\d]+|\d{1,4}", re.sub(r"\d+:[\d:]+", " ", text[:100]).lower())
    year = next((int(word) for word in words if word.isdecimal() and int(word) in _YEARS), None)
    numbers = [int(word) for word in words if word.isdecimal() and len(word) <= 2]
    # The last such word: Spanish and French print "mar" for Tuesday first.
    named = [_MONTHS.index(word) + 1 for word in words[1:] or words if word in _MONTHS]
    month_and_day = named[-1:] + numbers
    if year is None or len(month_and_day) != 2:
        return None
    hour, minute, second = map(int, clock.groups()) if clock else (12, 0, 0)
    try:
        moment = datetime(year, month_and_day[0], month_and_day[1], hour, minute, second)
        return moment.replace(tzinfo=UTC) if "utc" in words else moment.astimezone(UTC)
    except (ValueError, OSError):
        return None


def from_timestamp(seconds: float | None) -> datetime | None:
    try:
        moment = datetime.fromtimestamp(seconds or 0, UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment.year in _YEARS else None
