"""What can be said about a slow computer with no earlier run."""

from patchtoll.i18n import _
from patchtoll.report.wording.checkup import Checkup
from patchtoll.services.checkup import checkup
from patchtoll.ui.background import in_background
from patchtoll.ui.facts import checkup_line
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Card, Text, button, clear, column, error_text, fill, row


class CheckupCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.headline = Text(_("Looking at power, heat, memory and other programs…"), "heading")
        self.again = button(_("Check again"), self.check, "link")
        self._lines = column(spacing=5)
        self.add(self.headline, self._lines, row(self.again, None), None)
        self.again.hide()
        self.check()

    def check(self) -> None:
        library, system = self._session.library, self._session.system
        if system is None or self._session.measuring:
            return

        def look() -> "Checkup":

            return checkup(library, system)

        self.again.setText(_("Checking…"))
        in_background(look, self._show, self._show_error, self)

    def _show(self, found: "Checkup") -> None:

        self._begin(found.headline, found.summary)
        for position, section in enumerate(found.sections):
            lines = (checkup_line(line, ticked=position == 0) for line in section.lines)
            fill(self._lines, 6, Text(section.title, "caption"), *lines)

    def _show_error(self, error: Exception) -> None:
        self._begin(_("The check failed"), error_text(error))

    def _begin(self, headline: str, summary: str) -> None:
        self.headline.setText(headline)
        clear(self._lines)
        self._lines.addWidget(Text(summary, "muted"))
        self.again.setText(_("Check again"))
        self.again.show()
