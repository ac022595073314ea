"""One run's results as arrays: their levels, and how far each may be from a repeat's."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from patchtoll.analysis import priors
from patchtoll.analysis.questions import Array, Questions
from patchtoll.model.figures import figure_of
from patchtoll.model.run import Better, Result, Run

_PEER_WEIGHT = 8  # in samples: a few samples say little of their own spread
_GUESS_WEIGHT = 2
_FEW_SAMPLES = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """Each array has a place for every row, which is 0 where the run lacks that row."""

    run: Run
    present: Array
    levels: Array  # log of speed
    run_spreads: Array
    day_spreads: Array


def read(run: Run, results: Sequence[Result | None], questions: Questions) -> Reading:
    levels = [0.0] * len(results)
    day_spreads = np.zeros(len(results))
    by_count: dict[int, list[int]] = {}
    samples: list[tuple[float, ...]] = []
    for row, result in enumerate(results):
        samples.append(result.samples if result else ())
        if result and (figure := figure_of(result)):
            levels[row] = -log(figure) if result.better is Better.LOWER else log(figure)
            if result.samples:
                by_count.setdefault(len(result.samples), []).append(row)
            else:
                day_spreads[row] = priors.spread_without_samples(questions.keys[row], run)
    counts, variances = np.zeros(len(results)), np.zeros(len(results))
    for count, rows in by_count.items():
        counts[rows] = count
        variances[rows] = _sample_variances(np.log(np.array([samples[row] for row in rows])))
    return Reading(
        run=run,
        present=np.array([result is not None for result in results], dtype=float),
        levels=np.array(levels),
        run_spreads=_run_spreads(counts, variances, questions),
        day_spreads=np.where(counts, questions.day_spreads, day_spreads),
    )


def _sample_variances(logs: Array) -> Array:
    """With the outer tenth at each end drawn in, as a stray sample hardly moves the figure."""
    count = logs.shape[1]
    logs.sort(axis=1)
    if stray := count // 10:
        logs[:, :stray] = logs[:, stray, None]
        logs[:, -stray:] = logs[:, -stray - 1, None]
    logs -= logs.sum(axis=1, keepdims=True) / count
    variances: Array = (logs * logs).sum(axis=1) / max(count - 1, 1)
    return variances


def _run_spreads(counts: Array, variances: Array, questions: Questions) -> Array:
    freedom = np.maximum(counts - 1, 0)
    of_peers = questions.peers @ (variances * freedom) / np.maximum(questions.peers @ freedom, 1e-9)
    guess_weight = _GUESS_WEIGHT * (counts < _FEW_SAMPLES)
    steadied = (
        freedom * variances + _PEER_WEIGHT * of_peers + guess_weight * questions.day_spreads**2
    ) / (freedom + _PEER_WEIGHT + guess_weight)
    unaveraged = priors.LASTING_SHARE**2 + 1.5 / np.maximum(counts, 1)
    return np.where(counts, np.sqrt(priors.LEAST_RUN_SPREAD**2 + steadied * unaveraged), 0)


def read_like(run: Run, examples: Sequence[Result], questions: Questions) -> Reading:
    """Reads the run's results that did the same work as the examples."""
    found = {result.key: result for result in run.results if result.ok}
    results = [found.get(key) for key in questions.keys]
    alike = [
        result if result and _work(result) == _work(example) else None
        for result, example in zip(results, examples, strict=True)
    ]
    return read(run, alike, questions)


def _work(result: Result) -> tuple[object, ...]:
    return result.workload, result.copies, result.unit
