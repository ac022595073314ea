"""Learns a computer's noise from the steps between successive runs with nothing changed.

Steps, not a variance about a mean: a change that we cannot detect then spoils one step, which
stands out and is left out, where it would otherwise be learned as noise.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from patchtoll.analysis.changes import same_state
from patchtoll.analysis.circumstances import same_session
from patchtoll.analysis.eligibility import disturbance, rebuilt_runners, setting_of
from patchtoll.analysis.questions import Array, Questions
from patchtoll.analysis.readings import Reading
from patchtoll.model.comparison import Side
from patchtoll.model.order import oldest_first, sequence_of
from patchtoll.model.run import Run

_MOST_RUNS = 30
_LEAST_DAY_SCALE = 0.1  # turns the assumed 3% into about 1%
_STANDS_OUT = 4.0**2  # in variances
_MEDIAN_OF_SQUARES = 0.455  # of a standard normal
_FAMILY_WEIGHT = 4  # in steps


@dataclass(frozen=True, slots=True, kw_only=True)
class Learned:
    """For each question: factors on the assumed variances, and what days add beyond those."""

    run_scale: Array | float = 1.0
    day_scale: Array | float = 1.0
    day_excess: Array | float = 0.0
    repeats: int = 0  # steps within a boot and day
    days: int = 0  # steps between boots or days
    jumps: tuple[tuple[Run, Run], ...] = ()  # steps that look like real changes


@dataclass(frozen=True, slots=True, kw_only=True)
class _Steps:
    """Step x question."""

    squares: Array
    known: Array
    run_variance: Array
    day_variance: Array  # 0 within a session


def repeats_of(
    before: Side, after: Side, history: Sequence[Run], states: Mapping[str, str]
) -> list[tuple[Run, Run]]:
    """Successive undisturbed runs of this computer between which nothing is known to differ."""
    machine = after.latest.machine.id
    if not machine or machine != before.latest.machine.id:
        return []
    judged = {run.id: side for side, of in enumerate((before, after)) for run in of.runs}
    usable = {
        run.id: run
        for run in (*history, *before.runs, *after.runs)
        if run.machine.id == machine and run.started and run.measured_by_us
    }
    in_order = oldest_first(usable.values())
    chains: dict[object, list[Run]] = {}
    for run in [run for run in in_order if not disturbance(run)][-_MOST_RUNS:]:
        kind = states.get(run.id), setting_of(run), run.kind
        chains.setdefault(kind, []).append(run)
    return [
        (first, second)
        for chain in chains.values()
        for first, second in pairwise(chain)
        if {judged.get(first.id), judged.get(second.id)} != {0, 1}
        and not rebuilt_runners(first, second)
        and same_state(first.system, second.system)
    ]


def learn(
    repeats: Sequence[tuple[Reading, Reading]], questions: Questions, before: Side, after: Side
) -> Learned:
    repeats = [(a, b) for a, b in repeats if a.present @ b.present]
    if not repeats:
        return Learned()
    steps = _steps(repeats, questions)
    surprises = _surprises(steps)
    jumps = _jumps(surprises, steps.known)
    kept = ~jumps
    # The difference being judged arose somewhere between the sides: never learn from that step.
    between = [n for n, (a, b) in enumerate(repeats) if _lies_between(a.run, b.run, before, after)]
    if between:
        kept[max(between, key=lambda step: surprises[step].max())] = False
    overnight = np.array([not same_session(a.run, b.run) for a, b in repeats])
    within, across = (steps.known * (kept & which)[:, None] for which in (~overnight, overnight))
    # Runs minutes apart share their spells of noise, so they can only raise the guess.
    run_scale = np.maximum(_scale(steps.squares, steps.run_variance, within, questions), 1)
    expected = steps.day_variance + run_scale * steps.run_variance
    day_scale = _scale(steps.squares, expected, across, questions)
    typical = (expected * across).sum(axis=0) / np.maximum(across.sum(axis=0), 1) / 2
    quieter = np.clip(day_scale, _LEAST_DAY_SCALE, 1)
    return Learned(
        run_scale=run_scale * quieter,
        day_scale=quieter,
        day_excess=np.maximum(day_scale - 1, 0) * typical,
        repeats=int((kept & ~overnight).sum()),
        days=int((kept & overnight).sum()),
        jumps=tuple((a.run, b.run) for (a, b), jump in zip(repeats, jumps, strict=True) if jump),
    )


def find_jumps(repeats: Sequence[tuple[Reading, Reading]], questions: Questions) -> list[bool]:
    """Which steps look like real changes."""
    steps = _steps(repeats, questions)
    return [bool(jump) for jump in _jumps(_surprises(steps), steps.known)]


def _steps(repeats: Sequence[tuple[Reading, Reading]], questions: Questions) -> _Steps:
    shared = np.array([a.present * b.present for a, b in repeats])
    moves = np.array([b.levels - a.levels for a, b in repeats]) * shared
    spreads = np.array([np.maximum(a.run_spreads, b.run_spreads) for a, b in repeats])
    overnight = np.array([not same_session(a.run, b.run) for a, b in repeats])
    days = questions.variance(questions.day_spreads, questions.day_likeness)
    return _Steps(
        squares=(moves @ questions.weights.T) ** 2,
        known=np.asarray((1 - shared) @ np.abs(questions.weights.T) == 0, dtype=float),
        run_variance=np.maximum(2 * questions.variance(spreads, questions.run_likeness), 1e-6),
        day_variance=2 * days * np.where(overnight, 1, _LEAST_DAY_SCALE)[:, None],
    )


def _surprises(steps: _Steps) -> Array:
    return steps.known * steps.squares / (steps.run_variance + steps.day_variance)


def _jumps(surprises: Array, known: Array) -> NDArray[np.bool_]:
    """Large steps are changes while they are rare. Where they are common, they are the noise."""
    usual = 1.0
    if len(surprises) > 2 and known.any():
        usual = max(float(np.median(surprises[known > 0])) / _MEDIAN_OF_SQUARES, _LEAST_DAY_SCALE)
    # One row alone jumps now and then. A change shows in at least two questions.
    second_largest = np.sort(surprises, axis=1)[:, -min(2, surprises.shape[1])]
    large = second_largest > _STANDS_OUT * usual
    # One odd run makes two large steps in a row, and that is noise.
    beside = np.concatenate(([False], large, [False]))
    lone = large & ~beside[:-2] & ~beside[2:]
    return np.asarray(lone & (large.sum() <= max(1, len(large) // 5)), dtype=bool)


def _lies_between(first: Run, second: Run, before: Side, after: Side) -> bool:
    ends = [sequence_of(run) for run in (*before.runs, *after.runs) if run.started]
    inside = any({first.id, second.id} <= {run.id for run in side.runs} for side in (before, after))
    if inside or not (ends and first.started and second.started):
        return False
    return min(ends) <= sequence_of(first) and sequence_of(second) <= max(ends)


def _scale(squares: Array, expected: Array, used: Array, questions: Questions) -> Array:
    """Seen over expected variance, drawn towards the question's family, and that towards 1."""
    counts = used.sum(axis=0)
    totals = (used * squares / expected).sum(axis=0)
    of_family = np.ones(len(counts))
    for family in questions.families:
        if steps := counts[family].mean():
            guess = 1 / (1 + steps**2.5 / 2.5)  # 70% after one step, 7% after four
            seen = totals[family].sum() / counts[family].sum()
            of_family[family] = max(seen, guess + (1 - guess) * seen)
    scale: Array = (totals + _FAMILY_WEIGHT * of_family) / (counts + _FAMILY_WEIGHT)
    return scale
