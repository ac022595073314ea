"""The ratio chart in the window: a heading that stays, and rows that scroll and open."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from patchtoll.i18n import _
from patchtoll.render.drawing import Box, Drawing
from patchtoll.render.painting import paint
from patchtoll.render.ratio_chart import RatioChart
from patchtoll.render.theme import Theme
from patchtoll.report.model import Row, Table
from patchtoll.ui.pictures import Picture
from patchtoll.ui.widgets import FLUSH, ScrollPage, column, tooltip_text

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


def describe(table: Table, row: Row) -> str:
    """The row as a screen reader says it."""
    return f"{row.name}. " + " ".join(
        f"{column.title}: {cell.text}{cell.range and f' ({cell.range})'}. {cell.note.rstrip('.')}."
        for column, cell in zip(table.columns, row.cells, strict=True)
        if cell
    )


class Rows(Picture):
    opened = Signal(object)  # a row, or None when it is closed
    laid_out = Signal()
    moved = Signal()

    def __init__(self, table: Table, theme: Theme) -> None:
        super().__init__(self._lay_out, _("Speed after ÷ before"))
        self.table, self._theme = table, theme
        self.room, self.current, self.is_open = 0, 0, False
        self._hovered: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumWidth(_NARROWEST_NAMES + _NARROWEST_COLUMN * len(table.columns))
        self._measure(self.minimumWidth())
        self.setAccessibleDescription("\n".join(describe(table, band.row) for band in self.bands))

    def _measure(self, width: float) -> None:
        self.chart = RatioChart(self.table, self._theme, width, self.room, all_ranges=False)
        self.bands = [band for band in self.chart.bands if band.row.filled]  # those that open

    def _lay_out(self, width: float) -> Drawing:
        self._measure(max(width, self.minimumWidth()))
        self.laid_out.emit()
        return self.chart.rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, under = self._theme, self.chart.backdrop()
        if self._hovered is not None:
            under.add(self._highlight(self._hovered, theme.tint(theme.selection, 0.8)))
        if self.bands and self.hasFocus():
            under.add(self._highlight(self.current, theme.faster))
        if self.bands and (self.hasFocus() or self.is_open):
            under.add(self._highlight(self.current, theme.selection, 1.5))
        with QPainter(self) as painter:
            paint(painter, under.shapes)
        super().paintEvent(event)

    def _highlight(self, position: int, colour: str, less: float = 0) -> Box:
        band, width = self.bands[position], self.width() - 2 * less
        return Box(less, band.top + less, width, band.height - 2 * less, colour, 6 - less)

    def _row_at(self, y: float) -> int | None:
        bands = enumerate(self.bands)
        return next((at for at, band in bands if 0 <= y - band.top < band.height), None)

    def select(self, position: int, is_open: bool) -> None:
        if not self.bands:
            return
        was_open = self.is_open
        self.current, self.is_open = max(0, min(position, len(self.bands) - 1)), is_open
        row = self.bands[self.current].row
        self.update()
        self.moved.emit()
        if QAccessible.isActive():
            event = QAccessibleAnnouncementEvent(self, describe(self.table, row))
            QAccessible.updateAccessibility(event)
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
            text = "" if position is None else describe(self.table, self.bands[position].row)
            self.setToolTip(tooltip_text(text))
            self.update()


class ChartView(QWidget):
    def __init__(self, table: Table, theme: Theme) -> None:
        super().__init__()
        self.rows, self._header = Rows(table, theme), Picture(self._scrolled_header)
        self._scroll = ScrollPage(FLUSH, spacing=0)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.add(self.rows, None)
        self._scroll.horizontalScrollBar().valueChanged.connect(self._header.redraw)
        self.rows.laid_out.connect(self._header.redraw)
        self.rows.moved.connect(self._reveal)
        self.setLayout(column(self._header, self._scroll, spacing=0))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 140)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rows.room = self.height() - 4
        if event.size().height() != event.oldSize().height():
            self.rows.redraw()

    def _scrolled_header(self, width: float) -> Drawing:
        moved = Drawing(width)
        scrolled = self._scroll.horizontalScrollBar().value()
        moved.height = moved.place(self.rows.chart.header, -scrolled, 0)
        return moved

    def _reveal(self) -> None:
        band = self.rows.bands[self.rows.current]
        left = self._scroll.horizontalScrollBar().value()
        self._scroll.ensureVisible(left, int(band.top + band.height / 2), 0, int(band.height) + 14)
