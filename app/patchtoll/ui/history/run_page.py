"""One stored run: its results, and the system that it ran on."""

from patchtoll.i18n import _
from patchtoll.model.run import Run
from patchtoll.report.wording.system import system_facts
from patchtoll.ui.facts import facts_card
from patchtoll.ui.results import RunResults
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import GAP, Card, ScrollPage, Text, button, clear, column, row


class RunPage(ScrollPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.results = RunResults(session)
        self.exports = self.results.exports
        self._about = column(spacing=GAP)
        back = button("‹ " + _("All runs"), lambda: session.page_requested.emit("history"), "link")
        self.add(row(back, None), self.results, self._about, None)

    def show_run(self, run: Run) -> None:
        self.results.show_run(run)
        clear(self._about)
        if note := self._session.library.notes_of(run).note:
            self._about.addWidget(Card(Text(note), title=_("Note")))
        if system_facts(run.system):
            self._about.addWidget(facts_card(_("The system at the time"), run.system))
        self.verticalScrollBar().setValue(0)
