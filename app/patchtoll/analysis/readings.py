"""One run's result in the terms of the statistics: logarithms of speed, and their scatter."""

from functools import lru_cache
from math import fsum, log, sqrt
from typing import NamedTuple

from patchtoll.analysis import noise
from patchtoll.model.figures import figure_of
from patchtoll.model.run import Better, Result, Run


class Reading(NamedTuple):
    run: Run
    result: Result
    level: float  # the plain figure, as a logarithm of speed
    error: float  # what its samples' scatter adds to the assumed spread

    def speed(self, figure: float) -> float:
        """Any figure in this result's unit, as a logarithm of speed."""
        return sign_of(self.result.better) * log(figure)


def sign_of(better: Better) -> int:
    return -1 if better is Better.LOWER else 1


def read(run: Run, result: Result) -> Reading:
    level = sign_of(result.better) * log(figure_of(result) or 1)
    return Reading(run, result, level, _lasting_scatter(result.samples))


@lru_cache(maxsize=2048)  # choosing the sides, learning and estimating each read a result
def _lasting_scatter(samples: tuple[float, ...]) -> float:
    """With the outer tenth at each end drawn in, as a stray sample hardly moves the figure."""
    count = len(samples)
    if count < 2:
        return 0
    logs, stray = sorted(map(log, samples)), count // 10
    if stray:
        logs[:stray], logs[-stray:] = [logs[stray]] * stray, [logs[-stray - 1]] * stray
    mean = fsum(logs) / count
    variance = fsum([(each - mean) ** 2 for each in logs]) / (count - 1)
    excess = variance * noise.few_samples_factor(max(count, 3)) ** 2 - noise.ORDINARY_SCATTER**2
    return noise.LASTING_SHARE * sqrt(max(excess, 0))
