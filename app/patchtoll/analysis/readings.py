"""One run's results as arrays: their levels, and how far each may be from a repeat's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import log

import numpy as np

from patchtoll.analysis import priors
from patchtoll.analysis.questions import Array, Questions
from patchtoll.model.figures import kept_count
from patchtoll.model.run import Better, Kind, Result, Run, Status

_PEER_WEIGHT = 8  # in samples: a few samples say little of their own spread
_SAMPLING_FACTOR = 1.5  # the variance of the faster half's mean over that of the plain mean


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """Each array has a place for every row, which is 0 where the run lacks that row."""

    run: Run
    present: Array
    levels: Array  # log of speed
    run_spreads: Array
    day_spreads: Array


def read(run: Run, results: Sequence[Result | None], questions: Questions) -> Reading:
    present, levels, counts, variances, day_spreads = np.zeros((5, len(results)))
    blocks: dict[tuple[int, bool], dict[int, tuple[float, ...]]] = {}
    for row, result in enumerate(results):
        if result and result.samples:
            block = len(result.samples), result.better is Better.LOWER
            blocks.setdefault(block, {})[row] = result.samples
        elif result and result.value:
            present[row] = 1
            levels[row] = log(result.value) * (-1 if result.better is Better.LOWER else 1)
            day_spreads[row] = priors.spread_without_samples(questions.keys[row], run)
    for (count, lower), samples in blocks.items():
        rows = np.array(list(samples))
        logs = np.log(np.fromiter(chain.from_iterable(samples.values()), float)).reshape(-1, count)
        speeds = np.sort(-logs if lower else logs, axis=1)
        # `summarize`, for many rows at once: a fleet reads thousands of runs.
        levels[rows] = speeds[:, -kept_count(count) :].sum(axis=1) / kept_count(count)
        present[rows], counts[rows], variances[rows] = 1, count, _variances(speeds)
    return Reading(
        run=run,
        present=present,
        levels=levels,
        run_spreads=_run_spreads(run, counts, variances, questions),
        day_spreads=day_spreads + (counts > 0) * questions.day_spreads,
    )


def read_like(run: Run, examples: Sequence[Result], questions: Questions) -> Reading:
    """Reads the run's results that did the same work as the examples."""
    found = {_work(result): result for result in run.results if result.status is Status.OK}
    return read(run, [found.get(_work(example)) for example in examples], questions)


def _work(result: Result) -> tuple[object, ...]:
    params = frozenset(result.params.items()) if result.params else None
    return result.test, result.mode, params, result.metric, result.workload, result.copies


def _variances(ordered: Array) -> Array:
    """With the outer tenth at each end drawn in, as a stray sample hardly moves the figure."""
    count = ordered.shape[1]
    if stray := count // 10:
        ordered[:, :stray] = ordered[:, stray, None]
        ordered[:, -stray:] = ordered[:, -stray - 1, None]
    ordered -= ordered.sum(axis=1, keepdims=True) / count
    variances: Array = (ordered * ordered).sum(axis=1) / max(count - 1, 1)
    return variances


def _run_spreads(run: Run, counts: Array, variances: Array, questions: Questions) -> Array:
    sampled, divisors = counts > 0, np.maximum(counts, 1)
    freedom = divisors - 1
    squares = freedom * variances
    of_peers = questions.peers @ squares / np.maximum(questions.peers @ freedom, 1e-9)
    steadied = (squares + _PEER_WEIGHT * of_peers) / (freedom + _PEER_WEIGHT)
    most = np.maximum(priors.MOST_LASTING_SPREAD, 2 * questions.day_spreads)
    lasting = np.minimum(steadied * priors.LASTING_SHARE**2, most**2)
    seen = lasting + steadied * _SAMPLING_FACTOR / divisors
    least = priors.QUICK_RUN_SPREAD if run.kind is Kind.QUICK else priors.LEAST_RUN_SPREAD
    few = (counts < priors.FEW_SAMPLES) * questions.brief * priors.FEW_SAMPLES_SPREAD / divisors
    spreads: Array = sampled * np.sqrt(seen + np.maximum(least, few) ** 2)
    return spreads
