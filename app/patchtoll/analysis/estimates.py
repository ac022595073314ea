"""Estimating: all that two sides' figures say, before any false-alarm rate is chosen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import exp, log, sqrt
from statistics import stdev
from typing import Any, NamedTuple

from msgspec import structs

from patchtoll.analysis import noise
from patchtoll.analysis.hypotheses import (
    Hypothesis,
    Scope,
    Subject,
    hypothesis,
    subject_of_row,
    subjects_of,
)
from patchtoll.analysis.learning import Learned, family_of
from patchtoll.analysis.log_ratios import (
    LogRatio,
    calm_estimate,
    clock_estimate,
    crowding_doubt,
    matched_estimate,
    mean_shift,
    plain_estimate,
    references_agree,
    with_clock,
)
from patchtoll.analysis.pairing import Pair
from patchtoll.analysis.pools import Pool, pool
from patchtoll.analysis.readings import Reading, sign_of
from patchtoll.catalogue.tests import CLOCK, TESTS, group_of, index_value
from patchtoll.model.comparison import Basis, Estimate, GroupRatio, Item, Overall, Verdict
from patchtoll.model.run import Kind, Mode, ResultKey

_Sides = tuple[Pool, Pool]
_Rows = Mapping[ResultKey, LogRatio]
_LEAST_PAIRED_ERROR = 0.01


class Estimates(NamedTuple):
    drafts: Mapping[Subject, Estimate]  # of every row, score and group, with no range or verdict
    hypotheses: Sequence[Hypothesis]  # of those that get one
    plain: Sequence[Hypothesis]  # of the scores and groups, on plain figures alone

    @property
    def p_value(self) -> float:
        """The least false-alarm rate at which anything has changed."""
        return min((each.p_value for each in self.hypotheses), default=1)


def estimate(pairs: Sequence[Pair], learned: Learned) -> Estimates:
    rows = {
        pair.key: (pool(pair.before, learned.floors), pool(pair.after, learned.floors))
        for pair in pairs
        if not pair.obstacle
    }
    sliced = {key: sides for key, sides in rows.items() if references_agree(*sides)}

    def as_learned(key: ResultKey, found: LogRatio) -> LogRatio:
        if not learned.factors:
            return found
        return found.scaled(learned.factors.get(family_of(key, found.basis), 1))

    clocks = _clocks(sliced)
    plain = {key: as_learned(key, _plain(key, *sides)) for key, sides in rows.items()} | clocks
    shares = subjects_of(tuple(plain))
    changed = {
        key.mode: clock
        for key, clock in clocks.items()
        if hypothesis(row := subject_of_row(key), shares[row], clocks).p_value
        < noise.FALSE_ALARM_RATE
    }
    best = clocks | {key: plain[key].widened(crowding_doubt(*sides)) for key, sides in rows.items()}
    for key, sides in sliced.items():
        steady = [
            with_clock(key, as_learned(key, each), changed.get(key.mode))
            for each in (calm_estimate(key, *sides), matched_estimate(key, *sides))
            if each
        ]
        best[key] = min((*steady, best[key]), key=lambda each: each.error)
    hypotheses = [hypothesis(subject, share, best) for subject, share in shares.items()]
    wholes = [each for each in shares if each.scope in (Scope.OVERALL, Scope.GROUP)]
    return Estimates(
        _drafts(pairs, hypotheses, best, plain),
        hypotheses,
        [hypothesis(subject, shares[subject], plain) for subject in wholes],
    )


def _drafts(
    pairs: Sequence[Pair], hypotheses: Sequence[Hypothesis], best: _Rows, plain: _Rows
) -> dict[Subject, Estimate]:
    items = {pair.key: pair.plain for pair in pairs}
    for key, found in best.items():
        if key not in items or found.basis is not Basis.PLAIN:  # the rest keep their last digit
            items[key] = _item(key, items.get(key), found, plain[key])
    drafts: dict[Subject, Estimate] = {subject_of_row(key): item for key, item in items.items()}
    for each in hypotheses:
        if each.subject.scope is not Scope.ROW:
            plain_shift = mean_shift([plain[key] for key in each.subject.rows])
            drafts[each.subject] = draft_of_whole(each, plain_shift, items)
    return drafts


def draft_of_whole(
    tested: Hypothesis, plain_shift: float, items: Mapping[ResultKey, Item]
) -> Overall | GroupRatio:
    """A score's or a group's, from those of its rows."""
    keys = tested.subject.rows
    bases = [items[key].basis for key in keys]
    own: dict[str, Any] = {
        "ratio": exp(tested.shift),
        "verdict": Verdict.NOT_COMPARABLE,
        "basis": max(dict.fromkeys(bases), key=bases.count),
        "plain_ratio": exp(plain_shift),
        "mode": keys[0].mode,
        "tests": tuple(dict.fromkeys(key.test for key in keys)),
    }
    if tested.subject.scope is not Scope.OVERALL:
        return GroupRatio(**own, group=group_of(keys[0].test))
    before = index_value({key: items[key].before or 1 for key in keys})
    after = index_value({key: items[key].after or 1 for key in keys})
    return Overall(**own, before=before, after=after)


def _item(key: ResultKey, stored: Item | None, best: LogRatio, plain: LogRatio) -> Item:
    """The clock has no stored figures."""
    metric = stored or TESTS[key.test].metrics[0]
    sign = sign_of(metric.better)
    return Item(
        key=key,
        unit=metric.unit,
        better=metric.better,
        before=exp(sign * best.before),
        after=exp(sign * best.after),
        ratio=exp(best.shift),
        plain_ratio=exp(plain.shift),
        basis=best.basis,
        verdict=Verdict.NOT_COMPARABLE,
    )


def _plain(key: ResultKey, before: Pool, after: Pool) -> LogRatio:
    """The lab takes its samples in turn, so that whatever differs between days cancels out."""
    found = plain_estimate(key, before, after)
    old, new = before.readings[0], after.readings[0]
    if old.run.kind is not Kind.LAB or new.run.kind is not Kind.LAB:
        return found
    pairs = list(zip(old.result.samples, new.result.samples, strict=False))
    if len(pairs) < 3:
        return found
    # The mean of the faster half varies about a fifth more than the mean of all.
    error = 1.2 * stdev(log(second / first) for first, second in pairs) / sqrt(len(pairs))
    error *= noise.few_samples_factor(len(pairs))
    return structs.replace(found, measured=error, assumed=_LEAST_PAIRED_ERROR)


def _clocks(rows: Mapping[ResultKey, _Sides]) -> dict[ResultKey, LogRatio]:
    by_mode: dict[Mode, tuple[list[Reading], list[Reading]]] = defaultdict(lambda: ([], []))
    for key, (before, after) in rows.items():
        if after.readings[-1].run.kind is not Kind.LAB:
            by_mode[key.mode][0].extend(before.readings)
            by_mode[key.mode][1].extend(after.readings)
    clocks = {ResultKey(CLOCK, mode): sides for mode, sides in by_mode.items()}
    return {key: found for key, sides in clocks.items() if (found := clock_estimate(key, *sides))}
