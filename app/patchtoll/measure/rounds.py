"""Runs stages as shuffled rounds, so that heat and bursts of other work fall on all tests alike."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from patchtoll.catalogue.tests import is_index_test
from patchtoll.measure.jobs import Bench, Stage
from patchtoll.measure.tally import Tally
from patchtoll.model.figures import geometric_mean
from patchtoll.model.run import Mode, Result

# On a slow machine one operation can outlast a whole round. Such a job sits out rounds, to stay
# within this many times an even share of the stage.
_MAX_SHARES = 3
_MIN_SAMPLES = 3
# However late a run is, a stage keeps this much of its time: too few samples help nobody.
_MIN_SQUEEZE = 0.5
_MIN_DRIFT_ROUNDS = 6


@dataclass(frozen=True, slots=True)
class Progress:
    fraction: float
    test: str | None  # the one about to run; None while preparing and finishing
    mode: Mode | None
    seconds_left: float
    results: tuple[Result, ...] = ()  # of the tests that have begun, from their samples so far


class Measurement:
    """`on_progress` is called between samples only."""

    def __init__(
        self, stages: Sequence[Stage], bench: Bench, on_progress: Callable[[Progress], None]
    ) -> None:
        self._stages = stages
        self._bench = bench
        self._on_progress = on_progress
        self._started = time.monotonic()
        self._fraction = 0.0
        self._tallies: list[Tally] = []
        self._so_far: dict[Tally, Result | None] = {}

    def run(self, late_s: float = 0) -> list[Result]:
        """Ends within the stages' limits less `late_s`, if the machine can do a round in them."""
        deadline = self._started + sum(stage.limit_s or 0 for stage in self._stages) - late_s
        for position, stage in enumerate(self._stages):
            later = self._stages[position + 1 :]
            limit_s, began = float("inf"), time.monotonic()
            if stage.limit_s:
                wanted_s = stage.limit_s + sum(other.limit_s or 0 for other in later)
                limit_s = stage.limit_s * min(1, max(_MIN_SQUEEZE, (deadline - began) / wanted_s))
            self._run_stage(stage, limit_s, sum(other.expected_s for other in later))
            if not stage.limit_s:
                deadline += time.monotonic() - began
        return [result for tally in self._tallies for result in tally.results(self._bench)]

    def _run_stage(self, stage: Stage, limit_s: float, later_s: float) -> None:
        hung = {
            tally.job.spec.id: tally.error
            for tally in self._tallies
            if tally.error and tally.error.cause == "timed-out" and tally.job.spec.reference
        }
        # Waiting for a core test that hung with one copy would cost the others their minute.
        tallies = [Tally(job, error=hung.get(job.spec.id)) for job in stage.jobs]
        self._tallies += tallies
        for rounds_done in range(stage.rounds + stage.extra_rounds):
            is_extra = rounds_done >= stage.rounds
            wanting = [each for each in tallies if not (is_extra and self._is_settled(each))]
            spent_s = _spent_s(tallies)
            due = _due_in_next_round(wanting, limit_s - spent_s, rounds_done < stage.min_rounds)
            if is_extra and not due:
                break
            for tally in random.sample(due, len(due)):
                # How many extra rounds there will be is unknown, so those count down to the limit.
                left_s = max(0, limit_s - _spent_s(tallies))
                if not is_extra:
                    left_s = _seconds_left(stage, tallies, rounds_done, limit_s)
                self._report(tally, left_s + later_s)
                tally.take_sample(self._bench, stage.sample_s)
                self._so_far[tally] = tally.so_far()

    def _is_settled(self, tally: Tally) -> bool:
        """Asked anew each round, since a lower floor can show that a calm was none."""
        steady = tally.steady(self._bench)
        return steady is None or steady.settled

    def _report(self, tally: Tally, left_s: float) -> None:
        elapsed_s = time.monotonic() - self._started
        self._fraction = max(self._fraction, elapsed_s / (elapsed_s + left_s + 1e-9))
        job, results = tally.job, tuple(filter(None, self._so_far.values()))
        self._on_progress(Progress(self._fraction, job.spec.id, job.mode, left_s, results))


def _spent_s(tallies: Sequence[Tally]) -> float:
    return sum(sum(tally.costs_s) for tally in tallies)


def _due_in_next_round(tallies: Sequence[Tally], left_s: float, is_needed: bool) -> list[Tally]:
    """Every job gets a first sample. A later round must end in time, unless it is needed."""
    live = [tally for tally in tallies if not tally.error]
    if not all(tally.samples for tally in live):
        return live
    spent_s = _spent_s(tallies)
    due = [
        tally
        for tally in live
        if len(tally.samples) < _MIN_SAMPLES
        or left_s == float("inf")
        or sum(tally.costs_s) <= _MAX_SHARES * spent_s / len(live)
    ]
    due.sort(key=lambda tally: tally.costs_s[-1])
    while due and (cost_s := sum(tally.costs_s[-1] for tally in due)) > left_s:
        if due[-1].costs_s[-1] <= _MAX_SHARES * cost_s / len(due):
            return due if is_needed else []
        due.pop()
    return due


def _seconds_left(
    stage: Stage, tallies: Sequence[Tally], rounds_done: int, limit_s: float
) -> float:
    guess_s = stage.expected_s / stage.rounds / len(tallies)

    def to_reach_s(rounds: int) -> float:
        return sum(
            (tally.costs_s[-1] if tally.costs_s else guess_s)
            * max(0, rounds - max(rounds_done, len(tally.samples)))
            for tally in tallies
            if not tally.error
        )

    return max(to_reach_s(1), min(to_reach_s(stage.rounds), limit_s - _spent_s(tallies)))


def drift_of(results: Iterable[Result]) -> float | None:
    """The middle index test's speed in the last third of its rounds over the first third.

    Of the two modes, the one that moved more: heat shows mostly with every CPU busy.
    """
    ratios: dict[Mode, list[float]] = {}
    for result in results:
        if is_index_test(result.key) and len(result.samples) >= _MIN_DRIFT_ROUNDS:
            third = len(result.samples) // 3
            first, last = result.samples[:third], result.samples[-third:]
            ratios.setdefault(result.mode, []).append(geometric_mean(last) / geometric_mean(first))
    drifts = [round(median(of_mode), 4) for of_mode in ratios.values()]
    return max(drifts, key=lambda drift: max(drift, 1 / drift), default=None)
