"""Deciding: from log ratios and their errors to ranges and verdicts, at one false-alarm rate."""

from collections.abc import Mapping, Sequence
from math import exp
from statistics import fmean
from typing import Any, NamedTuple

from patchtoll.analysis import noise
from patchtoll.analysis.estimates import Estimates
from patchtoll.analysis.hypotheses import Hypothesis, Scope, hypothesis
from patchtoll.analysis.readings import sign_of
from patchtoll.catalogue.tests import TESTS, group_of, index_value, is_file_test
from patchtoll.model.comparison import CHANGED, Basis, Estimate, GroupRatio, Item, Overall, Verdict
from patchtoll.model.diagnosis import OnSide
from patchtoll.model.run import ResultKey

_NINETY_PERCENT = 1.645
_WIDEST = 50.0  # keeps the range of absurd figures finite
_NEARLY_SURE = 0.1  # an unclear row that would show this much does not spoil "unchanged"


class Decision(NamedTuple):
    verdict: Verdict
    items: tuple[Item, ...]
    groups: tuple[GroupRatio, ...]
    overall: tuple[Overall, ...]
    crowded: OnSide | None  # where plain figures were lower beyond chance, and steady ones not


def decide(estimates: Estimates, false_alarm_rate: float) -> Decision:
    fields = {
        each.subject: _fields(each, estimates, false_alarm_rate) for each in estimates.hypotheses
    }
    rows = {subject.rows[0]: own for subject, own in fields.items() if subject.scope is Scope.ROW}
    items = {
        key: _item(key, estimates, rows[key]) if key in rows else _unjudged(key, estimates)
        for key in {**estimates.figures, **rows}
    }
    overall, groups = [], {}
    for (scope, keys, control), own in fields.items():
        if scope is Scope.ROW:
            continue
        own = own | {"mode": keys[0].mode, "tests": tuple(dict.fromkeys(key.test for key in keys))}
        if scope is Scope.OVERALL:
            before = index_value({key: items[key].before or 1 for key in keys})
            after = index_value({key: items[key].after or 1 for key in keys})
            overall.append(Overall(**own, before=before, after=after))
        elif scope is Scope.GROUP:
            groups[keys] = GroupRatio(**own, group=group_of(keys[0].test))
        elif control and own["verdict"] in CHANGED and groups[keys].verdict not in CHANGED:
            own["reason"] = "against-control"
            groups[keys] = GroupRatio(**own, group=groups[keys].group)
    return Decision(
        top_verdict(overall, [*items.values(), *groups.values()]),
        tuple(items.values()),
        tuple(groups.values()),
        tuple(overall),
        _crowded_side(estimates, fields, false_alarm_rate),
    )


def _fields(tested: Hypothesis, estimates: Estimates, false_alarm_rate: float) -> dict[str, Any]:
    """Those of an Estimate."""
    keys, shift = tested.subject.rows, tested.shift
    reach = min(tested.error * tested.z(false_alarm_rate), _WIDEST)
    needed = max(reach, noise.SMALLEST_CHANGE)
    margin = noise.FILE_MARGIN if all(is_file_test(key.test) for key in keys) else noise.MARGIN
    bases = [estimates.best[key].basis for key in keys]
    if abs(shift) > needed:
        verdict = Verdict.FASTER if shift > 0 else Verdict.SLOWER
    elif abs(shift) + _NINETY_PERCENT * tested.error < margin:
        verdict = Verdict.UNCHANGED
    else:
        verdict = Verdict.UNCLEAR
    return {
        "ratio": exp(shift),
        "low": exp(shift - reach),
        "high": exp(shift + reach),
        "verdict": verdict,
        "detectable": 1 - exp(-needed),
        "reason": "too-small" if reach < abs(shift) <= needed else None,
        "basis": max(bases, key=bases.count),
        "plain_ratio": exp(fmean([estimates.plain[key].shift for key in keys])),
    }


def _item(key: ResultKey, estimates: Estimates, own: dict[str, Any]) -> Item:
    """The clock has no pair of results."""
    pair, best = estimates.figures.get(key), estimates.best[key]
    metric = pair or TESTS[key.test].metrics[0]
    sign = sign_of(metric.better)
    before, after = exp(sign * best.before), exp(sign * best.after)
    if pair and best.basis is Basis.PLAIN:  # as they were stored, to the last digit
        before, after = pair.before or before, pair.after or after
        own = own | {"ratio": pair.ratio, "plain_ratio": pair.ratio}
    return Item(key=key, unit=metric.unit, better=metric.better, before=before, after=after, **own)


def _unjudged(key: ResultKey, estimates: Estimates) -> Item:
    pair = estimates.figures[key]
    return Item(
        key=key,
        unit=pair.unit,
        better=pair.better,
        before=pair.before,
        after=pair.after,
        ratio=pair.ratio,
        plain_ratio=pair.ratio,
        verdict=Verdict.NOT_COMPARABLE,
        reason=pair.obstacle,
    )


def _crowded_side(
    estimates: Estimates, fields: Mapping[Any, dict[str, Any]], false_alarm_rate: float
) -> OnSide | None:
    for each in estimates.hypotheses:
        own = fields[each.subject]
        if each.subject.scope in (Scope.OVERALL, Scope.GROUP) and own["verdict"] not in CHANGED:
            plain = hypothesis(each.subject, each.share, estimates.plain)
            if plain.p_value < false_alarm_rate:
                return OnSide.AFTER if plain.shift < 0 else OnSide.BEFORE
    return None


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


def _is_nearly_sure(row: Estimate) -> bool:
    near_one = exp(-noise.MARGIN) < (row.ratio or 0) < exp(noise.MARGIN)
    return near_one and (row.detectable or 1) < _NEARLY_SURE
