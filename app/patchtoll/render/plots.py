"""The small plots: curves of results that differ in one param, and a result's samples."""

from collections.abc import Sequence
from math import ceil, floor, log10

from patchtoll.i18n import counted
from patchtoll.render.drawing import Align, Box, Drawing
from patchtoll.render.fonts import BOLD, TextStyle
from patchtoll.render.theme import Theme
from patchtoll.report.axis import kept_apart
from patchtoll.report.model import Curve
from patchtoll.report.numbers import figure_text

_CURVE_HEIGHT = 230
_MARKERS = "●■"  # earlier lines, and the newest
_STRIP = 38
_MOST_DOTS = 400  # of a side that pools very many runs, the latest
_GOLDEN = 0.618  # spreads dots evenly over a strip's height without chance


def describe_curve(curve: Curve) -> str:
    """Every point, as a screen reader says it."""
    lines = (
        f"{name}: "
        + "; ".join(f"{x}: {figure_text(y)}" for x, y in zip(curve.x_labels, figures, strict=True))
        for name, figures in curve.lines
    )
    return "\n".join((curve.title, *lines))


def _figure_ticks(curve: Curve) -> list[tuple[float, str]]:
    """Round figures from zero to just past the highest point."""
    top = max((y for _name, figures in curve.lines for y in figures if y), default=1)
    power = floor(log10(top / 4))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= top / 4)
    figures = (count * step for count in range(ceil(top / step) + 1))
    return [(y, f"{y:,.0f}" if 1 <= step < 1e9 else f"{y:g}") for y in figures]


def _param_shares(curve: Curve) -> list[float]:
    first, last = log10(curve.x[0]), log10(curve.x[-1])
    return [(log10(x) - first) / (last - first) for x in curve.x]


def _curve_legend(curve: Curve, theme: Theme, width: float) -> Drawing:
    drawing = Drawing(width, 40)
    drawing.text(0, 10, curve.title, TextStyle(13, theme.text, BOLD), room=width)
    colours = theme.line_colours(len(curve.lines))
    left = 0.0
    for position, (name, _figures) in enumerate(curve.lines):
        marker = _MARKERS[position == len(curve.lines) - 1]
        left += drawing.text(left, 29, marker, TextStyle(11, colours[position])) + 4
        room = width / len(curve.lines) - 30
        left += drawing.text(left, 29, name, TextStyle(12, theme.muted), room=room) + 14
    return drawing


def curve_chart(curve: Curve, theme: Theme, width: float) -> Drawing:
    drawing = _curve_legend(curve, theme, width)
    small = TextStyle(11, theme.muted)
    ticks = _figure_ticks(curve)
    margin = max(small.width_of(label) for label in curve.x_labels) / 2
    left = max(*(small.width_of(text) + 8 for _y, text in ticks), margin)
    top, bottom = drawing.height + 10, _CURVE_HEIGHT - 38
    length, height = max(width - left - margin, 1), bottom - top
    for figure, text in ticks:
        level = round(bottom - height * figure / ticks[-1][0])
        drawing.add(Box(left, level, length, 1, theme.grid))
        drawing.text(left - 8, level, text, small, Align.RIGHT)
    xs = [left + share * length for share in _param_shares(curve)]
    labels = {text: (x, small.width_of(text)) for x, text in zip(xs, curve.x_labels, strict=True)}
    for text in kept_apart(labels, gap=10):
        drawing.text(labels[text][0], bottom + 14, text, small, Align.CENTRE)
    drawing.text(left + length / 2, bottom + 30, curve.x_title, small, Align.CENTRE, length)
    drawing.height = _CURVE_HEIGHT
    for line, colour in enumerate(theme.line_colours(len(curve.lines))):
        figures = zip(xs, curve.lines[line][1], strict=True)
        points = [(x, bottom - height * figure / ticks[-1][0]) for x, figure in figures if figure]
        drawing.polyline(points, colour)
        radius = 0 if line == len(curve.lines) - 1 else 3.5
        drawing.add(*(Box(x - 3.5, y - 3.5, 7, 7, colour, radius) for x, y in points))
    return drawing


def sample_chart(
    sides: Sequence[tuple[str, Sequence[float]]], theme: Theme, width: float
) -> Drawing:
    """A strip of dots for each named side, on one axis."""
    drawing, small = Drawing(width, len(sides) * _STRIP + 18), TextStyle(11, theme.muted)
    every = [sample for _name, samples in sides for sample in samples[-_MOST_DOTS:]]
    low, high = min(every), max(every)
    for position, colour in enumerate(theme.line_colours(len(sides))):
        (name, samples), top = sides[position], position * _STRIP
        count = counted("{count} sample", "{count} samples", len(samples))
        drawing.text(0, top + 8, f"{name} · {count}", small)
        drawing.add(Box(0, top + 16, width, _STRIP - 18, theme.background, 5))
        for at, sample in enumerate(samples[-_MOST_DOTS:]):
            share = (sample - low) / (high - low) if high > low else 0.5
            y = top + 21 + at * _GOLDEN % 1 * (_STRIP - 28)
            drawing.dot(8 + share * (width - 16), y, 2.7, colour)
    drawing.text(0, drawing.height - 10, figure_text(low), small)
    drawing.text(width, drawing.height - 10, figure_text(high), small, Align.RIGHT)
    return drawing
