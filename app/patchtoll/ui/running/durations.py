"""Lengths of time, as roughly as we know them."""

from math import ceil

from patchtoll.i18n import _

_MINUTES_FROM_S = 90


def duration_text(seconds: float) -> str:
    if seconds < _MINUTES_FROM_S:
        return _("{seconds} s").format(seconds=max(1, ceil(seconds)))
    minutes, rest = divmod(round(seconds / 10) * 10, 60)
    if not rest:
        return _("{minutes} min").format(minutes=minutes)
    return _("{minutes} min {seconds} s").format(minutes=minutes, seconds=rest)
