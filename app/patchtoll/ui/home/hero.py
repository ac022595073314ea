"""The top of This computer: where things stand, and the one thing to do next."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton

from patchtoll.analysis.eligibility import disturbance
from patchtoll.analysis.warnings import WARNINGS
from patchtoll.i18n import _, format_datetime, join_sentences
from patchtoll.services.examples import EXAMPLES
from patchtoll.services.history import changes_since_last_run
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Card, Text, button, primary_button, row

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
