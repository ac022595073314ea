"""A comparison on the screen: the headline, the chart, and the cards beside it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QTabBar, QWidget

from patchtoll.i18n import _
from patchtoll.report.model import Report, Row
from patchtoll.ui.compare.cards import Headline, details_card, section_cards
from patchtoll.ui.compare.chart import ChartView
from patchtoll.ui.pictures import curve_grid
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import (
    FLUSH,
    GAP,
    Card,
    ScrollPage,
    Text,
    clear,
    column,
    compact,
    holding,
    row,
)

_ASIDE_SHARE, _ASIDE_WIDTHS = 0.305, (250, 440)
_SHORT_HEIGHT = 590
_CURVES_TAB = 1


class ReportView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._choices: list[Report] = []
        self._test_again: Callable[[], object] | None = None
        self._compact = False
        self.chart: ChartView | None = None
        self.headline, self.aside = Headline(session), ScrollPage(FLUSH, spacing=10)
        self.aside.setAccessibleName(_("Explanation"))
        self.aside.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        below = row(self._chart_card(), self.aside, spacing=GAP, grow=0)
        self.setLayout(column(self.headline, below, spacing=GAP, grow=1))

    def _chart_card(self) -> Card:
        self.choice, self.tabs = compact(QComboBox()), QTabBar()
        self.choice.setMinimumContentsLength(28)
        self.choice.setAccessibleName(_("What the chart shows"))
        self.choice.activated.connect(self._show_choice)
        self.tabs.addTab(_("Ratios"))
        self.tabs.addTab(_("Curves"))
        self.tabs.currentChanged.connect(self._show_choice)
        self.classic = QCheckBox(_("UnixBench names"))
        self.classic.setStyleSheet("QCheckBox { font-size: 12px; }")
        self.classic.clicked.connect(self._switch_names)
        self._legend, self._holding = Text(role="small"), column()
        holder, inset = holding(self._holding), (6, 0, 6, 0)
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        top = row(self.tabs, self.choice, None, margins=inset)
        bottom = row(self._legend, self.classic, grow=0, margins=inset)
        card = Card(top, holder, bottom, spacing=6, margins=(12, 10, 10, 8))
        card.body.setStretchFactor(holder, 1)
        return card

    @property
    def shown(self) -> Report:
        return self._choices[self.choice.currentIndex()]

    def show_report(
        self, report: Report, test_again: Callable[[], object] | None, keep_place: bool = False
    ) -> None:
        """Offers each of its charts, and then each of its parts alone."""
        place = self.choice.currentIndex() if keep_place else 0
        wholes = (replace(report, name=chart.title, charts=(chart,)) for chart in report.charts)
        self._choices, self._test_again = [*wholes, *report.parts], test_again
        self.choice.clear()
        self.choice.addItems([each.name for each in self._choices])
        self.choice.setCurrentIndex(min(max(place, 0), len(self._choices) - 1))
        self.choice.setVisible(len(self._choices) > 1)
        self.classic.setChecked(self._session.settings.classic_names)
        self._show_choice()

    def _show_choice(self) -> None:
        report, theme = self.shown, self._session.theme
        self.headline.show_report(report, self._compact)
        self.tabs.setVisible(bool(report.curves))
        clear(self._holding)
        self.chart = None
        if report.curves and self.tabs.currentIndex() == _CURVES_TAB:
            self._legend.setText(_("Point at a curve for its figures."))
            curves = ScrollPage((10, 4, 10, 4))
            curves.add(curve_grid(report.curves, theme), None)
            self._holding.addWidget(curves)
            QWidget.setTabOrder(self.choice, curves)
        else:
            hint = report.charts[0].note or ("" if self._compact else _("Click a row for more"))
            self._legend.setText("   ".join((*report.legend, hint)))
            self.chart = ChartView(report.charts[0], theme)
            self.chart.rows.opened.connect(self._show_row)
            self._holding.addWidget(self.chart)
            QWidget.setTabOrder(self.choice, self.chart.rows)
        self._show_row(None)

    def _show_row(self, opened: Row | None) -> None:
        clear(self.aside.body)
        if opened and self.chart:
            rows = self.chart.rows
            cards = [details_card(rows.table, opened, self._session.theme, rows.close_row)]
        else:
            cards = section_cards(self.shown, self._test_again)
        self.aside.add(*cards, None)
        self.aside.verticalScrollBar().setValue(0)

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
            if self._choices:
                self.headline.show_report(self.shown, self._compact)
