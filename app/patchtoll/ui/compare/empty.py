"""What the Compare page says when it has no comparison to show."""

from collections.abc import Callable

from patchtoll.i18n import _
from patchtoll.report.names import run_title
from patchtoll.services.examples import EXAMPLES
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import EmptyState, button, primary_button


def nothing_to_compare(session: Session, show_example: Callable[[str], object]) -> EmptyState:
    if cause := session.library.unreadable:
        return EmptyState(_("Your stored runs cannot be read"), cause)
    own = session.library.own_runs
    others = (
        button(_("See an example"), lambda: show_example(EXAMPLES[0].id)),
        button(_("Import results…"), session.import_requested.emit),
    )
    if not own:
        message = _(
            "A comparison needs two tests: one before an update and one after. Run the first now; "
            "it takes a minute."
        )
        if len(session.library.runs) > 1:
            message = _("To compare results that you imported, choose Before and After above.")
        run = primary_button(_("Run test"), session.run_requested.emit)
        return EmptyState(_("Nothing to compare yet"), message, run, *others)
    message = _(
        "Your test “{run}” is saved. Test again after the next update, or whenever the computer "
        "feels slow, and the difference will appear here."
    ).format(run=run_title(own[-1]))
    again = primary_button(_("Test again"), lambda: session.repeat_requested.emit(own[-1]))
    return EmptyState(_("One more test is needed"), message, again, *others)


def half_chosen() -> EmptyState:
    return EmptyState(_("Choose the other side"), _("Pick both Before and After above."))


def cannot_compare(cause: str) -> EmptyState:
    return EmptyState(_("These cannot be compared"), cause)
