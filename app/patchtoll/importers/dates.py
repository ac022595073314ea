"""The dates that reports print, in whichever locale."""

import re
from datetime import UTC, datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"(\d\d):(\d\d):(\d\d)")
_YEARS = range(1990, 2200)  # boards with no clock start in 1970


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
