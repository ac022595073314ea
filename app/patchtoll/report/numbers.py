"""Figures as text."""

from enum import StrEnum
from math import ceil, floor, log10

from patchtoll.i18n import _, format_number

MISSING = "–"
_WIDEST_RANGE = 100  # high ÷ low; beyond it the ends are long and say nothing
_MINUTES_FROM_S = 90


class RatioForm(StrEnum):
    FACTOR = "factor"  # 0.74×
    PERCENT = "percent"  # 74%


_chosen_form: RatioForm | None = None


def set_ratio_form(form: RatioForm | None) -> RatioForm | None:
    """For all text made from now on. Returns the choice that it replaces.

    With None the table and the simple card have percentages, and all else factors.
    """
    global _chosen_form
    earlier, _chosen_form = _chosen_form, form
    return earlier


def ratio_form(usual: RatioForm = RatioForm.FACTOR) -> RatioForm:
    return _chosen_form or usual


def _with_digits(value: float, significant: int, least_decimals: int = 0) -> str:
    if value == 0:
        return format_number(0, least_decimals)
    magnitude = floor(log10(abs(value)))
    if not -6 <= magnitude <= 14:
        return f"{value:.{significant}g}"
    return format_number(value, max(least_decimals, significant - 1 - magnitude))


def _bare_ratio(ratio: float, form: RatioForm, more_decimals: int = 0) -> str:
    """To a hundredth, and finer where that would leave fewer than two digits."""
    if form is RatioForm.PERCENT:
        return _with_digits(ratio * 100, 2, more_decimals)
    return _with_digits(ratio, 2, (2 if ratio < 100 else 0) + more_decimals)


def ratio_text(ratio: float | None, form: RatioForm | None = None, exact: bool = False) -> str:
    """`exact` adds the two decimals that articles print."""
    if ratio is None:
        return MISSING
    form = form or ratio_form()
    return _bare_ratio(ratio, form, 2 * exact) + ("%" if form is RatioForm.PERCENT else "×")


def tick_text(ratio: float) -> str:
    return f"{ratio * 100:g}%" if ratio_form() is RatioForm.PERCENT else f"{ratio:g}×"


def range_text(low: float | None, high: float | None, form: RatioForm | None = None) -> str:
    if low is None or high is None:
        return ""
    if low < 1 < high and high > low * _WIDEST_RANGE:
        return _("very wide")
    form = form or ratio_form()
    ends = [_bare_ratio(low, form), _bare_ratio(high, form)]
    # A range that has a verdict must not seem to reach 1×.
    if 1 < low < 1.005:
        ends[0] = _bare_ratio(max(low, 1.001), form, 1)
    if 0.995 <= high < 1:
        ends[1] = _bare_ratio(min(high, 0.999), form, 1)
    return "–".join(ends) + "%" * (form is RatioForm.PERCENT)


def percent_text(share: float) -> str:
    """0.26 is "26%". A share under 1% keeps one digit."""
    percent = abs(share) * 100
    return f"{_with_digits(round(percent, 3), 1)}%"


def change_text(ratio: float) -> str:
    """0.74 is "26% slower"."""
    words = _("{percent} slower") if ratio < 1 else _("{percent} faster")
    return words.format(percent=percent_text(ratio - 1))


def share_text(ratio: float) -> str:
    """A ratio in a sentence: a percentage, unless factors were asked for."""
    return ratio_text(ratio) if _chosen_form is RatioForm.FACTOR else percent_text(ratio)


def figure_text(value: float | None) -> str:
    return MISSING if value is None else _with_digits(value, 4, least_decimals=int(value < 1e4))


def exact_figure_text(value: float | None, significant: int = 4) -> str:
    """With a decimal however large it is, as UnixBench prints it."""
    return MISSING if value is None else _with_digits(value, significant, least_decimals=1)


def rough_text(value: float) -> str:
    """A whole number, or with one decimal under ten."""
    return format_number(value, 1 if value < 10 else 0)


def size_text(size_bytes: float) -> str:
    for unit, scale in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size_bytes >= scale:
            return f"{_with_digits(size_bytes / scale, 2)} {unit}"
    return f"{size_bytes:.0f} B"


def duration_text(seconds: float) -> str:
    """As roughly as we know it."""
    if seconds < _MINUTES_FROM_S:
        return _("{seconds} s").format(seconds=max(1, ceil(seconds)))
    minutes, rest = divmod(round(seconds / 10) * 10, 60)
    if not rest:
        return _("{minutes} min").format(minutes=minutes)
    return _("{minutes} min {seconds} s").format(minutes=minutes, seconds=rest)
