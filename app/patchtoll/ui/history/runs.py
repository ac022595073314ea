"""The list of stored runs, newest first, and what can be done with those that are picked."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QObject,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSizePolicy,
    QTableView,
    QWidget,
)

from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.errors import PatchTollError
from patchtoll.i18n import N_, _, counted, format_number
from patchtoll.model.run import Kind, Mode, Run
from patchtoll.plain_text import one_line
from patchtoll.report.history import disturbance_note, flagged
from patchtoll.report.names import Moments, os_text
from patchtoll.report.numbers import MISSING
from patchtoll.services.compare import sides_of
from patchtoll.services.library import Library, accept_as_normal, edit, pin_warning
from patchtoll.store.runs import RunStore
from patchtoll.ui.dialogs.base import Dialog, form
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import (
    Index,
    Role,
    Text,
    as_list,
    compact,
    fill,
    primary_button,
    show_error,
    tooltip_text,
)

Flag = QItemSelectionModel.SelectionFlag
_TITLES = ("", N_("Date"), N_("Label"), N_("System"), N_("State"), N_("Score"), N_("Notes"))
_DATE, _LABEL, _STATE, _NOTES = 1, 2, 4, 6
_WIDTHS = {0: 32, 5: 70}
_ROWS_MEASURED = 30  # for the width of the dates


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.library, self.picked = Library(), set[int]()
        self.moments = Moments()
        self._texts: dict[int, tuple[str, ...]] = {}

    def set_library(self, library: Library) -> None:
        self.beginResetModel()
        self.library, self.picked, self._texts = library, set(), {}
        self.moments = Moments(library.runs)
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
            self._texts[row] = _texts(self.run_at(row), self.library, self.moments)
        text = self._texts[row][index.column()]
        return text if role == Role.DisplayRole else tooltip_text(text)


def _remarks(run: Run, library: Library) -> str:
    notes, disturbed = library.notes_of(run), disturbance_note(run)
    remarks = (
        (disturbed, disturbed),
        (notes.pinned, "★ " + _("Baseline")),
        (notes.accepted, _("New normal")),
        (not run.measured_by_us, _("Imported: {tool}").format(tool=run.source)),
        (run.measured_by_us and not library.is_own(run), _("Another computer")),
        (run.kind is Kind.QUICK, _("Quick")),
        (notes.note, notes.note),
    )
    return " · ".join(text for applies, text in remarks if applies)


def _texts(run: Run, library: Library, moments: Moments) -> tuple[str, ...]:
    whole = (i for i in run.indexes if i.mode is Mode.SINGLE and len(i.tests) == len(CORE_TESTS))
    score = next((index.value for index in whole), None)
    texts = (
        "",
        flagged(moments.of(run) or MISSING, run),
        run.label or "",
        os_text(run.system),
        library.notes_of(run).state or "",
        format_number(score) if score else MISSING,
        _remarks(run, library),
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
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # versions differ at their ends
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setResizeContentsPrecision(_ROWS_MEASURED)
        header.setSectionResizeMode(_DATE, QHeaderView.ResizeMode.ResizeToContents)
        for place, width in _WIDTHS.items():
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(place, width)
        self.selectionModel().selectionChanged.connect(self._on_selected)
        self.activated.connect(self._on_activated)

    def set_library(self, library: Library) -> None:
        picked, scrolled = self.picks(), self.verticalScrollBar().value()
        self._model.set_library(library)
        self.setColumnHidden(_LABEL, not any(run.label for run in library.runs))
        self.setColumnHidden(_STATE, not library.states)
        self.setColumnHidden(_NOTES, not any(_remarks(run, library) for run in library.runs))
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


class EditDialog(Dialog):
    """For several runs at once, only the state."""

    def __init__(self, session: Session, runs: Sequence[Run], parent: QWidget) -> None:
        super().__init__(parent, _("Edit run") if len(runs) == 1 else _("Name their state"))
        self._session, self._runs = session, runs
        library = session.library
        self.label = QLineEdit(runs[0].label or "", maxLength=200)
        self.note = QPlainTextEdit(library.notes_of(runs[0]).note, tabChangesFocus=True)
        self.state = compact(QComboBox(editable=True))
        self.state.addItems(sorted(set(library.states.values())))
        self.state.setCompleter(None)  # type: ignore[arg-type]
        states = {library.notes_of(run).state for run in runs}
        self.state.setCurrentText((states.pop() or "") if len(states) == 1 else "")
        single = [(_("Label"), self.label), (_("Note"), self.note)] if len(runs) == 1 else []
        about = _(
            "Name a state when you changed something that PatchToll cannot see, such as a BIOS "
            "setting. Runs in one state are pooled, and the change is not mistaken for noise."
        )
        self.save = primary_button(_("Save"), self._save)
        fields = form(*single, (_("State"), self.state))
        fill(self.body, fields, Text(about, "small"), self.buttons(self.save))
        self.fit(520, 330 if single else None)

    def _save(self) -> None:
        try:
            if len(self._runs) == 1:
                edit(self._runs[0], self.label.text(), self.note.toPlainText())
            for run in self._runs:
                edit(run, state=self.state.currentText())
        except PatchTollError as error:
            show_error(self, error)
        else:
            self.accept()
        self._session.reload()


class RunActions(QObject):
    def __init__(self, session: Session, table: RunTable) -> None:
        super().__init__(table)
        self._session, self._table = session, table
        self.menu = QMenu(table)
        self.view = self._add(_("View"), lambda runs: session.view_requested.emit(runs[0]))
        self.compare = self._add(_("Compare"), self._compare)
        self.pool = self._add(_("Compare, pooled by state"), partial(self._compare, pooled=True))
        self.edit = self._add("", self._edit, "F2")
        self.pin = self._add("", self._pin)
        self.unaccept = self._add(_("No longer accept as normal"), self._unaccept)
        self.repeat = self._add(
            _("Repeat that run's tests"), lambda runs: session.repeat_requested.emit(runs[0])
        )
        self.delete = self._add(_("Delete"), self._delete, "Del", "Ctrl+Backspace")
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        table.picks_changed.connect(self._refresh)
        self._refresh()

    def _add(self, text: str, call: Callable[[list[Run]], object], *keys: str) -> QAction:
        action = self.menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: call(self._table.picks()))
        self._table.addAction(action)
        return action

    def _refresh(self) -> None:
        runs, library = self._table.picks(), self._session.library
        one = runs[0] if len(runs) == 1 else None
        pinned = bool(one and library.notes_of(one).pinned)
        for action, enabled in (
            (self.view, one),
            (self.compare, len(runs) > 1),
            (self.pool, len(runs) > 2),
            (self.edit, runs),
            (self.pin, one and library.is_own(one)),
            (self.repeat, one and one.measured_by_us),
            (self.delete, runs),
        ):
            action.setEnabled(bool(enabled))
        self.unaccept.setVisible(bool(one and library.notes_of(one).accepted))
        self.pin.setText(_("Unpin") if pinned else _("Pin as baseline"))
        self.edit.setText(_("Name their state…") if len(runs) > 1 else _("Rename, note or state…"))

    def _compare(self, runs: list[Run], pooled: bool = False) -> None:
        try:
            self._session.compare_requested.emit(sides_of(runs, self._session.library, pooled))
        except PatchTollError as error:
            show_error(self._table, error)

    def _edit(self, runs: list[Run]) -> None:
        EditDialog(self._session, runs, self._table).open()

    def _pin(self, runs: list[Run]) -> None:
        pinned = self._session.library.notes_of(runs[0]).pinned
        self._session.change(partial(edit, runs[0], pinned=not pinned))
        if not pinned and (warning := pin_warning(runs[0])):
            self._session.message.emit(warning)

    def _unaccept(self, runs: list[Run]) -> None:
        self._session.change(partial(accept_as_normal, runs[0].id, accepted=False))

    def _delete(self, runs: list[Run]) -> None:
        session, deleted = self._session, list[Run]()

        def delete() -> None:
            for run in runs:
                RunStore().delete(run.id)
                deleted.append(run)

        def offer_undo() -> None:
            if deleted:
                text = counted("Deleted {count} run.", "Deleted {count} runs.", len(deleted))
                session.undoable.emit(text, partial(session.change, partial(_restore, deleted)))

        self._table.pick()
        session.change(delete, offer_undo)


def _restore(runs: Sequence[Run]) -> None:
    for run in runs:
        RunStore().restore(run.id)
