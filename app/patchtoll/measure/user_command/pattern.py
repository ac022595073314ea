"""Reads the figure that a user's command printed."""

import re
import warnings

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.measure.jobs import SampleError
from patchtoll.model.numbers import LARGEST_FIGURE, SMALLEST_FIGURE

_NUMBER = re.compile(r"-?(?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED_BY_COMMAS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+,[0-9]+")


def compile_pattern(pattern: str) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(pattern, re.MULTILINE)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        message = _("The pattern is not a valid regular expression: {cause}.")
        raise InputError(message.format(cause=error)) from None


def read_figure(pattern: str, output: str) -> float:
    """The number in the last match: in its first group, if the pattern has any."""
    matches = list(compile_pattern(pattern).finditer(output))
    if not matches:
        raise SampleError("no-figure", "the pattern matched nothing in the command's output")
    text = next((group for group in matches[-1].groups() if group), matches[-1][0])
    numbers = _NUMBER.findall(text)
    if len(numbers) > 1:
        raise SampleError("no-figure", "the pattern matched several numbers: put one in brackets")
    figure = _parse(numbers[0]) if numbers else None
    if figure is None or not SMALLEST_FIGURE <= figure <= LARGEST_FIGURE:
        raise SampleError("no-figure", "the pattern's match held no number above zero")
    return figure


def _parse(number: str) -> float | None:
    if _GROUPED_BY_COMMAS.fullmatch(number):
        number = number.replace(",", "")
    elif _GROUPED_BY_POINTS.fullmatch(number):
        number = number.replace(".", "")
    try:
        return float(number.replace(",", "."))
    except ValueError:
        return None
