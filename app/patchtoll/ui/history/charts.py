"""The card that holds History's two charts."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget, QTabBar

from patchtoll.i18n import _
from patchtoll.report.history import Measure, Timeline
from patchtoll.services.history import timeline_of
from patchtoll.ui.background import LatestOnly
from patchtoll.ui.history.heat_map import HeatMap
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Card, Text, clear, compact, row

if TYPE_CHECKING:
    from patchtoll.ui.history.trend import TrendChart


class HistoryCharts(Card):
    picked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(spacing=4, margins=(18, 10, 18, 4))
        self._session, self._loading = session, LatestOnly(self)
        self.timeline: Timeline | None = None
        self.trend: TrendChart | None = None
        self._measures: list[Measure] = []
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.addTab(_("Over time"))
        self.tabs.addTab(_("Heat map"))
        self.measure = compact(QComboBox(maxVisibleItems=16))
        self.measure.setAccessibleName(_("Test to chart"))
        self.basis, self.caption = Text(role="small"), Text(role="small")
        self.basis.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.caption.setFixedHeight(32)
        self._legend = row(spacing=12)
        self._waiting = Text(_("Drawing…"), "muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.heat_map, self._stack = HeatMap(), QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumHeight(130)
        self._stack.addWidget(self._waiting)
        self._stack.addWidget(self.heat_map)
        top = row(self.tabs, self.measure, self.basis, grow=2)
        self.add(top, self._stack, row(self.caption, self._legend, grow=0))
        self.tabs.currentChanged.connect(self.draw)
        self.measure.activated.connect(self.draw)
        self.heat_map.picked.connect(self.picked)

    def load(self) -> None:
        self._loading.start(partial(timeline_of, self._session.library), self._show)

    def _show(self, timeline: Timeline) -> None:
        self.timeline, chosen = timeline, self.measure.currentText()
        self._measures = timeline.measures(self._session.settings.classic_names)
        self.measure.clear()
        self.measure.addItems([measure.name for measure in self._measures])
        self.measure.setCurrentText(chosen)
        first = timeline.pinned is None
        self.basis.setText(
            _("Speed ÷ the first calm run's") if first else _("Speed ÷ the pinned run's")
        )
        self.draw()

    def draw(self) -> None:
        timeline, over_time = self.timeline, self.tabs.currentIndex() == 0
        clear(self._legend)
        self.measure.setVisible(over_time and bool(self._measures))
        if timeline is None:
            return
        if len(timeline.runs) < 2 or not self._measures:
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
