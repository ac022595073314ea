"""This computer: where things stand, the latest results, a check-up and the facts."""

from patchtoll.i18n import _
from patchtoll.ui.export.actions import ExportActions
from patchtoll.ui.facts import facts_card
from patchtoll.ui.home.checkup import CheckupCard
from patchtoll.ui.home.hero import hero_card
from patchtoll.ui.home.watch_offer import WatchOffer
from patchtoll.ui.results import RunResults
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import GAP, LazyPage, Text, clear, column, row


class HomePage(LazyPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session.library_changed, session.system_changed)
        self._session = session
        self.results: RunResults | None = None
        self._top, self._middle = column(spacing=GAP), column()
        self._bottom = row(spacing=GAP)
        self.add(self._top, self._middle, self._bottom, None)
        self._offered = session.settings.watch_offered
        session.settings_changed.connect(self._on_settings_changed)

    @property
    def exports(self) -> "ExportActions | None":
        return self.results.exports if self.results and self._session.library.own_runs else None

    def _on_settings_changed(self) -> None:
        if self._offered != self._session.settings.watch_offered:
            self._offered = not self._offered
            self.invalidate()

    def refresh(self) -> None:
        session = self._session
        clear(self._top)
        clear(self._bottom)
        if not session.loaded:
            self._top.addWidget(Text(_("Reading stored runs…"), "muted"))
            return
        self._top.addWidget(hero_card(session, self._show_checkup))
        if session.library.own_runs and not self._offered:
            self._top.addWidget(WatchOffer(session))
        self._show_results()
        self._bottom.addWidget(CheckupCard(session), 1)
        self._bottom.addWidget(facts_card(_("This computer"), session.system), 1)

    def _show_checkup(self) -> None:
        self.verticalScrollBar().setValue(self._bottom.geometry().top() - GAP)

    def _show_results(self) -> None:
        runs = self._session.library.own_runs
        if runs and self.results is None:
            self.results = RunResults(self._session)
            self._middle.addWidget(self.results)
        if self.results:
            self.results.setVisible(bool(runs))
            if runs and runs[-1] != self.results.run:
                self.results.show_run(runs[-1])
