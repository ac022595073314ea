"""Widgets that show a `Drawing`."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from patchtoll.render.drawing import Drawing
from patchtoll.render.painting import paint
from patchtoll.render.plots import curve_chart, describe_curve
from patchtoll.render.theme import Theme
from patchtoll.report.model import Curve
from patchtoll.ui.widgets import tooltip_text

_REACH = 100  # no shape's ink lies farther from its y
_LONGEST_TOOLTIP = 1500


class Picture(QWidget):
    """`draw` is given the width, whenever that changes, and decides the height."""

    def __init__(self, draw: Callable[[float], Drawing], name: str = "", words: str = "") -> None:
        super().__init__()
        self._draw, self.drawing = draw, Drawing()
        self.setAccessibleName(name)
        self.setAccessibleDescription(words)
        self.setToolTip(tooltip_text(words[:_LONGEST_TOOLTIP]))

    def redraw(self) -> None:
        self.drawing = self._draw(self.width())
        self.setFixedHeight(round(self.drawing.height))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        top, bottom = event.rect().top() - _REACH, event.rect().bottom() + _REACH
        with QPainter(self) as painter:
            paint(painter, (shape for shape in self.drawing.shapes if top < shape.y < bottom))


def curve_grid(curves: Sequence[Curve], theme: Theme) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(18)
    for position, curve in enumerate(curves):
        plot = Picture(partial(curve_chart, curve, theme), curve.title, describe_curve(curve))
        grid.addWidget(plot, *divmod(position, 2))
    return grid
