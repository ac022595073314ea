"""This computer: where things stand and what to do next, the latest results, and a check-up."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton, QWidget

from patchtoll.analysis.eligibility import disturbance
from patchtoll.analysis.warnings import WARNINGS
from patchtoll.i18n import _, format_datetime, join_sentences
from patchtoll.report.wording.checkup import Checkup
from patchtoll.services.checkup import checkup
from patchtoll.services.compare import changes_since_last_run
from patchtoll.services.examples import EXAMPLES
from patchtoll.services.watch import switch
from patchtoll.ui.background import in_background
from patchtoll.ui.export import ExportActions
from patchtoll.ui.results import RunResults
from patchtoll.ui.session import Session
from patchtoll.ui.views import checkup_line, facts_card
from patchtoll.ui.widgets import (
    GAP,
    Card,
    LazyPage,
    Text,
    button,
    clear,
    column,
    error_text,
    fill,
    primary_button,
    row,
    show_error,
)

_MOST_CHANGES = 4


def hero_card(session: Session, show_checkup: Callable[[], object]) -> Card:
    runs = session.library.own_runs
    if cause := session.library.unreadable:
        retry = primary_button(_("Try again"), lambda: session.reload())
        return _hero(_("Your stored runs cannot be read"), cause, Text(role="small"), retry)
    if not runs:
        return _welcome(session)
    last, run_again = runs[-1], lambda: session.repeat_requested.emit(runs[-1])
    when = format_datetime(last.started) if last.started else last.id
    stamp = Text(_("Last tested {date}").format(date=when), "small")
    if changes := changes_since_last_run(session.library, session.system):
        advice = "\n".join((*changes[:_MOST_CHANGES], _("Test again to see what it cost.")))
        title = _("The system has changed since your last run")
        return _hero(title, advice, stamp, primary_button(_("Run the same tests"), run_again))
    why = button(_("Slow already? See what can be said now"), show_checkup)
    if code := disturbance(last):
        # Said now, because after the update it is too late to take a better baseline.
        redo = _("It is saved, but makes a poor baseline. Test again before the next update.")
        advice = join_sentences([_(WARNINGS[code].message), redo])
        again = primary_button(_("Run the same tests"), run_again)
        return _hero(_("Your last run was disturbed"), advice, stamp, again, why)
    again = button(_("Run the same tests"), run_again)
    if len(runs) > 1:
        advice = _("Come back once it is installed, and test again to see what it cost.")
        see = primary_button(_("See the comparison"), session.default_comparison_requested.emit)
        return _hero(_("You are ready for the next update"), advice, stamp, see, again, why)
    advice = _(
        "Come back after the next update and test again: PatchToll will show what got slower, "
        "by how much, and why. A second run on another day makes that answer surer."
    )
    return _hero(_("Your baseline is saved"), advice, stamp, again, why)


def _welcome(session: Session) -> Card:
    return _hero(
        _("Did that update slow your computer down?"),
        _(
            "PatchToll times this computer for a minute now and again after an update, then "
            "shows what got slower, by how much, and why."
        ),
        Text(_("It changes no setting and sends nothing."), "small"),
        primary_button(_("Run test"), session.run_requested.emit),
        button(_("See an example"), lambda: session.example_requested.emit(EXAMPLES[0].id)),
    )


def _hero(title: str, text: str, footnote: Text, *buttons: QPushButton) -> Card:
    foot = row(*buttons, 8, footnote, grow=len(buttons) + 1)
    return Card(Text(title, "title"), Text(text, "muted"), 4, foot, margins=(18, 18, 18, 18))


def watch_description() -> str:
    return _(
        "PatchToll can test by itself after an update and once a month, while the computer is "
        "idle and plugged in, and tell you if it got slower. Nothing keeps running in between."
    )


def switch_watch(session: Session, on: bool, parent: QWidget, then: Callable[[], object]) -> None:
    def on_done(_nothing: None) -> None:
        then()
        session.message.emit(_("Watch is on.") if on else _("Watch is off."))
        session.update_settings(watch_offered=True)

    def on_error(error: Exception) -> None:
        then()
        show_error(parent, error)

    in_background(switch.turn_on if on else switch.turn_off, on_done, on_error, parent)


class WatchOffer(Card):
    """Stays hidden where the watch is on already, or the system has no scheduler for it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.accept = button(_("Turn on"), self._accept)
        self.decline = button(_("No thanks"), lambda: session.update_settings(watch_offered=True))
        title = Text(_("Keep this baseline up to date?"), "heading")
        words = column(title, Text(watch_description(), "muted"), spacing=2)
        self.add(row(words, 12, self.accept, self.decline, grow=0))
        self.hide()
        in_background(switch.status, self._on_status, lambda _error: None, self)

    def _on_status(self, status: switch.WatchStatus) -> None:
        self.setVisible(bool(status.scheduler) and not status.on)

    def _accept(self) -> None:
        self.setEnabled(False)
        switch_watch(self._session, True, self, lambda: self.setEnabled(True))


class CheckupCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.headline = Text(_("Looking at power, heat, memory and other programs…"), "heading")
        self.again = button(_("Look closer"), lambda: self.check(probing=True))
        self._lines = column(spacing=5)
        self.add(self.headline, row(self.again, None), self._lines, None)
        self.again.hide()
        self._checking = False
        self.check()

    def check(self, probing: bool = False) -> None:
        """The probes take seconds and load the processor, so they wait to be asked for."""
        library, system = self._session.library, self._session.system
        if system is None or self._session.measuring or self._checking:
            return

        def look() -> Checkup:
            return checkup(library, system, probing)

        self.again.setText(_("Checking…"))
        self._checking = True
        in_background(look, self._show, self._show_error, self)

    def _show(self, found: Checkup) -> None:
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
        self.again.setText(_("Look closer"))
        self._checking = False
        self.again.show()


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
    def exports(self) -> ExportActions | None:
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
