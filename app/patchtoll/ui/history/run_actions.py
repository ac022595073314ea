"""What can be done with the runs picked in History."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from patchtoll.errors import PatchTollError
from patchtoll.i18n import _, ngettext
from patchtoll.model.run import Run
from patchtoll.services.history import sides_of
from patchtoll.services.library import edit
from patchtoll.store.runs import RunStore
from patchtoll.ui.background import in_background
from patchtoll.ui.history.edit_dialog import EditDialog
from patchtoll.ui.history.run_table import RunTable
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import show_error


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
        _change(self._session, partial(edit, runs[0], pinned=not pinned))

    def _delete(self, runs: list[Run]) -> None:
        session, deleted = self._session, list[Run]()

        def delete() -> None:
            for run in runs:
                RunStore().delete(run.id)
                deleted.append(run)

        def offer_undo() -> None:
            if count := len(deleted):
                text = ngettext("Deleted {count} run.", "Deleted {count} runs.", count)
                undo = partial(_change, session, partial(_restore, deleted))
                session.undoable.emit(text.format(count=count), undo)

        self._table.pick()
        _change(session, delete, offer_undo)


def _restore(runs: Sequence[Run]) -> None:
    for run in runs:
        RunStore().restore(run.id)


def _change(
    session: Session, work: Callable[[], None], then: Callable[[], None] | None = None
) -> None:
    """The list is read again even after a failure, since part of the work may be done."""

    def on_error(error: Exception) -> None:
        session.reload(then)
        show_error(None, error)

    in_background(work, lambda _nothing: session.reload(then), on_error, session)
