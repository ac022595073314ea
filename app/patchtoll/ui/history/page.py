"""History: this computer's trend and every stored run."""

from typing import Self

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton

from patchtoll.i18n import _, ngettext
from patchtoll.ui.history.charts import HistoryCharts
from patchtoll.ui.history.runs import RunActions, RunTable
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import (
    Card,
    EmptyState,
    LazyPage,
    Text,
    button,
    primary_button,
    row,
)


class HistoryPage(LazyPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session.library_changed, session.names_changed, session.theme_changed)
        self._session = session
        self.empty = EmptyState(
            _("No runs yet"),
            _("Every run is kept here, with a chart of how this computer's speed has changed."),
            primary_button(_("Run test"), session.run_requested.emit),
            button(_("Import…"), session.import_requested.emit),
        )
        retry = primary_button(_("Try again"), session.reload)
        self.unreadable = EmptyState(_("Your stored runs cannot be read"), "", retry)
        self.charts, self.table = HistoryCharts(session), RunTable()
        self.exports = self.charts.exports
        self.run_actions = actions = RunActions(session, self.table)
        self.hint = Text(role="muted")
        self.more = button(_("More") + "   ")
        self.more.setMenu(actions.menu)
        buttons = _button_for(actions.view), self.more, _button_for(actions.compare, "primary")
        self.list = Card(
            row(self.hint, *buttons, grow=0), self.table, spacing=2, margins=(18, 10, 18, 8)
        )
        self.list.body.setStretchFactor(self.table, 1)
        self.list.setMinimumHeight(180)
        for part in (self.empty, self.unreadable, self.charts, self.list):
            self.body.addWidget(part, 1)
        self.table.picks_changed.connect(self._on_picks_changed)
        self.table.opened.connect(session.view_requested)
        self.charts.picked.connect(self.table.pick)

    def refresh(self) -> None:
        library, loaded = self._session.library, self._session.loaded
        self.empty.setVisible(loaded and not (library.runs or library.unreadable))
        self.unreadable.setVisible(bool(library.unreadable))
        self.list.setVisible(not loaded or bool(library.runs))
        self.charts.setVisible(bool(library.own_runs))
        self.table.set_library(library)
        if library.own_runs:
            self.charts.load()

    def hand_over(self, new: Self) -> None:
        new.charts.tabs.setCurrentIndex(self.charts.tabs.currentIndex())
        new.table.set_library(self._session.library)
        new.table.pick(*self.table.picks())

    def _on_picks_changed(self) -> None:
        picked, count = len(self.table.picks()), len(self._session.library.runs)
        text = ngettext(
            "{count} run. Tick two or more to compare them.",
            "{count} runs. Tick two or more to compare them.",
            count,
        )
        if picked > 1:
            text = _("{picked} of {count} runs picked.")
        if not self._session.loaded:
            text = _("Reading stored runs…")
        self.hint.setText(text.format(picked=picked, count=f"{count:,}"))


def _button_for(action: QAction, kind: str = "") -> QPushButton:
    made = button(action.text(), action.trigger, kind)
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made
