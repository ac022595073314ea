"""The list of stored runs, newest first, with a tick box for picking several."""

from datetime import datetime

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.i18n import N_, _, format_datetime, format_number
from patchtoll.model.run import Kind, Mode, Run
from patchtoll.plain_text import one_line
from patchtoll.report.names import os_text
from patchtoll.report.numbers import MISSING
from patchtoll.services.library import Library
from patchtoll.ui.widgets import Index, Role, as_list, tooltip_text

Flag = QItemSelectionModel.SelectionFlag
_TITLES = ("", N_("Date"), N_("Label"), N_("System"), N_("State"), N_("Score"), N_("Notes"))
_DATE, _LABEL, _STATE = 1, 2, 4
_WIDTHS = {0: 32, 4: 110, 5: 70}
_LONGEST_DATE = datetime(2000, 12, 28, 22, 48).astimezone()
_CELL_PADDING = 26


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.library, self.picked = Library(), set[int]()
        self._texts: dict[int, tuple[str, ...]] = {}

    def set_library(self, library: Library) -> None:
        self.beginResetModel()
        self.library, self.picked, self._texts = library, set(), {}
        self.endResetModel()

    def run_at(self, row: int) -> Run:
        return self.library.runs[-1 - row]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.library.runs)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        wanted = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _(_TITLES[section]) if wanted else None

    def data(self, index: Index, role: int = 0) -> object:
        row = index.row()
        if role == Role.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if row in self.picked else Qt.CheckState.Unchecked
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if row not in self._texts:
            self._texts[row] = _texts(self.run_at(row), self.library)
        text = self._texts[row][index.column()]
        return text if role == Role.DisplayRole else tooltip_text(text)


def _texts(run: Run, library: Library) -> tuple[str, ...]:
    notes = library.notes_of(run)
    whole = (i for i in run.indexes if i.mode is Mode.SINGLE and len(i.tests) == len(CORE_TESTS))
    score = next((index.value for index in whole), None)
    remarks = (
        (notes.pinned, "★ " + _("Baseline")),
        (not run.measured_by_us, _("Imported: {tool}").format(tool=run.source)),
        (run.measured_by_us and not library.is_own(run), _("Another computer")),
        (run.kind is Kind.QUICK, _("Quick")),
        (run.conditions.suspended, _("Slept during the run")),
        (notes.note, notes.note),
    )
    texts = (
        "",
        format_datetime(run.started) if run.started else MISSING,
        run.label or "",
        os_text(run.system),
        notes.state or "",
        format_number(score) if score else MISSING,
        " · ".join(text for applies, text in remarks if applies),
    )
    return tuple(map(one_line, texts))


class RunTable(QTableView):
    picks_changed = Signal()
    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model()
        self.setModel(self._model)
        self.setAccessibleName(_("Stored runs"))
        as_list(self)
        self.setMinimumHeight(120)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.ensurePolished()
        date_width = self.fontMetrics().horizontalAdvance(format_datetime(_LONGEST_DATE))
        for place, width in (_WIDTHS | {_DATE: date_width + _CELL_PADDING}).items():
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(place, width)
        self.selectionModel().selectionChanged.connect(self._on_selected)
        self.activated.connect(self._on_activated)

    def set_library(self, library: Library) -> None:
        picked, scrolled = self.picks(), self.verticalScrollBar().value()
        self._model.set_library(library)
        self.setColumnHidden(_LABEL, not any(run.label for run in library.runs))
        self.setColumnHidden(_STATE, not library.states)
        self.pick(*picked[:200])
        self.verticalScrollBar().setValue(scrolled)
        self.picks_changed.emit()

    def picks(self) -> list[Run]:
        """Oldest first."""
        return [self._model.run_at(row) for row in sorted(self._model.picked, reverse=True)]

    def pick(self, *runs: Run) -> None:
        wanted = {run.id for run in runs}
        self.clearSelection()
        for row, run in enumerate(reversed(self._model.library.runs) if runs else ()):
            if run.id in wanted:
                index = self._model.index(row, 1)
                self.selectionModel().setCurrentIndex(index, Flag.Select | Flag.Rows)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> Flag:  # noqa: N802
        """A click in the tick box adds to the picks; elsewhere it works as in any list."""
        if event and index.column() == 0:
            if event.type() == QEvent.Type.MouseButtonPress:
                return Flag.Toggle | Flag.Rows
            if event.type() in (QEvent.Type.MouseButtonRelease, QEvent.Type.MouseMove):
                return Flag.NoUpdate
        return super().selectionCommand(index, event)

    def _on_selected(self) -> None:
        chosen = self.selectionModel().selection()
        spans = (chosen.at(place) for place in range(chosen.count()))
        self._model.picked = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        self.viewport().update()
        self.picks_changed.emit()

    def _on_activated(self, index: Index) -> None:
        if index.column():
            self.opened.emit(self._model.run_at(index.row()))
