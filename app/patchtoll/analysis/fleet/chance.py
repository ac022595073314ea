"""Allowing for chance when many computers are judged at once."""

from collections.abc import Sequence
from math import exp, lgamma, log

from patchtoll.analysis.noise import FALSE_ALARM_RATE
from patchtoll.model.comparison import Estimate, Verdict

SMALLEST_SHIFT = 0.03  # a median that is surely off, but by less, is not worth a ticket


def shared_rate(p_values: Sequence[float], fleet_size: int) -> float:
    """Benjamini and Hochberg's false-alarm rate, for computers that took the same update.

    k of them count as changed only if each passes at k / fleet_size of the usual rate. So a lone
    suspect needs strong evidence, many support each other, and no update taints another's.
    """
    step = FALSE_ALARM_RATE / fleet_size
    passing = (rank for rank, p in enumerate(sorted(p_values), 1) if p < rank * step)
    return step * max(passing, default=1)


def median_estimate(ratios: Sequence[float], false_alarm_rate: float) -> Estimate:
    """The sign test's range, which needs no model of any computer's noise."""
    if not ratios:
        return Estimate(ratio=None, verdict=Verdict.NOT_COMPARABLE)
    ordered = sorted(ratios)
    middle = (ordered[len(ordered) // 2] * ordered[(len(ordered) - 1) // 2]) ** 0.5
    rank = _outer_rank(len(ordered), false_alarm_rate / 2)
    if not rank:
        return Estimate(ratio=middle, verdict=Verdict.UNCLEAR)
    low, high = ordered[rank - 1], ordered[-rank]
    verdict = Verdict.UNCLEAR
    if high < 1 and middle <= 1 - SMALLEST_SHIFT:
        verdict = Verdict.SLOWER
    elif low > 1 and middle >= 1 + SMALLEST_SHIFT:
        verdict = Verdict.FASTER
    elif low > 1 - SMALLEST_SHIFT and high < 1 + SMALLEST_SHIFT:
        verdict = Verdict.UNCHANGED
    return Estimate(ratio=middle, low=low, high=high, verdict=verdict)


def _outer_rank(count: int, tail: float) -> int:
    """The largest k for which fewer than k heads in `count` tosses has at most that chance."""
    chance = 0.0
    for heads in range(count):
        ways = lgamma(count + 1) - lgamma(heads + 1) - lgamma(count - heads + 1)
        chance += exp(ways - count * log(2))
        if chance > tail:
            return heads
    return 0
