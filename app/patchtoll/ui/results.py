"""The page of one run: its indexes, figures, failures and curves, and the system at the time."""

from collections.abc import Iterator
from typing import Self

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from patchtoll.i18n import _
from patchtoll.model.run import Run
from patchtoll.render.figure_chart import short_unit
from patchtoll.render.fonts import BOLD, TextStyle
from patchtoll.render.theme import Theme
from patchtoll.report.model import Cell, Report, Row, SectionKind, Table
from patchtoll.report.numbers import figure_text
from patchtoll.report.wording.system import system_facts
from patchtoll.services.export import report_of
from patchtoll.ui.compare.cards import figure_column
from patchtoll.ui.export import ExportActions
from patchtoll.ui.session import Session
from patchtoll.ui.views import curve_grid, facts_card
from patchtoll.ui.widgets import (
    GAP,
    Card,
    Part,
    ScrollPage,
    Text,
    as_list,
    button,
    column,
    holding,
    refill,
    row,
    tooltip_text,
)
from patchtoll.ui.wrap import Wrap

_ROW_HEIGHT = 28
_NARROWEST_MEANING, _NARROWEST_NAMES = 280, 120
_NARROWEST_HALF = 380
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class RunPage(ScrollPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.run: Run | None = None
        self.table: FigureTable | None = None
        self.exports = ExportActions(session, self, lambda: self.run)
        self._cards = column(spacing=GAP)
        back = button("‹ " + _("All runs"), lambda: session.page_requested.emit("history"), "link")
        self.add(row(back, None), self._cards, None)
        session.theme_changed.connect(self._rebuild)
        session.names_changed.connect(self._rebuild)

    def hand_over(self, new: Self) -> None:
        if self.run:
            new.show_run(self.run)

    def show_run(self, run: Run) -> None:
        self.run = run
        self._rebuild()
        self.verticalScrollBar().setValue(0)

    def _rebuild(self) -> None:
        if self.run:
            refill(self._cards, *self._parts(self.run))

    def _parts(self, run: Run) -> Iterator[Part]:
        classic, theme = self._session.settings.classic_names, self._session.theme
        report = report_of(run, classic, programs=True)
        yield self._summary(report)
        if notes := (*report.warnings, *report.lines_on(SectionKind.NOTES)):
            yield Card(*(Text(f"⚠ {note}") for note in notes), kind="notice")
        if state := report.on(SectionKind.STATE):
            cards = (Card(*map(Text, each.lines), None, title=each.title) for each in state)
            yield Wrap(*cards, spacing=GAP, least=_NARROWEST_HALF)
        self.table = FigureTable(report.tables[0], theme, self)
        yield Card(self.table)
        if report.curves:
            yield Card(curve_grid(report.curves, theme), title=_("Curves"))
        if note := self._session.library.notes_of(run).note:
            yield Card(Text(note), title=_("Note"))
        if system_facts(run.system):
            yield facts_card(_("The system at the time"), run.system)

    def _summary(self, report: Report) -> Card:
        lines = (*(side.line for _role, side in report.sides), report.credit)
        words = column(
            Text(_("Results"), "heading"),
            *(Text(line, "muted") for line in lines if line),
            Text(report.summary, "small"),
            Wrap(*self.exports.buttons()),
            spacing=5,
        )
        scores = row(None, *map(figure_column, report.key_figures), None, spacing=28)
        halves = (words, scores) if report.key_figures else (words,)
        return Card(Wrap(*map(holding, halves), spacing=GAP, least=_NARROWEST_HALF))


class FigureTable(QTableWidget):
    """As tall as its rows. Each mode has a column of figures and one of units."""

    def __init__(self, table: Table, theme: Theme, page: ScrollPage) -> None:
        super().__init__(0, 2 + 2 * len(table.columns))
        self._theme, self._page = theme, page
        self.setAccessibleName(_("Results"))
        as_list(self, _ROW_HEIGHT)
        self.setWordWrap(True)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        modes = (title for mode in table.columns for title in (mode.title, ""))
        for at, title in enumerate((_("Test"), *modes, _("In daily use"))):
            self.setHorizontalHeaderItem(
                at, self._item(title, right=0 < at < self.columnCount() - 1)
            )
        for each in table.rows:
            self._append([self._heading(each)] if each.is_heading else self._items(each))
        self._fit()
        self.currentCellChanged.connect(self._reveal)

    def _fit(self) -> None:
        header = self.horizontalHeader()
        header.setMinimumSectionSize(8)
        self.resizeColumnsToContents()
        self._names_width = min(self.columnWidth(0) + 8, 380)
        self.setColumnWidth(0, self._names_width)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._figures_width = header.length() - self.columnWidth(self.columnCount() - 1)
        header.setSectionResizeMode(self.columnCount() - 1, QHeaderView.ResizeMode.Stretch)
        self._fit_rows()

    def _fit_rows(self) -> None:
        bar = self.horizontalScrollBar().sizeHint().height()
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + self.verticalHeader().length() + bar)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Meanings wrap beside the figures. In a narrow table they are left to the tooltips."""
        last, room = self.columnCount() - 1, event.size().width() - self._figures_width
        self.setColumnHidden(last, room < _NARROWEST_MEANING)
        self.setColumnWidth(0, max(self._names_width + min(room, 0), _NARROWEST_NAMES))
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            for line in range(self.rowCount()):
                item = self.item(line, last) if room >= _NARROWEST_MEANING else None
                lines = len(TextStyle(12).wrap(item.text(), room - 30)) if item else 0
                name = self.item(line, 0) if room < 0 else None
                broken = (
                    len(TextStyle(14).wrap(name.text(), self.columnWidth(0) - 22)) if name else 0
                )
                self.setRowHeight(line, max(_ROW_HEIGHT, 15 * lines + 8, 18 * broken + 8))
            self._fit_rows()

    def _append(self, items: list[QTableWidgetItem]) -> None:
        line = self.rowCount()
        self.insertRow(line)
        for at, item in enumerate(items):
            self.setItem(line, at, item)

    def _heading(self, group: Row) -> QTableWidgetItem:
        heading = self._item(group.name)
        heading.setFont(TextStyle(13, weight=BOLD).font)
        heading.setForeground(QColor(self._theme.text))
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        return heading

    def _items(self, figures: Row) -> list[QTableWidgetItem]:
        cells = (item for cell in figures.cells for item in self._figure(cell))
        meaning = self._item(figures.meaning, self._theme.muted, tip=figures.meaning)
        meaning.setFont(TextStyle(12).font)
        name = self._item(figures.name, tip=f"{figures.name}\n{figures.meaning}".strip())
        return [name, *cells, meaning]

    def _figure(self, cell: Cell | None) -> tuple[QTableWidgetItem, QTableWidgetItem]:
        if cell is None:
            return self._item(""), self._item("")
        if cell.value is None:
            return self._item(cell.text, self._theme.caution, True, cell.note), self._item("")
        unit = cell.full_unit
        samples = "; ".join(map(figure_text, cell.samples[0]))
        tip = "\n".join(
            filter(None, (cell.note, samples and _("Samples: {list}").format(list=samples)))
        )
        short = self._item(short_unit(cell), self._theme.muted, tip=unit)
        short.setData(Qt.ItemDataRole.AccessibleTextRole, unit)
        short.setFont(TextStyle(12).font)
        return self._item(cell.text, right=True, tip=tip), short

    @staticmethod
    def _item(text: str, colour: str = "", right: bool = False, tip: str = "") -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setTextAlignment(_RIGHT if right else _LEFT)
        item.setToolTip(tooltip_text(tip))
        if colour:
            item.setForeground(QColor(colour))
        return item

    def _reveal(self, line: int) -> None:
        """It is the page that scrolls, so the page must follow the arrow keys."""
        if line >= 0 and (content := self._page.widget()):
            spot = self.viewport().mapTo(content, self.visualRect(self.currentIndex()).center())
            self._page.ensureVisible(0, spot.y(), 0, 2 * _ROW_HEIGHT)
