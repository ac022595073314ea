"""Curves of results that differ in one param: their scale, and their drawing for a picture."""

from dataclasses import replace
from itertools import pairwise
from math import ceil, floor, log10

from patchtoll.render.drawing import Align, Box, Drawing, Line
from patchtoll.render.fonts import BOLD, Style
from patchtoll.render.theme import Theme
from patchtoll.report.numbers import figure_text
from patchtoll.report.view import Curve, SeriesView

CURVE_HEIGHT = 230
_MARKERS = "●■"  # earlier lines, and the newest


def series_curves(view: SeriesView) -> tuple[Curve, ...]:
    """The main comparison's curves, with a line for every side."""
    if len(view.sides) == 2:
        return view.main.curves
    curves = []
    for curve in view.main.curves:
        lines = [(view.sides[0].title, curve.lines[0][1])]
        for pair in view.against_first:
            for other in pair.curves:
                if (other.title, other.x_title) == (curve.title, curve.x_title):
                    figures = dict(zip(other.x, other.lines[-1][1], strict=True))
                    lines.append((pair.after.title, tuple(figures.get(x) for x in curve.x)))
        curves.append(replace(curve, lines=tuple(lines)))
    return tuple(curves)


def curve_title(curve: Curve) -> str:
    return f"{curve.title} ({curve.unit})" if curve.unit else curve.title


def describe_curve(curve: Curve) -> str:
    """Every point, as a screen reader says it."""
    lines = (
        f"{name}: "
        + "; ".join(f"{x}: {figure_text(y)}" for x, y in zip(curve.x_labels, figures, strict=True))
        for name, figures in curve.lines
    )
    return "\n".join((curve_title(curve), *lines))


def figure_ticks(curve: Curve) -> list[tuple[float, str]]:
    """Round figures from zero to just past the highest point."""
    top = max((y for _name, figures in curve.lines for y in figures if y), default=1)
    power = floor(log10(top / 4))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= top / 4)
    figures = (count * step for count in range(ceil(top / step) + 1))
    return [(y, f"{y:,.0f}" if 1 <= step < 1e9 else f"{y:g}") for y in figures]


def param_ticks(curve: Curve, length: float, style: Style) -> list[tuple[float, str]]:
    """As many of the points' labels as fit along a logarithmic axis, by share of its length."""
    ticks: list[tuple[float, str]] = []
    free_from = float("-inf")
    for share, label in zip(param_shares(curve), curve.x_labels, strict=True):
        half = style.width_of(label) / 2
        if share * length - half >= free_from:
            ticks.append((share, label))
            free_from = share * length + half + 10
    return ticks


def param_shares(curve: Curve) -> list[float]:
    first, last = log10(curve.x[0]), log10(curve.x[-1])
    return [(log10(x) - first) / (last - first) for x in curve.x]


def curve_legend(curve: Curve, theme: Theme, width: float) -> Drawing:
    drawing = Drawing(width, 40)
    drawing.text(0, 10, curve_title(curve), Style(13, theme.text, BOLD), room=width)
    colours = theme.line_colours(len(curve.lines))
    left = 0.0
    for position, (name, _figures) in enumerate(curve.lines):
        marker = _MARKERS[position == len(curve.lines) - 1]
        left += drawing.text(left, 29, marker, Style(11, colours[position])) + 4
        room = width / len(curve.lines) - 30
        left += drawing.text(left, 29, name, Style(12, theme.muted), room=room) + 14
    return drawing


def curve_points(curve: Curve, line: int) -> list[tuple[float, float]]:
    """Each figure of one line, after its share of the axis."""
    pairs = zip(param_shares(curve), curve.lines[line][1], strict=True)
    return [(share, figure) for share, figure in pairs if figure]


def curve_frame(curve: Curve, theme: Theme, width: float) -> tuple[Drawing, Box]:
    """Everything but the lines, and the area in which those go."""
    drawing = curve_legend(curve, theme, width)
    small = Style(11, theme.muted)
    ticks = figure_ticks(curve)
    margin = max(small.width_of(label) for label in curve.x_labels) / 2
    left = max(*(small.width_of(text) + 8 for _y, text in ticks), margin)
    top, bottom = drawing.height + 10, CURVE_HEIGHT - 38
    area = Box(left, top, max(width - left - margin, 1), bottom - top, theme.card)
    for figure, text in ticks:
        y = round(bottom - area.height * figure / ticks[-1][0])
        drawing.add(Box(left, y, area.width, 1, theme.grid))
        drawing.text(left - 8, y, text, small, Align.RIGHT)
    for share, label in param_ticks(curve, area.width, small):
        drawing.text(left + share * area.width, bottom + 14, label, small, Align.CENTRE)
    drawing.text(left + area.width / 2, bottom + 30, curve.x_title, small, Align.CENTRE, area.width)
    drawing.height = CURVE_HEIGHT
    return drawing, area


def curve_chart(curve: Curve, theme: Theme, width: float) -> Drawing:
    drawing, area = curve_frame(curve, theme, width)
    highest = figure_ticks(curve)[-1][0]
    for line, colour in enumerate(theme.line_colours(len(curve.lines))):
        points = [
            (area.x + share * area.width, area.y + area.height * (1 - figure / highest))
            for share, figure in curve_points(curve, line)
        ]
        for (x, y), (next_x, next_y) in pairwise(points):
            drawing.add(Line(x, y, next_x - x, next_y - y, colour, 2))
        radius = 0 if line == len(curve.lines) - 1 else 3.5
        drawing.add(*(Box(x - 3.5, y - 3.5, 7, 7, colour, radius) for x, y in points))
    return drawing
