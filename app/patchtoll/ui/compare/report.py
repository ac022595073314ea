"""A comparison on the screen: the headline, the chart, and the cards beside it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QTabBar, QWidget

from patchtoll.i18n import _
from patchtoll.render.ratio_table import ChartRow, RatioTable
from patchtoll.report.view import MachinesView, SeriesView
from patchtoll.ui.compare.angles import Angle, angles_on
from patchtoll.ui.compare.findings import finding_cards, machine_cards
from patchtoll.ui.compare.headline import Headline
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import GAP, Card, ScrollPage, Text, clear, column, compact, row

if TYPE_CHECKING:
    from patchtoll.ui.compare.chart import ChartView

_ASIDE_SHARE, _ASIDE_WIDTHS = 0.305, (250, 440)
_SHORT_HEIGHT = 590
_CURVES_TAB = 1


class Report(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._angles: list[Angle] = []
        self._test_again: Callable[[], object] | None = None
        self._chart_is_due = self._compact = False
        self.chart: ChartView | None = None
        self.headline, self.aside = Headline(session), ScrollPage((0, 0, 0, 0))
        self.aside.setAccessibleName(_("Explanation"))
        self.aside.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.aside.body.setSpacing(10)
        below = row(self._chart_card(), self.aside, spacing=GAP, grow=0)
        self.setLayout(layout := column(self.headline, below, spacing=GAP))
        layout.setStretch(1, 1)

    def _chart_card(self) -> Card:
        self.angle_box, self.tabs = compact(QComboBox()), QTabBar()
        self.angle_box.setMinimumContentsLength(28)
        self.angle_box.setAccessibleName(_("What the chart shows"))
        self.angle_box.activated.connect(self._show_angle)
        self.tabs.addTab(_("Ratios"))
        self.tabs.addTab(_("Curves"))
        self.tabs.currentChanged.connect(self._show_angle)
        self.classic = QCheckBox(_("UnixBench names"))
        self.classic.setStyleSheet("QCheckBox { font-size: 12px; }")
        self.classic.clicked.connect(self._switch_names)
        self._legend, self._holder = Text(role="small"), QWidget()
        self._holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._holder.setLayout(holding := column())
        self._holding = holding
        top, bottom = row(self.tabs, self.angle_box, None), row(self._legend, self.classic, grow=0)
        for line in (top, bottom):
            line.setContentsMargins(10, 0, 6, 0)
        card = Card("", top, self._holder, bottom)
        card.body.setStretchFactor(self._holder, 1)
        card.body.setContentsMargins(8, 10, 6, 8)
        card.body.setSpacing(6)
        return card

    @property
    def angle(self) -> Angle:
        return self._angles[self.angle_box.currentIndex()]

    def show_view(
        self,
        view: SeriesView | MachinesView,
        test_again: Callable[[], object] | None,
        keep_place: bool = False,
    ) -> None:
        place = self.angle_box.currentIndex() if keep_place else 0
        self._angles, self._test_again = angles_on(view), test_again
        self.angle_box.clear()
        self.angle_box.addItems([angle.title for angle in self._angles])
        self.angle_box.setCurrentIndex(min(max(place, 0), len(self._angles) - 1))
        self.angle_box.setVisible(len(self._angles) > 1)
        self.classic.setChecked(self._session.settings.classic_names)
        self.classic.setVisible(isinstance(view, SeriesView))
        self._show_angle()

    def _show_angle(self) -> None:
        content = self.angle.content
        self.headline.show_content(content, self._compact)
        self.tabs.setVisible(bool(content.curves))
        hint = _("Click a row for more")
        note = content.body.note if isinstance(content.body, RatioTable) else ""
        legend = f"{content.legend}   {note or ('' if self._compact else hint)}"
        self._legend.setText(_("Point at a curve for its figures.") if self._on_curves else legend)
        self._show_row(None)
        clear(self._holding)
        self.chart, self._chart_is_due = None, True
        self.update()

    @property
    def _on_curves(self) -> bool:
        return bool(self.angle.content.curves) and self.tabs.currentIndex() == _CURVES_TAB

    def paintEvent(self, event: QPaintEvent) -> None:
        # pyqtgraph is slow to import, so the words reach the screen first.
        if self._chart_is_due:
            QTimer.singleShot(0, self, self._draw_chart)

    def _draw_chart(self) -> None:
        from patchtoll.ui.compare.chart import ChartView
        from patchtoll.ui.compare.plots import curve_grid

        if not self._chart_is_due:
            return
        self._chart_is_due = False
        content, theme = self.angle.content, self._session.theme
        if self._on_curves:
            curves = ScrollPage((10, 4, 10, 4))
            curves.add(curve_grid(content.curves, theme), None)
            self._holding.addWidget(curves)
            QWidget.setTabOrder(self.angle_box, curves)
        elif isinstance(content.body, RatioTable):
            self.chart = ChartView(content.body, theme)
            self.chart.rows.opened.connect(self._show_row)
            self._holding.addWidget(self.chart)
            QWidget.setTabOrder(self.angle_box, self.chart.rows)

    def _show_row(self, opened: ChartRow | None) -> None:
        clear(self.aside.body)
        self.aside.add(*self._cards(opened), None)
        self.aside.verticalScrollBar().setValue(0)

    def _cards(self, opened: ChartRow | None) -> Sequence[Card]:
        if opened and self.chart:
            from patchtoll.ui.compare.details import details_card

            rows = self.chart.rows
            return [details_card(rows.table, opened, self._session.theme, rows.close_row)]
        explained = self.angle.explained
        if isinstance(explained, MachinesView):
            trust = (line for _name, each in explained.machines for line in each.explanation.trust)
            return machine_cards(self.angle.content, list(dict.fromkeys(trust)))
        return finding_cards(explained, self._test_again)

    def _switch_names(self, classic: bool) -> None:
        self._session.update_settings(classic_names=classic)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.chart and self.chart.rows.is_open:
            self.chart.rows.close_row()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        least, most = _ASIDE_WIDTHS
        self.aside.setFixedWidth(max(least, min(int(self.width() * _ASIDE_SHARE), most)))
        if self._compact != (self.height() < _SHORT_HEIGHT):
            self._compact = not self._compact
            if self._angles:
                self.headline.show_content(self.angle.content, self._compact)
