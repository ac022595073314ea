"""The one figure that stands for a result, and the index over such figures."""

from collections.abc import Iterable
from math import exp, fsum, log

from patchtoll.model.run import Better, Result

_LOWER = Better.LOWER  # Python 3.11 is slow to look up a member


def geometric_mean(values: Iterable[float]) -> float:
    logs = list(map(log, values))
    return exp(fsum(logs) / len(logs))


def summarize(samples: Iterable[float], better: Better = Better.HIGHER) -> float:
    """The estimator behind every stored value and every ratio: the mean of the faster half.

    Interference mostly slows samples, so the faster ones repeat best from run to run.
    """
    ordered = sorted(samples)
    kept = kept_count(len(ordered))
    faster = ordered[:kept] if better is _LOWER else ordered[-kept:]
    return exp(fsum(map(log, faster)) / kept)


def kept_count(samples: int) -> int:
    return (samples + 1) // 2


def figure_of(result: Result) -> float | None:
    if not result.ok:
        return None
    return summarize(result.samples, result.better) if result.samples else result.value
