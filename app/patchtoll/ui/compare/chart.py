"""The ratio chart in the window: a heading that stays, and rows that scroll and open."""

import pyqtgraph as pg
from numpy import array
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from patchtoll.i18n import _
from patchtoll.render.drawing import Box, Drawing, Shape
from patchtoll.render.ratio_chart import Bar, RatioChart
from patchtoll.render.ratio_table import RatioTable
from patchtoll.render.theme import Theme
from patchtoll.ui.compare.canvas import Canvas, Picture
from patchtoll.ui.widgets import ScrollPage, column, tooltip_text

_INSET = 10  # leaves room around the words for a row's highlight
_NARROWEST_COLUMN, _NARROWEST_NAMES = 100, 130
_PAGE = 10
_STEPS = {
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_PageUp: -_PAGE,
    Qt.Key.Key_PageDown: _PAGE,
    Qt.Key.Key_Home: -(10**6),
    Qt.Key.Key_End: 10**6,
}
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Rows(Canvas):
    opened = Signal(object)  # a row, or None when it is closed
    laid_out = Signal()
    moved = Signal()

    def __init__(self, table: RatioTable, theme: Theme) -> None:
        super().__init__(theme.card)
        self.table, self._theme = table, theme
        self.chart = RatioChart(table, theme, 700, 0, all_ranges=False)
        self.room, self.current, self.is_open = 0, 0, False
        self._hovered: int | None = None
        self._grid: list[Shape] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumWidth(_NARROWEST_NAMES + _NARROWEST_COLUMN * len(table.columns))
        self.setAccessibleName(_("Speed after ÷ before"))
        self.setAccessibleDescription("\n".join(table.describe(row) for row in table.rows))

    def draw(self) -> None:
        width = max(self.width(), self.minimumWidth()) - 2 * _INSET
        chart = self.chart = RatioChart(self.table, self._theme, width, self.room, all_ranges=False)
        self.setFixedHeight(int(chart.body_height) + 2)
        self._grid = inset(chart.grid()).shapes
        self.scene_view.over = inset(chart.words()).shapes
        bars = list(chart.bars())
        for position in range(len(self.table.columns)):
            if own := [bar for bar in bars if bar.column == position]:
                self.add_plot(
                    QRectF(chart.plot_left(position) + _INSET, 0, chart.plot_width, self.height()),
                    (chart.axis.low, chart.axis.high),
                    (0, self.height()),
                    *self._plot_items(own),
                )
        self._highlight()
        self.laid_out.emit()

    def _plot_items(self, bars: list[Bar]) -> list[object]:
        octaves = self.chart.axis.octaves
        ends = [octaves(bar.ratio) for bar in bars]
        items = [
            pg.BarGraphItem(
                x0=[min(end, 0) for end in ends],
                x1=[max(end, 0) for end in ends],
                y=[bar.y for bar in bars],
                height=self.chart.bar_height,
                brushes=[bar.colour for bar in bars],
                pen=pg.mkPen(None),
            )
        ]
        if spans := [
            (octaves(b.low), octaves(b.high), b.y + 0.5) for b in bars if b.low and b.high
        ]:
            low, high, y = array(spans).T
            pen = pg.mkPen(self._theme.text, width=1.2)
            items.append(pg.ErrorBarItem(x=low, y=y, left=0, right=high - low, beam=7, pen=pen))
        return items

    def _highlight(self) -> None:
        theme, shapes = self._theme, []
        if self._hovered is not None:
            shapes.append(self._band(self._hovered, theme.tint(theme.selection, 0.55)))
        if self.chart.bands and self.hasFocus():
            shapes.append(self._band(self.current, theme.faster))
        if self.chart.bands and (self.hasFocus() or self.is_open):
            shapes.append(self._band(self.current, theme.selection, 1.5))
        self.scene_view.under = [*shapes, *self._grid]
        self.scene_view.viewport().update()

    def _band(self, position: int, colour: str, less: float = 0) -> Box:
        band, width = self.chart.bands[position], self.width() - 2 * less
        return Box(less, band.top + less, width, band.height - 2 * less, colour, 6 - less)

    def _row_at(self, y: float) -> int | None:
        bands = enumerate(self.chart.bands)
        return next((at for at, band in bands if 0 <= y - band.top < band.height), None)

    def select(self, position: int, is_open: bool) -> None:
        if not self.table.rows:
            return
        was_open = self.is_open
        self.current, self.is_open = max(0, min(position, len(self.table.rows) - 1)), is_open
        row = self.table.rows[self.current]
        self._highlight()
        self.moved.emit()
        if QAccessible.isActive():
            QAccessible.updateAccessibility(
                QAccessibleAnnouncementEvent(self, self.table.describe(row))
            )
        if is_open or was_open:
            self.opened.emit(row if is_open else None)

    def close_row(self) -> None:
        self.select(self.current, False)
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS:
            self.select(self.current + _STEPS[key], self.is_open)
        elif key in _OPENING_KEYS:
            self.select(self.current, not self.is_open)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self._row_at(event.position().y())
        if position is not None and event.button() == Qt.MouseButton.LeftButton:
            self.select(position, position != self.current or not self.is_open)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._row_at(event.position().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, position: int | None) -> None:
        if position != self._hovered:
            self._hovered = position
            text = "" if position is None else self.table.describe(self.table.rows[position])
            self.setToolTip(tooltip_text(text))
            self._highlight()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._highlight()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._highlight()


def inset(drawing: Drawing, by: float = _INSET) -> Drawing:
    moved = Drawing(drawing.width, drawing.height)
    moved.place(drawing, by, 0)
    return moved


class ChartView(QWidget):
    def __init__(self, table: RatioTable, theme: Theme) -> None:
        super().__init__()
        self.rows, self._header = Rows(table, theme), Picture()
        self._scroll = ScrollPage((0, 0, 0, 0))
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.body.setSpacing(0)
        self._scroll.add(self.rows, None)
        self._scroll.horizontalScrollBar().valueChanged.connect(self._follow_rows)
        self.rows.laid_out.connect(self._follow_rows)
        self.rows.moved.connect(self._reveal)
        self.setLayout(column(self._header, self._scroll, spacing=0))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 140)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rows.room = self.height() - 4
        if event.size().height() != event.oldSize().height():
            self.rows.redraw()

    def _follow_rows(self) -> None:
        scrolled = self._scroll.horizontalScrollBar().value()
        self._header.show_drawing(inset(self.rows.chart.header, _INSET - scrolled))

    def _reveal(self) -> None:
        band = self.rows.chart.bands[self.rows.current]
        left = self._scroll.horizontalScrollBar().value()
        self._scroll.ensureVisible(left, int(band.top + band.height / 2), 0, int(band.height) + 14)
