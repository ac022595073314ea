"""The small plots: a result's samples, and curves of results that differ in one param."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGridLayout

from patchtoll.i18n import _, ngettext
from patchtoll.render.curve_chart import (
    CURVE_HEIGHT,
    curve_frame,
    curve_points,
    curve_title,
    describe_curve,
    figure_ticks,
)
from patchtoll.render.drawing import Align, Box, Drawing
from patchtoll.render.fonts import Style
from patchtoll.render.theme import Theme
from patchtoll.report.numbers import figure_text
from patchtoll.report.view import Cell, Curve
from patchtoll.ui.compare.canvas import Canvas
from patchtoll.ui.widgets import tooltip_text

_STRIP = 38
_MOST_DOTS = 400  # of a side that pools very many runs, the latest
_GOLDEN = 0.618  # spreads dots evenly over a strip's height without chance


class SamplePlot(Canvas):
    """A strip of dots for each side, on one axis."""

    def __init__(self, cell: Cell, theme: Theme) -> None:
        super().__init__(theme.card)
        self._theme = theme
        self._sides = [
            (_("Before"), cell.before_samples[-_MOST_DOTS:]),
            (_("After"), cell.after_samples[-_MOST_DOTS:]),
        ]
        self.setFixedHeight(2 * _STRIP + 18)
        self.setAccessibleName(_("Samples"))
        self.setAccessibleDescription(
            "\n".join(f"{name}: {'; '.join(map(figure_text, of))}" for name, of in self._sides)
        )
        self.setToolTip(tooltip_text(self.accessibleDescription()[:1500]))

    def draw(self) -> None:
        theme, small, width = self._theme, Style(11, self._theme.muted), self.width()
        every = [sample for _name, samples in self._sides for sample in samples]
        low, high = min(every), max(every)
        words, strips, dots = Drawing(), [], []
        for position, colour in enumerate(theme.line_colours(2)):
            name, samples = self._sides[position]
            top = position * _STRIP
            count = ngettext("{count} sample", "{count} samples", len(samples))
            words.text(0, top + 8, f"{name} · {count.format(count=len(samples))}", small)
            strips.append(Box(0, top + 16, width, _STRIP - 18, theme.background, 5))
            xs = [(sample - low) / (high - low) if high > low else 0.5 for sample in samples]
            ys = [top + 21 + at * _GOLDEN % 1 * (_STRIP - 28) for at in range(len(samples))]
            dots.append(pg.ScatterPlotItem(xs, ys, size=6, pen=None, brush=f"{colour}cc"))
        words.text(0, 2 * _STRIP + 8, figure_text(low), small)
        words.text(width, 2 * _STRIP + 8, figure_text(high), small, Align.RIGHT)
        self.scene_view.under, self.scene_view.over = strips, words.shapes
        self.add_plot(QRectF(8, 0, width - 16, 2 * _STRIP), (0, 1), (0, 2 * _STRIP), *dots)


class CurvePlot(Canvas):
    def __init__(self, curve: Curve, theme: Theme) -> None:
        super().__init__(theme.card)
        self._curve, self._theme = curve, theme
        self.setFixedHeight(CURVE_HEIGHT)
        self.setAccessibleName(curve_title(curve))
        self.setAccessibleDescription(describe_curve(curve))
        self.setToolTip(tooltip_text(describe_curve(curve)))

    def draw(self) -> None:
        curve = self._curve
        frame, area = curve_frame(curve, self._theme, self.width())
        self.scene_view.under = frame.shapes
        items = []
        for position, colour in enumerate(self._theme.line_colours(len(curve.lines))):
            if points := curve_points(curve, position):
                xs, ys = map(list, zip(*points, strict=True))
                symbol = "s" if position == len(curve.lines) - 1 else "o"
                items += [
                    pg.PlotCurveItem(xs, ys, pen=pg.mkPen(colour, width=2), antialias=True),
                    pg.ScatterPlotItem(xs, ys, size=7, symbol=symbol, pen=None, brush=colour),
                ]
        top = figure_ticks(curve)[-1][0]
        self.add_plot(QRectF(area.x, area.y, area.width, area.height), (0, 1), (top, 0), *items)


def curve_grid(curves: Sequence[Curve], theme: Theme) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(18)
    for position, curve in enumerate(curves):
        grid.addWidget(CurvePlot(curve, theme), *divmod(position, 2))
    return grid
