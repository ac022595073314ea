"""Turning another tool's figure into a result, or refusing it."""

import re
import unicodedata
from typing import Any

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.numbers import LARGEST_FIGURE, SMALLEST_FIGURE
from patchtoll.model.run import Better, Mode, Param, Result, Status
from patchtoll.plain_text import one_line

_LONGEST_TEXT = 200
_PATH = re.compile(r"(?<![\w/)])(?:[A-Za-z]:[\\/]|\\\\|[~.]*/)[^\s,]+")


def tidy(text: str) -> str:
    """Someone's words, fit to be stored as a name."""
    return one_line(" ".join(text[: 2 * _LONGEST_TEXT].split()))[:_LONGEST_TEXT]


def slug(text: str) -> str:
    """The same for spellings that differ only in case or spacing."""
    return "-".join(unicodedata.normalize("NFKC", text).casefold().split())


def without_paths(text: str) -> str:
    """A path can hold a user's name, and run files are mailed."""
    return _PATH.sub("…", tidy(text))


def measured(value: float | None, **fields: Any) -> Result:
    """Tools print 0 for a test that did not work, which no ratio can use."""
    if not value:
        return Result(status=Status.FAILED, reason="the report gives no figure", **fields)
    if not SMALLEST_FIGURE <= value <= LARGEST_FIGURE:  # NaN fails this too
        raise InputError(
            _("{test} has the figure {value}, but a result must be positive and finite.").format(
                test=fields.get("name") or fields["test"], value=f"{value:g}"
            )
        )
    return Result(value=value, **fields)


def named_result(name: str, value: float | None, better: Better, unit: str = "") -> Result:
    """A figure that only its name identifies."""
    return tool_result(f"table:{slug(name)}", name, "value", value, unit, params={}, better=better)


def tool_result(
    test: str,
    name: str,
    metric: str,
    value: float | None,
    unit: str,
    params: dict[str, Param],
    **fields: Any,
) -> Result:
    """`test` starts with the tool's name and a colon, which no id in the catalogue does."""
    return measured(
        value,
        test=test,
        name=name,
        metric=metric,
        unit=unit,
        params=params,
        mode=Mode.FIXED,
        copies=None,
        **fields,
    )
