"""One run's results as arrays: their levels, and how far each may be from a repeat's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, starmap
from math import log
from struct import Struct
from typing import NamedTuple

import numpy as np

from patchtoll.analysis import priors
from patchtoll.analysis.questions import Array, Questions
from patchtoll.model.figures import kept_count
from patchtoll.model.run import Better, Kind, Result, Run

_PEER_WEIGHT = 8  # in samples: a few samples say little of their own spread
_SAMPLING_FACTOR = 1.5  # the variance of the faster half's mean over that of the plain mean


class Reading(NamedTuple):
    """Each array has a place for every row, which is 0 where the run lacks that row."""

    run: Run
    present: Array
    levels: Array  # log of speed
    run_spreads: Array
    day_spreads: Array


def read(
    runs: Sequence[Run], results: Sequence[Sequence[Result | None]], questions: Questions
) -> list[Reading]:
    """`results` is run x row. Reading runs together costs much less than one by one."""
    width = len(questions.keys)
    cells = np.zeros((5, len(runs) * width))
    present, levels, counts, variances, day_spreads = cells
    blocks: dict[tuple[int, Better], dict[int, tuple[float, ...]]] = defaultdict(dict)
    for cell, result in enumerate(chain.from_iterable(results)):
        if result and result.samples:
            blocks[len(result.samples), result.better][cell] = result.samples
        elif result and result.value:
            place, row = divmod(cell, width)
            present[cell] = 1
            levels[cell] = log(result.value) * (-1 if result.better is Better.LOWER else 1)
            day_spreads[cell] = priors.spread_without_samples(questions.keys[row], runs[place])
    for (count, better), samples in blocks.items():
        block, speeds = np.array(list(samples)), _ordered_speeds(samples.values(), count, better)
        # `summarize`, for many rows at once: a fleet reads thousands of runs.
        levels[block] = speeds[:, -kept_count(count) :].sum(axis=1) / kept_count(count)
        present[block], counts[block], variances[block] = 1, count, _variances(speeds)
    present, levels, counts, variances, day_spreads = cells.reshape(5, len(runs), width)
    run_spreads = _run_spreads(runs, counts, variances, questions)
    day_spreads += (counts > 0) * questions.day_spreads
    return list(map(Reading, runs, present, levels, run_spreads, day_spreads))


def read_like(
    runs: Sequence[Run], examples: Sequence[Result], questions: Questions
) -> list[Reading]:
    """Reads the runs' results that did the same work as the examples."""
    wanted, results = list(map(_work, examples)), []
    for run in runs:
        found = {_work(result): result for result in run.results if result.ok}
        results.append(list(map(found.get, wanted)))
    return read(runs, results, questions)


def _work(result: Result) -> tuple[object, ...]:
    params = frozenset(result.params.items()) if result.params else None
    return result.test, result.mode, params, result.metric, result.workload, result.copies


def _ordered_speeds(samples: Iterable[tuple[float, ...]], count: int, better: Better) -> Array:
    """A line of logs for each result, slowest first. struct packs faster than numpy converts."""
    packed = b"".join(starmap(Struct(f"{count}d").pack, samples))
    logs = np.log(np.frombuffer(packed)).reshape(-1, count)
    return np.sort(-logs if better is Better.LOWER else logs, axis=1)


def _variances(ordered: Array) -> Array:
    """With the outer tenth at each end drawn in, as a stray sample hardly moves the figure."""
    count = ordered.shape[1]
    if stray := count // 10:
        ordered[:, :stray] = ordered[:, stray, None]
        ordered[:, -stray:] = ordered[:, -stray - 1, None]
    ordered -= ordered.sum(axis=1, keepdims=True) / count
    variances: Array = (ordered * ordered).sum(axis=1) / max(count - 1, 1)
    return variances


def _run_spreads(
    runs: Sequence[Run], counts: Array, variances: Array, questions: Questions
) -> Array:
    sampled, divisors = counts > 0, np.maximum(counts, 1)
    freedom = divisors - 1
    squares = freedom * variances
    of_peers = questions.among_peers(squares) / np.maximum(questions.among_peers(freedom), 1e-9)
    steadied = (squares + _PEER_WEIGHT * of_peers) / (freedom + _PEER_WEIGHT)
    most = np.maximum(priors.MOST_LASTING_SPREAD, 2 * questions.day_spreads)
    lasting = np.minimum(steadied * priors.LASTING_SHARE**2, most**2)
    seen = lasting + steadied * _SAMPLING_FACTOR / divisors
    quick = [[run.kind is Kind.QUICK] for run in runs]
    least = np.where(quick, priors.QUICK_RUN_SPREAD, priors.LEAST_RUN_SPREAD)
    few = (counts < priors.FEW_SAMPLES) * questions.brief * priors.FEW_SAMPLES_SPREAD / divisors
    spreads: Array = sampled * np.sqrt(seen + np.maximum(least, few) ** 2)
    return spreads
