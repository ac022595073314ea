"""One run's results in the terms of the statistics: logarithms of speed, and their scatter."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from math import dist, fsum, log, sqrt

from msgspec import Struct

from patchtoll.analysis import noise
from patchtoll.analysis.eligibility import platform_of, task_of
from patchtoll.model.figures import figure_of, ordered_logs
from patchtoll.model.run import Better, Result, ResultKey, Run
from patchtoll.model.steady import CoreFigures


@dataclass(frozen=True, slots=True)
class SameRun:
    """A key for caches, equal only for the very same run: two runs may share an id."""

    run: Run

    def __hash__(self) -> int:
        return id(self.run)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SameRun) and other.run is self.run


class Reading(Struct, frozen=True, gc=False):
    origin: SameRun
    run: Run
    result: Result
    key: ResultKey
    work: Hashable  # its platform and its task
    figure: float | None  # the plain one; None if the test failed
    sign: int  # turns the logarithm of any figure in the result's unit into that of a speed
    level: float  # the plain figure, as a logarithm of speed
    spread: float  # assumed between plain figures on different days
    error: float  # what its samples' scatter adds to that
    cores: tuple[CoreFigures, ...]  # none unless it was timed in slices


def sign_of(better: Better) -> int:
    return -1 if better is Better.LOWER else 1


def readings_of(run: Run) -> list[Reading]:
    return _readings_of(SameRun(run))


@lru_cache(maxsize=48)  # choosing the sides, learning and estimating all read the same runs
def _readings_of(same: SameRun) -> list[Reading]:
    platform = platform_of(same.run)
    return [_read(same, platform, result) for result in same.run.results]


def _read(origin: SameRun, platform: Hashable, result: Result) -> Reading:
    run, key, logs = origin.run, result.key, ordered_logs(result.samples)
    figure, sign = figure_of(result, logs), sign_of(result.better)
    spread = (noise.spread_with_samples if logs else noise.spread_without_samples)(key, run)
    level, error = sign * log(figure or 1), _lasting_scatter(logs)
    cores = result.steady.cores if result.steady else ()
    work = platform, task_of(result)
    return Reading(origin, run, result, key, work, figure, sign, level, spread, error, cores)


def _lasting_scatter(logs: list[float]) -> float:
    """With the outer tenth at each end drawn in, as a stray sample hardly moves the figure."""
    count = len(logs)
    if count < 2:
        return 0
    if stray := count // 10:
        logs = [logs[stray]] * stray + logs[stray:-stray] + [logs[-stray - 1]] * stray
    variance = dist(logs, [fsum(logs) / count] * count) ** 2 / (count - 1)
    excess = variance * noise.few_samples_factor(max(count, 3)) ** 2 - noise.ORDINARY_SCATTER**2
    return noise.LASTING_SHARE * sqrt(max(excess, 0))
