"""Compares two sides: ratios with ranges, verdicts, what changed, warnings and a diagnosis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from patchtoll.analysis import noise
from patchtoll.analysis.changes import changes_between
from patchtoll.analysis.circumstances import sessions
from patchtoll.analysis.diagnosis import LAB_DIAGNOSIS, diagnose
from patchtoll.analysis.estimates import Estimates, estimate
from patchtoll.analysis.verdicts import decide
from patchtoll.analysis.warnings import warnings_about
from patchtoll.model.comparison import Comparison, Side, Spread, SpreadSource
from patchtoll.model.run import Run


def compare(
    before: Side,
    after: Side,
    history: Sequence[Run] = (),
    states: Mapping[str, str] = MappingProxyType({}),
    false_alarm_rate: float = noise.FALSE_ALARM_RATE,
) -> Comparison:
    """`history` may hold any runs: only the same computer's ordinary ones teach its noise.

    `states` gives the state that the user named, by run id. The rate is the whole comparison's.
    """
    return conclude(estimate(before, after, history, states), false_alarm_rate)


def conclude(estimates: Estimates, false_alarm_rate: float) -> Comparison:
    before, after = estimates.before, estimates.after
    verdict, items, groups, overall, crowded = decide(estimates, false_alarm_rate)
    changes = changes_between(before.latest, after.latest)
    warnings = warnings_about(before, after, estimates.pairs, estimates.learned.jumps, crowded)
    return Comparison(
        before=before,
        after=after,
        verdict=verdict,
        overall=overall,
        items=items,
        groups=groups,
        changes=changes,
        warnings=warnings,
        diagnosis=diagnose(before, after, verdict, items, groups, changes, warnings),
        spread=_spread(estimates),
    )


def compare_paired(without: Run, with_: Run) -> Comparison:
    """For the lab's two runs, whose samples were taken in turn."""
    comparison = compare(Side(runs=(without,)), Side(runs=(with_,)))
    return replace(comparison, diagnosis=LAB_DIAGNOSIS, spread=Spread(SpreadSource.PAIRED))


def _spread(estimates: Estimates) -> Spread:
    before, after = estimates.before, estimates.after
    bare = [
        (pair.key, side.runs[place])
        for pair in estimates.pairs
        if not pair.obstacle
        for side, found in ((before, pair.before_results), (after, pair.after_results))
        for place, result in found
        if not result.samples
    ]
    if stated := [run.stated_error for _key, run in bare if run.stated_error]:
        return Spread(SpreadSource.STATED, sizes=(max(stated),))
    if spreads := [noise.spread_without_samples(key, run) for key, run in bare]:
        return Spread(SpreadSource.NO_SAMPLES, sizes=(min(spreads), max(spreads)))
    days = estimates.learned.days
    source = SpreadSource.LEARNED if days else SpreadSource.ASSUMED
    return Spread(source, days=days, after_days=len(sessions(after.runs)))
