"""What `patchtoll status` says, worked out from the stored runs."""

from datetime import datetime

from patchtoll.analysis.status import NEEDS_EVERY_RUN, status_code
from patchtoll.errors import InputError, StoreError
from patchtoll.i18n import _
from patchtoll.model.comparison import Side
from patchtoll.model.order import STALE_AFTER, is_stale
from patchtoll.model.run import Run
from patchtoll.model.status import STATES, MonitoredStatus, State, StatusCode
from patchtoll.report.run_state import findings_with_faults
from patchtoll.report.wording.status import status_message
from patchtoll.services.compare import compare_sides, default_comparison
from patchtoll.services.importing import read_file
from patchtoll.services.library import load_library
from patchtoll.services.watch.switch import slowdown_file
from patchtoll.store.runs import RunStore


def status_now(now: datetime) -> MonitoredStatus:
    """The same answer as that of the page This computer, for a monitoring tool."""
    library = load_library()
    last = library.own_runs[-1].whole() if library.own_runs else None
    series = default_comparison(library)
    comparison = series.main if series else None
    findings = findings_with_faults(last) if last else ()
    started = last.started if last else None
    is_accepted = last is not None and library.accepted_id == last.id
    stale = is_stale(started, now)
    code = status_code(comparison, library.own_runs, is_accepted, bool(findings), stale)
    if not is_accepted and last and (confirmed := _confirmed_by_watch(last)):
        code, comparison = StatusCode.SLOWER, compare_sides(confirmed, library).main
    unread = [each for each in library.skipped if RunStore().holds(each.path)]
    if unread and code in NEEDS_EVERY_RUN:
        message = _("Skipped {file}: {reason}")
        raise StoreError(message.format(file=unread[0].path.name, reason=unread[0].reason))
    overall = comparison.overall if comparison else ()
    return MonitoredStatus(
        state=STATES.get(code, State.UNKNOWN),
        code=code,
        message=status_message(code, comparison, findings),
        verdict=comparison.verdict if comparison else None,
        cause=comparison.diagnosis.code if comparison else None,
        ratios={str(of.mode): of.ratio for of in overall if of.ratio},
        findings=findings,
        runs=len(library.own_runs),
        last_run=started,
        stale_from=started + STALE_AFTER if started else None,
    )


def _confirmed_by_watch(last: Run) -> tuple[Side, ...]:
    """Two slow runs of one system state look alike, so the default comparison can miss them."""
    try:
        sides = read_file(slowdown_file()).sides
    except InputError:  # the watch has kept none
        return ()
    return sides if len(sides) == 2 and sides[-1].latest.id == last.id else ()
