"""The watch's runs: taking one, and confirming a slowdown with another."""

import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from patchtoll.analysis.changes import same_state
from patchtoll.analysis.circumstances import was_disturbed
from patchtoll.analysis.compare import compare
from patchtoll.analysis.states import default_sides
from patchtoll.model.comparison import LOSSES, Comparison, Series, Side
from patchtoll.model.order import in_time_order
from patchtoll.model.run import Run
from patchtoll.report.explain import explain
from patchtoll.services.compare import default_comparison
from patchtoll.services.export import support_file
from patchtoll.services.library import Library, load_library
from patchtoll.services.run import RunRequest, perform_run
from patchtoll.services.watch.schedule import is_baseline
from patchtoll.services.watch.state import Slowdown, recall, remember, slowdown_file
from patchtoll.store.files import write_atomically

_COOL_DOWN_S = 60  # the first run's heat must not confirm its own slowdown


def measure(machine_name: str | None, must_wait: Callable[[], object], taken: list[str]) -> str:
    """Adds each run's id to `taken` as soon as it is stored, and gives the outcome's code."""

    def take_and_judge() -> str:
        run = perform_run(RunRequest(machine_name=machine_name))
        taken.append(run.id)
        return _judge(run)

    code = take_and_judge()
    if code == "unconfirmed":
        time.sleep(_COOL_DOWN_S)
        if not must_wait():
            return take_and_judge()
    return code


def _judge(run: Run) -> str:
    library, suspect_id = load_library(), recall().suspect
    suspect = next((each for each in library.own_runs if each.id == suspect_id), None)
    before = _side_before(suspect or run, library)
    slower = before is not None and _compared(before, [run], library).verdict in LOSSES
    if not is_baseline(run) or (slower and was_disturbed(run)):
        # It proves nothing, but a slowdown that it hints at is still to be looked into.
        remember(failed=datetime.now(UTC), suspect=suspect_id or (run.id if slower else None))
        return "spoiled"
    if before is None or not slower:
        remember(suspect=None)
        return "not-confirmed" if suspect else "measured"
    since = in_time_order(suspect or run)
    evidence = [
        each for each in library.own_runs if in_time_order(each) >= since and _is_clean(each)
    ]
    if len(evidence) < 2:
        remember(suspect=(suspect or run).id)
        return "unconfirmed"
    return _conclude(_compared(before, evidence, library), library)


def _is_clean(run: Run) -> bool:
    return is_baseline(run) and not was_disturbed(run)


def _side_before(run: Run, library: Library) -> Side | None:
    """The state before an update, or else the last baseline."""
    earlier = [
        each
        for each in library.own_runs
        if is_baseline(each) and in_time_order(each) < in_time_order(run)
    ]
    if not earlier:
        return None
    if same_state(earlier[-1].system, run.system):  # that state's own update is old news
        return Side(runs=(earlier[-1],))
    sides = default_sides([*earlier, run])
    return sides[0] if sides else None


def _compared(before: Side, after: Sequence[Run], library: Library) -> Comparison:
    """The runs in question are kept out of the history, or they would be learned as noise."""
    history = [
        run for run in library.own_runs if in_time_order(run) <= in_time_order(before.latest)
    ]
    return compare(before, Side(runs=tuple(after)), history, library.states)


def _conclude(comparison: Comparison, library: Library) -> str:
    if comparison.verdict not in LOSSES:
        remember(suspect=None)
        return "not-confirmed"
    sides = (comparison.before, comparison.after)
    default = default_comparison(library)
    is_default = default is not None and (
        default.main.verdict == comparison.verdict
        and [side.latest.id for side in default.sides] == [side.latest.id for side in sides]
    )
    if not is_default:
        series = Series(sides=sides, pairs={(0, 1): comparison})
        write_atomically(slowdown_file(), support_file(series, programs=False))
    slowdown = Slowdown(
        found=datetime.now(UTC),
        headline=explain(comparison).headline,
        is_default_comparison=is_default,
    )
    remember(suspect=None, slowdown=slowdown)
    return "slower"
