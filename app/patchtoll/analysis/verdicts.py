"""Deciding: from log ratios and their errors to ranges and verdicts, at one false-alarm rate."""

from collections.abc import Sequence
from math import ceil, exp
from typing import NamedTuple

from msgspec import structs

from patchtoll.analysis import noise
from patchtoll.analysis.estimates import Estimates
from patchtoll.analysis.hypotheses import Hypothesis, Scope, margin_of
from patchtoll.model.comparison import CHANGED, Estimate, GroupRatio, Item, Overall, Verdict
from patchtoll.model.diagnosis import OnSide

_NINETY_PERCENT = 1.645
_WIDEST = 50.0  # keeps the range of absurd figures finite
_NEARLY_SURE = 0.1  # an unclear row that would show this much does not spoil "unchanged"
_WIDE = 0.2  # about twice what steady runs can detect
_NO_CHANGE_WITHIN = 0.2  # a wider range leaves room for a change that an owner would feel
_BLIND = 0.5  # a test that would miss this much has not looked


class Verdicts(NamedTuple):
    verdict: Verdict
    items: tuple[Item, ...]
    groups: tuple[GroupRatio, ...]
    overall: tuple[Overall, ...]
    crowded: OnSide | None  # where plain figures were lower beyond chance, and steady ones not


def decide(estimates: Estimates, false_alarm_rate: float) -> Verdicts:
    judged = dict(estimates.drafts)
    for each in estimates.hypotheses:
        judged[each.subject] = _judged(judged[each.subject], each, false_alarm_rate)
    items, overall, groups = [], [], {}
    for subject, own in judged.items():
        if isinstance(own, Item):
            items.append(own)
        elif isinstance(own, Overall):
            overall.append(own)
        elif isinstance(own, GroupRatio):
            rows = subject.rows
            if subject.scope is Scope.GROUP:
                groups[rows] = own
            elif own.verdict in CHANGED and groups[rows].verdict not in CHANGED:
                groups[rows] = structs.replace(own, reason="against-control")
    crowded = (
        OnSide.AFTER if each.shift < 0 else OnSide.BEFORE
        for each in estimates.plain
        if each.p_value < false_alarm_rate and judged[each.subject].verdict not in CHANGED
    )
    return Verdicts(
        top_verdict(overall, [*items, *groups.values()]),
        tuple(items),
        tuple(groups.values()),
        tuple(overall),
        next(crowded, None),
    )


def _judged(draft: Estimate, tested: Hypothesis, false_alarm_rate: float) -> Estimate:
    shift = tested.shift
    reach = min(tested.error * tested.z(false_alarm_rate), _WIDEST)
    needed = max(reach, noise.SMALLEST_CHANGE)
    if abs(shift) > needed:
        verdict = Verdict.FASTER if shift > 0 else Verdict.SLOWER
    elif abs(shift) + _NINETY_PERCENT * tested.error < margin_of(tested.subject):
        verdict = Verdict.UNCHANGED
    else:
        verdict = Verdict.UNCLEAR
    return structs.replace(
        draft,
        low=exp(shift - reach),
        high=exp(shift + reach),
        verdict=verdict,
        detectable=1 - exp(-needed),
        reason="too-small" if reach < abs(shift) <= needed else None,
    )


def top_verdict(overall: Sequence[Overall], rows: Sequence[Estimate]) -> Verdict:
    """An overall ratio decides if no other opposes it. Otherwise the rows do."""
    of_overall = {each.verdict for each in overall}.intersection(CHANGED)
    if len(of_overall) == 1:
        return of_overall.pop()
    of_rows = {row.verdict for row in rows} - {Verdict.NOT_COMPARABLE}
    if changed := of_rows.intersection(CHANGED) or of_overall:
        return changed.pop() if len(changed) == 1 else Verdict.MIXED
    if not of_rows:
        return Verdict.NOT_COMPARABLE
    held = bool(overall) and all(each.verdict is Verdict.UNCHANGED for each in overall)
    if all(held and _is_nearly_sure(row) for row in rows if row.verdict is Verdict.UNCLEAR):
        return Verdict.UNCHANGED
    return Verdict.UNCLEAR


def group_verdict(items: Sequence[Item], wholes: Sequence[GroupRatio]) -> Verdict:
    """Of one group of tests in all modes. "Unchanged" needs at least half of it to be sure."""
    if ways := {each.verdict for each in (*items, *wholes)}.intersection(CHANGED):
        return ways.pop() if len(ways) == 1 else Verdict.MIXED
    estimates = wholes or items
    if all(each.verdict is Verdict.NOT_COMPARABLE for each in estimates):
        return Verdict.NOT_COMPARABLE
    sure = sum(within(each) is not None for each in estimates)
    return Verdict.UNCHANGED if 2 * sure >= len(estimates) else Verdict.UNCLEAR


def within(estimate: Estimate) -> float | None:
    """The largest change that its range allows, or None if that is too large for "no change"."""
    if estimate.low is None or estimate.high is None:
        return None
    reach = ceil(100 * max(1 - estimate.low, estimate.high - 1)) / 100
    return reach if reach <= _NO_CHANGE_WITHIN else None


def is_blind(estimate: Estimate) -> bool:
    return (estimate.detectable or 1) >= _BLIND


def is_wide(estimate: Estimate) -> bool:
    return (estimate.detectable or 0) > _WIDE


def _is_nearly_sure(row: Estimate) -> bool:
    near_one = exp(-noise.MARGIN) < (row.ratio or 0) < exp(noise.MARGIN)
    return near_one and (row.detectable or 1) < _NEARLY_SURE
