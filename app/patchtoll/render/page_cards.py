"""The cards of History, the protections and the lab."""

from collections.abc import Sequence
from math import ceil

from patchtoll.render.drawing import Align, Box, Drawing
from patchtoll.render.fonts import BOLD, TextStyle
from patchtoll.render.frame import sheet_card
from patchtoll.render.table_chart import table_drawing
from patchtoll.render.theme import Theme
from patchtoll.report.axis import kept_apart
from patchtoll.report.numbers import ratio_text
from patchtoll.report.options import CardOptions, Shape
from patchtoll.report.present_pages import Page, Trend

_PADDING = 10
_PLOT_HEIGHT = 340
_STEPS = (0.05, 0.1, 0.25, 0.5)
_MOST_DOTS = 150
_MARK_WIDTH = 240
_MARKERS = (("●", 4), ("■", 0))  # with their corners' radius: lines differ in shape too


def page_card(page: Page, options: CardOptions, theme: Theme) -> Drawing:
    def figures(width: float) -> Drawing:
        if page.trend:
            return _trend(page.trend, theme, width)
        table = page.sheet.table
        return table_drawing(table, theme, width) if table.rows else Drawing(width)

    return sheet_card(page.as_chosen(options), figures, theme, Shape.WIDE)


def _trend(trend: Trend, theme: Theme, width: float) -> Drawing:
    small = TextStyle(13, theme.muted)
    ratios = [y for _name, points in trend.lines for _x, y in points]
    low, high = min([*ratios, 0.85]), max([*ratios, 1.1])  # a narrow scale makes noise a fall
    step = next((each for each in _STEPS if each * 8 >= high - low), ceil(high / 8))
    ticks = [count * step for count in range(int(low / step), ceil(high / step) + 1)]
    left = max(small.width_of(ratio_text(tick)) for tick in ticks) + _PADDING
    top, drawing = 56, Drawing(width, 56 + _PLOT_HEIGHT + 44)

    def x_of(place: float) -> float:
        return left + 20 + place * (width - left - 40)

    def y_of(ratio: float) -> float:
        return top + _PLOT_HEIGHT * (ticks[-1] - ratio) / (ticks[-1] - ticks[0])

    for tick in ticks:
        drawing.add(Box(left, round(y_of(tick)), width - left, 1, theme.grid))
        drawing.text(left - _PADDING, y_of(tick), ratio_text(tick), small, Align.RIGHT)
    drawing.add(Box(left, round(y_of(1)), width - left, 1, theme.neutral))
    for place, _title in trend.marks:
        drawing.add(Box(x_of(place), top - 8, 1, _PLOT_HEIGHT + 8, theme.neutral))
        drawing.text(x_of(place) + 0.5, top - 4, "◆", TextStyle(11, theme.text), Align.CENTRE)
    marks = [(x_of(place), small.elide(title, _MARK_WIDTH)) for place, title in trend.marks]
    dates = [(x_of(place), day) for place, day in trend.dates]
    drawing.place(_labels(marks, small, width), 0, top - 22)
    drawing.place(_labels(dates, small, width), 0, top + _PLOT_HEIGHT + 32)
    for place in trend.disturbed:
        warning = TextStyle(13, theme.caution)
        drawing.text(x_of(place), top + _PLOT_HEIGHT + 13, "⚠", warning, Align.CENTRE)
    key, colours = left, (theme.line_colours(1)[0], theme.good, theme.caution)
    for at, (name, points) in enumerate(trend.lines):
        colour, (sign, radius) = colours[at % len(colours)], _MARKERS[at % len(_MARKERS)]
        key += drawing.text(key, 10, f"{sign} {name}", TextStyle(14, colour, BOLD)) + 2 * _PADDING
        spots = [(x_of(place), y_of(ratio)) for place, ratio in points]
        drawing.polyline(spots, colour)
        if len(spots) <= _MOST_DOTS:
            drawing.add(*(Box(x - 4, y - 4, 8, 8, colour, radius) for x, y in spots))
    return drawing


def _labels(labels: Sequence[tuple[float, str]], style: TextStyle, width: float) -> Drawing:
    """Those that have room, the newest first, each about its x and within the width."""
    line, spans = Drawing(), {}
    for x, text in reversed(labels):
        own = style.width_of(text)
        spans[x, text] = max(own / 2, min(x, width - own / 2)), own
    for x, text in kept_apart(spans, 2 * _PADDING):
        line.text(spans[x, text][0], 0, text, style, Align.CENTRE)
    return line
