"""Compares two sides: ratios with ranges, verdicts, what changed, warnings and a diagnosis."""

from collections.abc import Mapping, Sequence
from math import log, sqrt
from statistics import NormalDist, stdev
from types import MappingProxyType

from patchtoll.analysis import priors
from patchtoll.analysis.changes import changes_between
from patchtoll.analysis.circumstances import sessions
from patchtoll.analysis.diagnosis import LAB_DIAGNOSIS, diagnose
from patchtoll.analysis.learning import Learned
from patchtoll.analysis.pairing import Pair, pair_results
from patchtoll.analysis.questions import questions_about
from patchtoll.analysis.uncertainty import standard_errors
from patchtoll.analysis.verdicts import answer, judged_item, top_verdict, unjudged_item
from patchtoll.analysis.warnings import warnings_about
from patchtoll.model.comparison import Comparison, Finding, Item, Overall, Side
from patchtoll.model.run import Run

FALSE_ALARM_RATE = 0.05
_LEAST_PAIRED_ERROR = 0.01


def compare(
    before: Side,
    after: Side,
    history: Sequence[Run] = (),
    states: Mapping[str, str] = MappingProxyType({}),
    false_alarm_rate: float = FALSE_ALARM_RATE,
) -> Comparison:
    """`history` may hold any runs: only the same computer's ordinary ones teach its noise.

    `states` gives the state that the user named, by run id. The rate is the whole comparison's.
    """
    pairs = pair_results(before, after)
    comparable = [pair for pair in pairs if not pair.obstacle]
    judged: list[Item] = []
    overall: list[Overall] = []
    learned = Learned()
    if comparable:
        questions = questions_about(tuple(pair.key for pair in comparable))
        errors, learned = standard_errors(before, after, comparable, questions, history, states)
        judged, overall = answer(comparable, questions, errors, false_alarm_rate)
    in_order = iter(judged)
    items = tuple(unjudged_item(pair) if pair.obstacle else next(in_order) for pair in pairs)
    verdict = top_verdict(overall, items)
    changes = changes_between(before.latest, after.latest)
    warnings = warnings_about(before, after, pairs, learned.jumps)
    return Comparison(
        before=before,
        after=after,
        verdict=verdict,
        overall=tuple(overall),
        items=items,
        changes=changes,
        warnings=warnings,
        diagnosis=diagnose(before, after, verdict, items, changes, warnings),
        spread=_spread(before, after, comparable, learned),
    )


def _spread(before: Side, after: Side, pairs: Sequence[Pair], learned: Learned) -> Finding:
    bare = [
        (pair.key, side.runs[place])
        for pair in pairs
        for side, found in ((before, pair.before_results), (after, pair.after_results))
        for place, result in found
        if not result.samples
    ]
    if bare:
        if stated := [run.stated_error for _key, run in bare if run.stated_error]:
            return Finding(code="stated", facts={"error": max(stated)})
        spreads = [priors.spread_without_samples(key, run) for key, run in bare]
        return Finding(code="no-samples", facts={"least": min(spreads), "most": max(spreads)})
    return Finding(
        code="learned" if learned.days else "assumed",
        facts={
            "repeats": learned.repeats,
            "days": learned.days,
            "after_days": len(sessions(after.runs)),
        },
    )


def compare_paired(without: Run, with_: Run) -> Comparison:
    """For samples taken in turn, where whatever differs between days cancels out."""
    before, after = Side(runs=(without,)), Side(runs=(with_,))
    pairs = pair_results(before, after)
    share = FALSE_ALARM_RATE / max(1, sum(not pair.obstacle for pair in pairs))
    items = tuple(
        unjudged_item(pair) if pair.obstacle else _paired_item(pair, share) for pair in pairs
    )
    verdict = top_verdict((), items)
    return Comparison(
        before=before,
        after=after,
        verdict=verdict,
        overall=(),
        items=items,
        changes=changes_between(without, with_),
        warnings=warnings_about(before, after, pairs, ()),
        diagnosis=LAB_DIAGNOSIS,
        spread=Finding(code="paired"),
    )


def _paired_item(pair: Pair, false_alarm_rate: float) -> Item:
    first, second = pair.before_results[0][1].samples, pair.after_results[0][1].samples
    differences = [log(b / a) for a, b in zip(first, second, strict=False)]
    deviations = -NormalDist().inv_cdf(false_alarm_rate / 2)
    if len(differences) < 3:
        return judged_item(pair, 2 * priors.day_spread(pair.key), deviations)
    # The mean of the faster half varies about a fifth more than the mean of all.
    error = 1.2 * stdev(differences) / sqrt(len(differences))
    needed = _student(deviations, len(differences) - 1)
    return judged_item(pair, max(error, _LEAST_PAIRED_ERROR), needed)


def _student(normal: float, freedom: int) -> float:
    """The t quantile that matches a normal one, by Fisher's expansion."""
    first = (normal**3 + normal) / 4
    second = (5 * normal**5 + 16 * normal**3 + 3 * normal) / 96
    third = (3 * normal**7 + 19 * normal**5 + 17 * normal**3 - 15 * normal) / 384
    return normal + first / freedom + second / freedom**2 + third / freedom**3
