"""What many computers' shifts say together, less the drift that those without the update show."""

from collections.abc import Sequence
from math import hypot, sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from patchtoll.analysis import noise
from patchtoll.analysis.fleet.steps import Shift

LEAST_POOLED = 3
_TRIMMED = 0.1  # at each end, so that one broken machine decides nothing
_BETWEEN_MODELS = 0.015  # how far one model's drift may be from the others'


class Pooled(NamedTuple):
    centre: float
    error: float
    freedom: int

    def reach(self, tail: float, drift_error: float = 0) -> float:
        """How far from its centre the truth lies, on one side, with no more than that chance."""
        z = -NormalDist().inv_cdf(tail)
        return hypot(noise.student_t(z, self.freedom) * self.error, z * drift_error)


def pooled(shifts: Sequence[Shift], controls: Sequence[Shift] = ()) -> Pooled:
    """Yuen's trimmed mean, of at least `LEAST_POOLED`.

    A few machines can agree by chance, so the spread leans on their own stated errors, or on that
    of the controls if it is wider.
    """
    sizes, count = sorted(each.size for each in shifts), len(shifts)
    cut = int(count * _TRIMMED)
    kept = sizes[cut : count - cut]
    drawn_in = [kept[0]] * cut + kept + [kept[-1]] * cut
    middle = fmean(drawn_in)
    squares = sum((size - middle) ** 2 for size in drawn_in)
    stated = sorted(each.error for each in shifts)[count // 2] ** 2
    if len(controls) >= LEAST_POOLED:
        usual = pooled(controls)
        stated = max(stated, usual.error**2 * usual.freedom)
    blended = (noise.PRIOR_WEIGHT * stated + squares) / (noise.PRIOR_WEIGHT + len(kept) - 1)
    variance = max(squares / (len(kept) - 1), blended)
    return Pooled(fmean(kept), sqrt(variance / len(kept)), len(kept))


def drift(assumed: float, others: Sequence[Shift], same_model: Sequence[Shift]) -> Shift:
    """What the dates alone did. Controls count for as much as they know, against `assumed`."""
    known = _learned(Shift(0, assumed), others)
    if len(others) >= LEAST_POOLED:
        known = Shift(known.size, hypot(known.error, _BETWEEN_MODELS))
    return _learned(known, same_model)


def _learned(prior: Shift, controls: Sequence[Shift]) -> Shift:
    if len(controls) < LEAST_POOLED:
        return prior
    seen = pooled(controls)
    surprise = seen.centre - prior.size
    # Controls that are plainly further off than was assumed overrule the assumption.
    doubt = max(prior.error**2, surprise**2 - seen.error**2)
    weight = doubt / (doubt + seen.error**2)
    return Shift(prior.size + weight * surprise, sqrt(weight) * seen.error)
