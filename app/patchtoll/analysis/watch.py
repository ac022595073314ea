"""What a run of the watch means: a new baseline, a suspicion, or a confirmed slowdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from patchtoll.analysis.changes import same_state
from patchtoll.analysis.compare import compare
from patchtoll.analysis.eligibility import (
    best_baselines,
    is_like_a_watch_run,
    is_watch_baseline,
    started_alike,
)
from patchtoll.analysis.states import default_sides, sides_in_time, since_accepted
from patchtoll.model.comparison import LOSSES, Comparison, Side
from patchtoll.model.order import in_time_order
from patchtoll.model.run import Run
from patchtoll.model.watch import CheckCode


@dataclass(frozen=True, slots=True)
class WatchStep:
    code: CheckCode
    suspect: str | None = None  # the slower run that a later one must confirm
    slowdown: Comparison | None = None  # once confirmed


def next_step(
    run: Run,
    suspect_id: str | None,
    own_runs: Sequence[Run],
    states: Mapping[str, str],
    pinned: str | None = None,
    accepted: str | None = None,
) -> WatchStep:
    """`own_runs` are oldest first, and include the new run. Only a new slowdown is announced."""
    step = _news(run, suspect_id, since_accepted(own_runs, accepted), states)
    if step.code is CheckCode.MEASURED:
        sides = default_sides(own_runs, states, pinned, accepted)
        if sides and compare(*sides, own_runs, states).verdict in LOSSES:
            return WatchStep(CheckCode.STILL_SLOWER)
    return step


def _news(
    run: Run, suspect_id: str | None, own_runs: Sequence[Run], states: Mapping[str, str]
) -> WatchStep:
    own_runs = [each for each in own_runs if started_alike(each.system, run.system)]
    suspect = next((each for each in own_runs if each.id == suspect_id), None)
    first = suspect or run
    earlier = [each for each in own_runs if in_time_order(each) < in_time_order(first)]
    baseline = _baseline_for(first, earlier)

    def loss_in(runs: Sequence[Run]) -> Comparison | None:
        if baseline is None:
            return None
        # The runs in question are kept out of the history, or they would be learned as noise.
        last = in_time_order(baseline.latest)
        history = [each for each in earlier if in_time_order(each) <= last]
        comparison = compare(baseline, Side(runs=tuple(runs)), history, states)
        return comparison if comparison.verdict in LOSSES else None

    slower = loss_in([run])
    if not is_watch_baseline(run):
        # It proves nothing, but a slowdown that it hints at is still to be looked into.
        return WatchStep(CheckCode.SPOILED, first.id if suspect or slower else None)
    if not slower:
        return WatchStep(CheckCode.NOT_CONFIRMED if suspect else CheckCode.MEASURED)
    evidence = [each for each in own_runs[len(earlier) :] if is_watch_baseline(each)]
    if len(evidence) < 2:
        return WatchStep(CheckCode.UNCONFIRMED, first.id)
    slowdown = loss_in(evidence)
    return WatchStep(CheckCode.SLOWER if slowdown else CheckCode.NOT_CONFIRMED, slowdown=slowdown)


def _baseline_for(run: Run, earlier: Sequence[Run]) -> Side | None:
    """The state before an update, or else the last baseline."""
    usable = best_baselines([each for each in earlier if is_like_a_watch_run(each)])
    if not usable:
        return None
    if same_state(usable[-1].system, run.system):  # that state's own update is old news
        return Side(runs=(usable[-1],))
    sides = sides_in_time([*usable, run])
    return sides[0] if sides else None
