"""How far the answer to each question may be off, given both sides' runs and the history."""

from collections.abc import Mapping, Sequence

import numpy as np

from patchtoll.analysis import priors
from patchtoll.analysis.circumstances import sessions
from patchtoll.analysis.eligibility import rebuilt_runners
from patchtoll.analysis.learning import Learned, learn, repeats_of
from patchtoll.analysis.pairing import Found, Pair
from patchtoll.analysis.questions import Array, Questions
from patchtoll.analysis.readings import Reading, read, read_like
from patchtoll.catalogue.tests import baseline_of
from patchtoll.model.comparison import Side
from patchtoll.model.run import Result, Run

_CORE_RUNNER = "core"
_CALM_SPREAD = 0.02
_KEPT_DOUBT = 0.75  # of the variance beyond that


def standard_errors(
    before: Side,
    after: Side,
    pairs: Sequence[Pair],
    questions: Questions,
    history: Sequence[Run],
    states: Mapping[str, str],
) -> tuple[Array, Learned]:
    sides = _read_sides(before, after, pairs, questions)
    repeats = repeats_of(before, after, history, states)
    readings = {reading.run.id: reading for side in sides for reading in side}
    if unread := {run.id: run for repeat in repeats for run in repeat if run.id not in readings}:
        others = read_like(list(unread.values()), [pair.example for pair in pairs], questions)
        readings.update(zip(unread, others, strict=True))
    learned = learn(
        [(readings[a.id], readings[b.id]) for a, b in repeats], questions, before, after
    )
    variance = _rebuild_variance(before, after, questions)
    # A spell of noise that one side met in part, the other may have met from start to end.
    run_spreads = np.maximum(*map(_typical_run_spreads, sides))
    for side in sides:
        variance += _side_variance(side, run_spreads, questions, learned)
    return np.sqrt(variance), learned


def _read_sides(
    before: Side, after: Side, pairs: Sequence[Pair], questions: Questions
) -> tuple[list[Reading], list[Reading]]:
    results = [
        *_by_run(before, [pair.before_results for pair in pairs]),
        *_by_run(after, [pair.after_results for pair in pairs]),
    ]
    readings = read((*before.runs, *after.runs), results, questions)
    return readings[: len(before.runs)], readings[len(before.runs) :]


def _by_run(side: Side, rows: Sequence[Found]) -> list[list[Result | None]]:
    results: list[list[Result | None]] = [[None] * len(rows) for _run in side.runs]
    for row, found in enumerate(rows):
        for place, result in found:
            results[place][row] = result
    return results


def _typical_run_spreads(readings: Sequence[Reading]) -> Array:
    if len(readings) == 1:
        return readings[0].run_spreads
    squares = np.array([reading.run_spreads for reading in readings]) ** 2
    counts = np.array([reading.present for reading in readings])
    typical: Array = np.sqrt(squares.sum(axis=0) / counts.sum(axis=0))
    return typical


def _side_variance(
    readings: Sequence[Reading], run_spreads: Array, questions: Questions, learned: Learned
) -> Array:
    """Every run shrinks the run part. Only another boot or day shrinks the day part."""
    days = sessions([reading.run for reading in readings])
    if len(readings) == 1:  # the same sums, without the cost of summing
        run_part = questions.variance(run_spreads, questions.run_likeness)
        day_part = questions.variance(readings[0].day_spreads, questions.day_likeness)
    else:
        shares = np.array([reading.present for reading in readings])
        shares /= shares.sum(axis=0)
        day_spreads = shares * [reading.day_spreads for reading in readings]
        by_day = np.array([day_spreads[places].sum(axis=0) for places in days])
        run_part = questions.variance(shares * run_spreads, questions.run_likeness).sum(axis=0)
        day_part = questions.variance(by_day, questions.day_likeness).sum(axis=0)
    concentration = sum(len(places) ** 2 for places in days) / len(readings) ** 2
    # However calm the history, runs whose own samples scatter widely stay in doubt.
    doubt = _KEPT_DOUBT * (run_part - _CALM_SPREAD**2 / len(readings))
    variance: Array = (
        np.maximum(learned.run_scale * run_part, doubt)
        + learned.day_scale * day_part
        + learned.day_excess * concentration
    )
    return variance


def _rebuild_variance(before: Side, after: Side, questions: Questions) -> Array:
    """What another build of a runner may add. No repeat shrinks it."""
    rebuilt = rebuilt_between(before, after)
    if not rebuilt:
        return np.zeros(len(questions.each))
    core, suites = _CORE_RUNNER in rebuilt, bool(rebuilt - {_CORE_RUNNER})
    affected = np.array([core if baseline_of(key) else suites for key in questions.keys])
    return 2 * questions.variance(affected * priors.REBUILT_RUNNER_SPREAD, questions.day_likeness)


def rebuilt_between(before: Side, after: Side) -> set[str]:
    return {name for a in before.runs for b in after.runs for name in rebuilt_runners(a, b)}
