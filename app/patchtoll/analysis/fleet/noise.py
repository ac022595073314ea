"""Learning from a fleet that its computers vary more than their own short histories say.

Noise goes both ways and an update's effect goes one, so the weaker tail of a test's ratios over
many computers measures its noise alone.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from math import erfc, log, sqrt
from statistics import NormalDist, median

from patchtoll.model.comparison import CHANGED, Comparison, Estimate

ENOUGH_COMPUTERS = 30
_TAIL = 0.05
_TAIL_DEVIATIONS = -NormalDist().inv_cdf(_TAIL)
_ROW_SHARE = 1 / 120  # about what one row gets of a comparison's false alarms
_LARGEST_SHARE = 0.5  # the range of a question with a larger share grows faster
# Findings that join several rows count on those moving together, so their noise grows faster.
_CAUTION = 1.5
_MOST_DEVIATIONS = 30  # beyond this a float cannot hold the rate


def excess_noise(judged: Iterable[tuple[Comparison, float]]) -> dict[Hashable, float]:
    """Real over assumed noise for each row, from comparisons and their false-alarm rates."""
    scores = defaultdict(list)
    for comparison, rate in judged:
        deviations = _deviations(rate)
        for key, each in _estimates(comparison):
            if each.ratio and each.high and each.high > each.ratio:
                scores[key].append(deviations * log(each.ratio) / log(each.high / each.ratio))
    tails = {key: _weaker_tail(own) for key, own in scores.items() if len(own) >= ENOUGH_COMPUTERS}
    least = median(tails.values()) if tails else 1  # a row's own tail can be short by chance
    return {key: 1 + _CAUTION * (max(tail, least) - 1) for key, tail in tails.items()}


def excess_behind(comparison: Comparison, excess: Mapping[Hashable, float]) -> float:
    """That of its steadiest changed row, so that one wild test hides no other's finding."""
    changed = (key for key, each in _estimates(comparison) if each.verdict in CHANGED)
    return max(1.0, min((excess.get(key, 1.0) for key in changed), default=1.0))


def tightened(rate: float, excess: float) -> float:
    """The false-alarm rate that makes ranges `excess` times as wide."""
    if excess == 1:
        return rate
    return erfc(min(excess * _deviations(rate), _MOST_DEVIATIONS) / sqrt(2)) / _ROW_SHARE


def surely_holds(comparison: Comparison, rate: float, stricter: float) -> bool:
    """Whether its verdict rests on a ratio so far out that judging it again would be wasted."""
    growth = _deviations(stricter, _LARGEST_SHARE) / _deviations(rate, _LARGEST_SHARE)
    return any(
        abs(log(each.ratio)) > growth * log(each.high / each.ratio)
        for _key, each in _estimates(comparison)
        if each.verdict is comparison.verdict and each.ratio and each.high
    )


@lru_cache(maxsize=64)
def _deviations(rate: float, share: float = _ROW_SHARE) -> float:
    return -NormalDist().inv_cdf(rate * share / 2)


def _estimates(comparison: Comparison) -> Iterator[tuple[Hashable, Estimate]]:
    yield from ((each.mode, each) for each in comparison.overall)
    yield from ((each.key, each) for each in comparison.items)


def _weaker_tail(scores: list[float]) -> float:
    ordered, place = sorted(scores), int(len(scores) * _TAIL)
    return min(-ordered[place], ordered[-1 - place]) / _TAIL_DEVIATIONS
