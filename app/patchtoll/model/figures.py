"""The one figure that stands for a result, and the index over such figures."""

from collections.abc import Iterable
from math import exp, fsum, log

from patchtoll.model.run import Result


def geometric_mean(values: Iterable[float]) -> float:
    logs = [log(value) for value in values]
    return exp(fsum(logs) / len(logs))


def summarize(samples: Iterable[float]) -> float:
    """The estimator behind every stored value and every ratio."""
    return geometric_mean(samples)


def figure_of(result: Result) -> float | None:
    if not result.ok:
        return None
    return summarize(result.samples) if result.samples else result.value
