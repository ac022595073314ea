"""From log ratios and their errors to ranges and verdicts."""

from collections.abc import Sequence
from itertools import islice
from math import exp, log

from msgspec import Struct
from msgspec.structs import asdict, replace

from patchtoll.analysis.pairing import Pair
from patchtoll.analysis.priors import is_file_test
from patchtoll.analysis.questions import Array, Ask, Question, Questions
from patchtoll.catalogue.tests import index_value
from patchtoll.model.comparison import CHANGED, Item, Overall, Verdict

SMALLEST_CHANGE = -log(0.97)  # less is not worth a verdict, however sure
_MARGIN, _FILE_MARGIN = log(1.05), log(1.10)  # what "unchanged" allows
_NINETY_PERCENT = 1.645
_WIDEST = 50.0  # keeps the range of absurd figures finite


class Judgement(Struct, frozen=True):
    low: float
    high: float
    verdict: Verdict
    detectable: float
    reason: str | None


def judge(shift: float, error: float, deviations: float, margin: float = _MARGIN) -> Judgement:
    size, reach = abs(shift), error * deviations
    # Not min() and max(), whose cost shows over a fleet's rows.
    reach = reach if reach < _WIDEST else _WIDEST
    needed = reach if reach > SMALLEST_CHANGE else SMALLEST_CHANGE
    reason = "too-small" if reach < size <= needed else None
    if size > needed:
        verdict = _direction(shift)
    elif size + _NINETY_PERCENT * error < margin:
        verdict = Verdict.UNCHANGED
    else:
        verdict = Verdict.UNCLEAR
    return Judgement(exp(shift - reach), exp(shift + reach), verdict, 1 - exp(-needed), reason)


def judged_item(pair: Pair, error: float, deviations: float) -> Item:
    margin = _FILE_MARGIN if is_file_test(pair.key.test) else _MARGIN
    judgement = judge(log(pair.ratio or 1), error, deviations, margin)
    return Item(
        key=pair.key,
        unit=pair.example.unit,
        better=pair.example.better,
        before=pair.before,
        after=pair.after,
        ratio=pair.ratio,
        low=judgement.low,
        high=judgement.high,
        verdict=judgement.verdict,
        detectable=judgement.detectable,
        reason=judgement.reason,
    )


def unjudged_item(pair: Pair) -> Item:
    return Item(
        key=pair.key,
        unit=pair.example.unit,
        better=pair.example.better,
        before=pair.before,
        after=pair.after,
        ratio=pair.ratio,
        verdict=Verdict.NOT_COMPARABLE,
        reason=pair.obstacle,
    )


def answer(
    pairs: Sequence[Pair], questions: Questions, errors: Array, false_alarm_rate: float
) -> tuple[list[Item], list[Overall]]:
    shifts: list[float] = (questions.weights @ [log(pair.ratio or 1) for pair in pairs]).tolist()
    needed: list[float] = questions.deviations_needed(false_alarm_rate).tolist()
    spreads: list[float] = errors.tolist()
    items = [judged_item(pair, spreads[row], needed[row]) for row, pair in enumerate(pairs)]
    alone = [item.verdict for item in items]
    overall = []
    asked = zip(questions.each, shifts, spreads, needed, strict=True)
    for question, shift, error, deviations in islice(asked, len(pairs), None):  # past the rows
        if question.ask is Ask.OVERALL:
            members = [pairs[row] for row in question.rows]
            overall.append(_overall(members, shift, judge(shift, error, deviations)))
        elif abs(shift) > max(error * deviations, SMALLEST_CHANGE):
            # A control that itself moved the other way is no control.
            if any(alone[row] is _direction(-shift) for row in question.control):
                continue
            reason = "against-control" if question.control else "with-group"
            for row in _moved_together(question, shift, shifts, spreads):
                if items[row].verdict not in CHANGED:
                    items[row] = replace(items[row], verdict=_direction(shift), reason=reason)
    return items, overall


def _moved_together(
    question: Question, shift: float, shifts: Sequence[float], errors: Sequence[float]
) -> list[int]:
    """The rows that carry a joint finding: none if it is one row's doing, or the control's."""
    sign = 1 if shift > 0 else -1
    own = sign * sum(shifts[row] for row in question.rows) / len(question.rows)
    if own < abs(shift) / 3:
        return []
    least = max(SMALLEST_CHANGE, own / 2)
    # Against a control most of a row's own error cancels, so less of it must be cleared.
    cleared = 0.5 if question.control else 1.5
    rows = [row for row in question.rows if sign * shifts[row] > max(least, cleared * errors[row])]
    return rows if len(rows) >= max(2, len(question.rows) / 2) else []


def _overall(members: Sequence[Pair], shift: float, judgement: Judgement) -> Overall:
    return Overall(
        mode=members[0].key.mode,
        tests=tuple(pair.key.test for pair in members),
        before=index_value({pair.key: pair.before for pair in members if pair.before}),
        after=index_value({pair.key: pair.after for pair in members if pair.after}),
        ratio=exp(shift),
        **asdict(judgement),
    )


def _direction(shift: float) -> Verdict:
    return Verdict.FASTER if shift > 0 else Verdict.SLOWER


def top_verdict(overall: Sequence[Overall], items: Sequence[Item]) -> Verdict:
    """An overall ratio decides if no other opposes it. Otherwise the items do."""
    of_overall = {each.verdict for each in overall}.intersection(CHANGED)
    if len(of_overall) == 1:
        return of_overall.pop()
    of_items = {item.verdict for item in items} - {Verdict.NOT_COMPARABLE}
    if changed := of_items.intersection(CHANGED) or of_overall:
        return changed.pop() if len(changed) == 1 else Verdict.MIXED
    if not of_items:
        return Verdict.NOT_COMPARABLE
    held = bool(overall) and all(each.verdict is Verdict.UNCHANGED for each in overall)
    unclear = (item for item in items if item.verdict is Verdict.UNCLEAR)
    if all(held and (item.detectable or 1) < 0.1 for item in unclear):
        return Verdict.UNCHANGED
    return Verdict.UNCLEAR
