"""Turning another tool's figure into a result, or refusing it."""

import re
from typing import Any

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.run import LARGEST_FIGURE, SMALLEST_FIGURE, Better, Mode, Result, Status
from patchtoll.plain_text import one_line

_LONGEST_TEXT = 200


def tidy(text: str) -> str:
    """Someone's words, fit to be stored as a name."""
    return one_line(" ".join(text[: 2 * _LONGEST_TEXT].split()))[:_LONGEST_TEXT]


def slug(text: str) -> str:
    """The same for spellings that differ only in case, spacing or punctuation."""
    return "-".join(re.findall(r"[\w+#%]+", text.casefold())) or text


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
    return measured(
        value,
        test=f"table:{slug(name)}",
        name=name,
        mode=Mode.FIXED,
        copies=None,
        metric="value",
        unit=unit,
        better=better,
    )
