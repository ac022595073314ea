"""Estimating: all that two sides' figures say, before any false-alarm rate is chosen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log, sqrt
from statistics import stdev

from patchtoll.analysis import noise
from patchtoll.analysis.hypotheses import Hypothesis, Scope, Subject, hypothesis, subjects_of
from patchtoll.analysis.learning import Learned, family_of, learn, repeats_of
from patchtoll.analysis.log_ratios import (
    Floors,
    LogRatio,
    calm_estimate,
    clock_estimate,
    crowding_doubt,
    lowest_floors,
    matched_estimate,
    plain_estimate,
    references_agree,
    shared_kinds,
    with_clock,
)
from patchtoll.analysis.pairing import Pair, PlainFigures
from patchtoll.analysis.readings import Reading
from patchtoll.catalogue.tests import CLOCK
from patchtoll.model.comparison import Side
from patchtoll.model.run import Kind, ResultKey, Run

_Sides = tuple[list[Reading], list[Reading]]
_LEAST_PAIRED_ERROR = 0.01


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimates:
    before: Side
    after: Side
    figures: Mapping[ResultKey, PlainFigures]  # of every row
    best: Mapping[ResultKey, LogRatio]  # of each comparable row, and of each mode's clock
    plain: Mapping[ResultKey, LogRatio]
    hypotheses: Sequence[Hypothesis]
    learned: Learned

    @property
    def p_value(self) -> float:
        """The least false-alarm rate at which anything has changed."""
        return min((each.p_value for each in self.hypotheses), default=1)


def estimate(
    before: Side,
    after: Side,
    pairs: Sequence[Pair],
    history: Sequence[Run],
    states: Mapping[str, str],
) -> Estimates:
    rows = {pair.key: (pair.before, pair.after) for pair in pairs if not pair.obstacle}
    repeats = repeats_of(before, after, history, states) if rows else []
    floors = lowest_floors(_with_this_processor(before, after, repeats))
    learned = learn(repeats, floors, before, after)

    def as_learned(key: ResultKey, found: LogRatio) -> LogRatio:
        return found.scaled(learned.factors.get(family_of(key, found.basis), 1))

    clocks = _clocks(rows)
    plain = {key: as_learned(key, _plain(key, *sides)) for key, sides in rows.items()} | clocks
    shares = subjects_of(tuple(plain))
    changed = {
        key.mode: clock
        for key, clock in clocks.items()
        if hypothesis(row := Subject(Scope.ROW, (key,)), shares[row], clocks).p_value
        < noise.FALSE_ALARM_RATE
    }
    best = dict(clocks)
    for key, sides in rows.items():
        steady = [
            with_clock(key, as_learned(key, each), changed.get(key.mode))
            for each in _steady(key, sides, floors)
        ]
        doubted = plain[key].widened(crowding_doubt(*sides, floors))
        best[key] = min((*steady, doubted), key=lambda each: each.error)
    return Estimates(
        before=before,
        after=after,
        figures={pair.key: pair.figures for pair in pairs},
        best=best,
        plain=plain,
        hypotheses=[hypothesis(subject, share, best) for subject, share in shares.items()],
        learned=learned,
    )


def _with_this_processor(before: Side, after: Side, repeats: list[tuple[Run, Run]]) -> list[Run]:
    """New microcode can move the floor, so history counts only with the microcode of today."""
    alike = (run for pair in repeats for run in pair if run.system.cpu == after.latest.system.cpu)
    return list({run.id: run for run in (*alike, *before.runs, *after.runs)}.values())


def _plain(key: ResultKey, before: list[Reading], after: list[Reading]) -> LogRatio:
    """The lab takes its samples in turn, so that whatever differs between days cancels out."""
    found = plain_estimate(key, before, after)
    if before[0].run.kind is not Kind.LAB or after[0].run.kind is not Kind.LAB:
        return found
    pairs = list(zip(before[0].result.samples, after[0].result.samples, strict=False))
    if len(pairs) < 3:
        return found
    # The mean of the faster half varies about a fifth more than the mean of all.
    error = 1.2 * stdev(log(second / first) for first, second in pairs) / sqrt(len(pairs))
    error *= noise.few_samples_factor(len(pairs))
    return found._replace(measured=error, assumed=_LEAST_PAIRED_ERROR)


def _steady(key: ResultKey, sides: _Sides, floors: Floors) -> list[LogRatio]:
    kinds = shared_kinds(*sides)
    found = (calm_estimate(key, kinds, floors), matched_estimate(key, kinds)) if kinds else ()
    return [each for each in found if each]


def _clocks(rows: Mapping[ResultKey, _Sides]) -> dict[ResultKey, LogRatio]:
    by_mode: dict[ResultKey, _Sides] = defaultdict(lambda: ([], []))
    for key, (before, after) in rows.items():
        if references_agree(before[-1], after[-1]) and after[-1].run.kind is not Kind.LAB:
            by_mode[ResultKey(CLOCK, key.mode)][0].extend(before)
            by_mode[ResultKey(CLOCK, key.mode)][1].extend(after)
    return {key: found for key, sides in by_mode.items() if (found := clock_estimate(key, *sides))}
