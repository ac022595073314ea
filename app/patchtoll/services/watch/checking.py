"""One check: run if due and possible, confirm a slowdown, hand in the files, and announce it."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from patchtoll.errors import MeasureError, StoreError
from patchtoll.i18n import _, join_sentences
from patchtoll.model.run import Run
from patchtoll.model.watch import CheckCode, Due
from patchtoll.report.wording.watch import outcome_text
from patchtoll.services.scheduler import desktop
from patchtoll.services.scheduler.base import this_program
from patchtoll.services.watch import schedule
from patchtoll.services.watch.handing_in import HandedIn, hand_in, hand_in_unstored
from patchtoll.services.watch.switch import load_state, slowdown_file, state_problem, update_state
from patchtoll.store.runs import NotKeptError
from patchtoll.store.workspace import AlreadyRunningError

_NEWS_LIFE = timedelta(days=7)
_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    code: CheckCode
    message: str
    due: Due | None
    runs: tuple[str, ...]
    notified: bool
    copy_error: str | None
    created_folder: str | None
    state_error: str | None


def check(
    copy_to: Path | None = None,
    machine_name: str | None = None,
    scheduled: bool = False,
    now: bool = False,
) -> Outcome:
    """`now` takes a run that is due without waiting for a good moment."""
    state, baseline = load_state(), schedule.newest_baseline()
    machine_name = machine_name or state.machine_name
    due = _due(baseline)
    taken: list[str] = []

    def finish(code: CheckCode) -> HandedIn:
        # A check comes every 15 minutes, so one that only repeats the last is not logged.
        if taken or code != state.last_code:
            _log.info("Watch check: %s (due: %s)", code, due or "no")
        handed_in = hand_in(copy_to, machine_name, [baseline.id, *taken] if baseline else taken)
        update_state(last_check=datetime.now(UTC), last_code=code)
        return handed_in

    try:
        code = (
            _run_if_possible(machine_name, scheduled, now, taken) if due else CheckCode.UP_TO_DATE
        )
    except BaseException as error:
        with suppress(StoreError):  # the first error says more
            finish(CheckCode.FAILED)
        if isinstance(error, NotKeptError):
            said = str(error), hand_in_unstored(error.run, copy_to)
            raise NotKeptError(join_sentences(filter(None, said)), error.run) from None
        raise
    created, copy_error = finish(code)
    return Outcome(
        code=code,
        message=outcome_text(code),
        due=due,
        runs=tuple(taken),
        notified=_announce(scheduled),
        copy_error=copy_error,
        created_folder=created,
        state_error=state_problem(),
    )


def _due(baseline: Run | None) -> Due | None:
    return schedule.reason_to_run(baseline) or (Due.CONFIRMING if load_state().suspect else None)


def _run_if_possible(name: str | None, scheduled: bool, now: bool, taken: list[str]) -> CheckCode:
    def must_wait() -> CheckCode | None:
        return None if now else schedule.reason_to_wait(scheduled)

    if not now and schedule.is_resting(load_state().failed):
        return CheckCode.RESTING
    if not now and (obstacle := schedule.wait_for_a_turn(scheduled)):
        return obstacle
    # After a run by hand during the wait, ours would compare a hot computer with a cool one.
    if not _due(schedule.newest_baseline()):
        return CheckCode.UP_TO_DATE

    # Slow to import, and nearly every check ends above.
    from patchtoll.services.watch.confirming import measure

    # Set beforehand, so that a run that is killed or crashes also earns a rest.
    update_state(failed=datetime.now(UTC))
    try:
        code = measure(name, must_wait, taken)
    except AlreadyRunningError:
        code = CheckCode.BUSY
    except (MeasureError, StoreError) as error:
        _log.warning("The watch's run failed: %s", error)
        raise
    # A run that leaves another due at once would otherwise be repeated at every check.
    still_due = taken and schedule.reason_to_run(schedule.newest_baseline())
    if code is not CheckCode.SPOILED and not still_due:
        update_state(failed=None)
    return code


def _announce(scheduled: bool) -> bool:
    """Once, and when someone is there to see it."""
    slowdown = load_state().slowdown
    if not slowdown or slowdown.announced or datetime.now(UTC) - slowdown.found > _NEWS_LIFE:
        return False
    if scheduled and schedule.user_is_there() is False:
        return False
    update_state(slowdown=replace(slowdown, announced=True))  # first, as the wait may be cut short
    body = slowdown.headline + "\n" + _("Two runs agree. Open PatchToll to see the comparison.")
    shown = desktop.show_notice(_("PatchToll found a slowdown"), body, scheduled, _open_window)
    _log.info("The watch's notice was %s", "shown" if shown else "not shown")
    if not shown:
        update_state(slowdown=slowdown)
    return shown


def comparison_arguments() -> list[str]:
    """The command line that shows the last slowdown."""
    slowdown = load_state().slowdown
    in_file = slowdown and not slowdown.is_default_comparison and slowdown_file().is_file()
    return ["open", "--compare", *([str(slowdown_file())] if in_file else [])]


def _open_window() -> None:
    desktop.start_detached(*this_program(window=True), *comparison_arguments())
