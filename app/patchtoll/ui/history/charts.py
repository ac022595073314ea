"""History's charts. The heat map is a table, so that keys and screen readers work on it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QSizePolicy,
    QStackedWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from patchtoll.i18n import _
from patchtoll.render.theme import Theme
from patchtoll.report.history import Measure, Timeline, heat_map_rows
from patchtoll.report.numbers import MISSING, figure_text, ratio_text
from patchtoll.report.present_pages import Page, present_heat_map, present_trend
from patchtoll.services.compare import timeline_of
from patchtoll.ui.background import LatestOnly
from patchtoll.ui.export import ExportActions
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Card, Index, Role, Text, clear, compact, row, tab_bar, tooltip_text

if TYPE_CHECKING:
    from patchtoll.ui.history.trend import TrendChart

_ROOM_FOR_COPY = 700
_NAMES_SHARE = 0.33  # of the heat map's width, at most


class _Model(QAbstractTableModel):
    def __init__(self, timeline: Timeline, measures: list[Measure], theme: Theme) -> None:
        super().__init__()
        self.timeline, self._theme = timeline, theme
        self._rows = heat_map_rows(measures)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.timeline.runs)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation == Qt.Orientation.Vertical:
            name = self._rows[section][0]
            return {Role.DisplayRole: name, Role.ToolTipRole: tooltip_text(name)}.get(Role(role))
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        mark = self.timeline.marks.get(section)
        if role == Role.ToolTipRole:
            lines = self.timeline.title(section), *(mark.details if mark else ())
            return tooltip_text("\n".join(lines))
        return "\n".join(self.timeline.heading(section))

    def data(self, index: Index, role: int = 0) -> object:
        reading = self.timeline.readings(self._rows[index.row()][1]).get(index.column())
        if role == Role.DisplayRole:
            return ratio_text(reading.ratio) if reading else MISSING
        if role == Role.BackgroundRole and reading:
            return QColor(self._theme.heat_colour(reading.ratio))
        if role == Role.ToolTipRole and reading:
            figure = f"{self._rows[index.row()][0]}: {figure_text(reading.value)} {reading.unit}"
            return tooltip_text(f"{self.timeline.title(index.column())}\n{figure}")
        return None


class _Cells(QStyledItemDelegate):
    """The style sheet's item rule would paint over the colours."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area = option.rect.adjusted(1, 1, -1, -1)
        painter.fillRect(area, index.data(Role.BackgroundRole) or option.palette.base())
        painter.setPen(option.palette.text().color())
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, index.data())
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.drawRect(area.adjusted(0, 0, -1, -1))


class HeatMap(QTableView):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("Heat map of tests by runs"))
        self.setItemDelegate(_Cells(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        for header, size in ((self.horizontalHeader(), 118), (self.verticalHeader(), 26)):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(size)
            header.setDefaultSectionSize(size)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.activated.connect(self._on_activated)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.verticalHeader().setMaximumWidth(int(self.width() * _NAMES_SHARE))
        super().resizeEvent(event)

    def draw(self, timeline: Timeline, measures: list[Measure], theme: Theme) -> None:
        model = _Model(timeline, measures, theme)
        self.setModel(model)
        self._model = model
        self.updateGeometries()
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())

    def _on_activated(self, index: Index) -> None:
        self.picked.emit(self._model.timeline.runs[index.column()])


class HistoryCharts(Card):
    picked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(spacing=4, margins=(18, 10, 18, 4))
        self._session, self._loading = session, LatestOnly(self)
        self.timeline: Timeline | None = None
        self.trend: TrendChart | None = None
        self._measures: list[Measure] = []
        self.tabs = tab_bar(_("Over time"), _("Heat map"))
        self.measure = compact(QComboBox(maxVisibleItems=16))
        self.measure.setMinimumWidth(120)
        self.measure.setAccessibleName(_("Test to chart"))
        self.basis, self.caption = Text(role="small"), Text(role="small")
        self.caption.setFixedHeight(36)
        self._legend = row(spacing=12)
        self._waiting = Text(_("Drawing…"), "muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.heat_map, self._stack = HeatMap(), QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(270)
        self._stack.addWidget(self._waiting)
        self._stack.addWidget(self.heat_map)
        key = row(self.basis, self._legend, grow=0)
        self.exports = ExportActions(
            session, self, *(partial(self._page, on) for on in (True, False))
        )
        self._export_buttons = self.exports.buttons()
        top = row(self.tabs, self.measure, None, *self._export_buttons)
        self.add(top, key, self._stack, self.caption)
        self.body.setStretchFactor(self._stack, 1)
        self.tabs.currentChanged.connect(self.draw)
        self.measure.activated.connect(self.draw)
        self.heat_map.picked.connect(self.picked)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._export_buttons[0].setVisible(self.width() >= _ROOM_FOR_COPY)

    def load(self) -> None:
        self._loading.start(partial(timeline_of, self._session.library), self._show)

    def _show(self, timeline: Timeline) -> None:
        self.timeline, chosen = timeline, self.measure.currentText()
        self._measures = timeline.measures(self._session.settings.classic_names)
        self.measure.clear()
        self.measure.addItems([measure.name for measure in self._measures])
        self.measure.setCurrentText(chosen)
        self.basis.setText(timeline.basis)
        self.draw()

    def _page(self, on_show: bool) -> Page | None:
        """Of the chart on show, or of the other one."""
        if not (self.timeline and len(self.timeline.runs) > 1 and self._measures):
            return None
        if on_show == bool(self.tabs.currentIndex()):
            return present_heat_map(self.timeline, self._measures)
        return present_trend(self.timeline, self._measures[self.measure.currentIndex()])

    def draw(self) -> None:
        timeline, over_time = self.timeline, self.tabs.currentIndex() == 0
        clear(self._legend)
        self.measure.setVisible(over_time and bool(self._measures))
        if timeline is None:
            return
        ready = len(timeline.runs) > 1 and bool(self._measures)
        for each in self._export_buttons:
            each.setEnabled(ready)
        if not ready:
            self._waiting.setText(_("The charts appear once this computer has been tested twice."))
            self._stack.setCurrentWidget(self._waiting)
            self.caption.setText("")
        elif over_time:
            self._draw_trend(timeline)
        else:
            self._stack.setCurrentWidget(self.heat_map)
            self.heat_map.draw(timeline, self._measures, self._session.theme)
            self.caption.setText(
                _(
                    "Red is lower, blue higher, and ◆ marks a change of the system. "
                    "Compare runs to tell a real change from noise."
                )
            )

    def _draw_trend(self, timeline: Timeline) -> None:
        from patchtoll.ui.history.trend import TrendChart  # pyqtgraph and numpy are slow to load

        if self.trend is None:
            self.trend = TrendChart()
            self.trend.pointed.connect(self.caption.setText)
            self.trend.picked.connect(self.picked)
            self._stack.addWidget(self.trend)
            self.setTabOrder(self.measure, self.trend)
        measure = self._measures[self.measure.currentIndex()]
        for name, colour in self.trend.draw(timeline, measure, self._session.theme):
            entry = Text(name, "small", wrap=False)
            entry.setStyleSheet(f"color: {colour}")
            self._legend.addWidget(entry)
        self._stack.setCurrentWidget(self.trend)
