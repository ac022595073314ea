"""Which of a comparison's figures speak for it, in its headline and in a fleet's tables."""

from collections.abc import Sequence
from math import log

from patchtoll.analysis.noise import SMALLEST_CHANGE
from patchtoll.analysis.verdicts import within
from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import group_of
from patchtoll.model.comparison import (
    CHANGED,
    Comparison,
    Estimate,
    GroupRatio,
    Item,
    Overall,
    Verdict,
    moved_items,
)
from patchtoll.model.diagnosis import CauseCode
from patchtoll.model.run import Mode

# Their tests are not one kind of work that a headline could name.
NO_ACTIVITY = (Group.CLOCK, Group.OTHER)


def lead(comparison: Comparison) -> Estimate | None:
    """The score, group or test that earned the headline. None where nothing moved."""
    if comparison.verdict not in CHANGED:
        return None
    way = Verdict.FASTER if comparison.verdict is Verdict.FASTER else Verdict.SLOWER
    cause = comparison.diagnosis.likeliest
    moved = moved_items(comparison.items, way)
    if cause.spec.clause and (own := [i for i in moved if i.key.test in cause.evidence.tests]):
        return own[0]
    score = furthest_of([each for each in comparison.overall if each.verdict is way])
    if score and (cause.spec.clause or headline_of_cause(comparison)):
        return score
    if not (first := first_moved(comparison, way)):
        return score
    groups = [of for of in comparison.groups if of.verdict is way and first.key.test in of.tests]
    # One test that moved alone drags its group's mean along, and that mean would understate it.
    carriers = {
        item.key.test
        for item in moved_items(comparison.items, way, groups)
        if group_of(item.key.test) is group_of(first.key.test)
        and abs(log(item.ratio or 1)) > SMALLEST_CHANGE
    }
    if (len(carriers) < 2 and first.verdict is way) or is_named_alone(first, comparison):
        return first
    return furthest_of(groups) or first


def furthest_of(estimates: Sequence[Overall | GroupRatio]) -> Overall | GroupRatio | None:
    """One core's, which is nearer to everyday use, unless another moved clearly more."""

    def weight(each: Overall | GroupRatio) -> float:
        return abs(log(each.ratio or 1)) * (1.25 if each.mode is Mode.SINGLE else 1)

    return max(estimates, key=weight, default=None)


def first_moved(comparison: Comparison, verdict: Verdict) -> Item | None:
    """A whole group that moved says more than one test of a group that did not."""
    moved = moved_items(comparison.items, verdict, comparison.groups)
    in_groups = {test for of in comparison.groups if of.verdict is verdict for test in of.tests}
    return min(moved, key=lambda item: item.key.test not in in_groups, default=None)


def is_named_alone(item: Item, comparison: Comparison) -> bool:
    """It cannot speak for a group in which most rows, as they are shown, went the other way."""
    group = group_of(item.key.test)
    if group in NO_ACTIVITY or comparison.diagnosis.code is CauseCode.LAB:
        return True
    rows = [each for each in comparison.items if each.low and group_of(each.key.test) is group]
    opposed = sum((round(each.ratio or 1, 2) - 1) * log(item.ratio or 1) < 0 for each in rows)
    return 2 * opposed > len(rows)


def gain_is_outnumbered(comparison: Comparison) -> bool:
    """An activity with more slower rows than faster ones is never called faster."""
    first = first_moved(comparison, Verdict.FASTER)
    group = group_of(first.key.test) if first else None
    verdicts = [item.verdict for item in comparison.items if group_of(item.key.test) is group]
    return verdicts.count(Verdict.SLOWER) > verdicts.count(Verdict.FASTER)


def typical(comparison: Comparison) -> Estimate:
    """The least sure test score, as the headline speaks of the whole; or else the middle row."""

    def by_width(estimates: Sequence[Estimate]) -> list[Estimate]:
        judged = (each for each in estimates if each.detectable)
        return sorted(judged, key=lambda each: (within(each) or 1, each.detectable))

    scores, rows = by_width(comparison.overall), by_width(comparison.items)
    return scores[-1] if scores else rows[len(rows) // 2]


def mostly_not_compared(comparison: Comparison) -> bool:
    count, total = comparison.coverage
    return 2 * count < total


def headline_of_cause(comparison: Comparison) -> str | None:
    slower, faster = comparison.diagnosis.likeliest.spec.headlines
    return {Verdict.SLOWER: slower, Verdict.FASTER: faster}.get(comparison.verdict)
