"""One HTML file that needs nothing else."""

from math import log2

from patchtoll.report.formats.templates import render_template
from patchtoll.report.outline import outline
from patchtoll.report.view import Exportable

_BAR_OCTAVES = 2  # the bars reach from 0.25x to 4x


def html(view: Exportable) -> str:
    blocks = [(type(block).__name__, block) for block in outline(view)]
    return render_template("report.html", blocks=blocks, span=_span)


def _span(one: float, other: float) -> str:
    """The CSS that stretches a box between two ratios on a logarithmic axis."""
    left, right = sorted(
        50 + 50 * max(-1, min(1, log2(end) / _BAR_OCTAVES)) for end in (one, other)
    )
    return f"left:{left:.1f}%;width:{right - left:.1f}%"
