"""Whether the machine slowed down or sped up while it was measured."""

from collections.abc import Iterable
from statistics import median

from patchtoll.catalogue.tests import is_index_test
from patchtoll.model.figures import geometric_mean
from patchtoll.model.run import Mode, Result

_MIN_ROUNDS = 6


def drift_of(results: Iterable[Result]) -> float | None:
    """The middle index test's speed in the last third of its rounds over the first third.

    Of the two modes, the one that moved more: heat shows mostly with every CPU busy.
    """
    ratios: dict[Mode, list[float]] = {}
    for result in results:
        if is_index_test(result.key) and len(result.samples) >= _MIN_ROUNDS:
            third = len(result.samples) // 3
            first, last = result.samples[:third], result.samples[-third:]
            ratios.setdefault(result.mode, []).append(geometric_mean(last) / geometric_mean(first))
    drifts = [round(median(of_mode), 4) for of_mode in ratios.values()]
    return max(drifts, key=lambda drift: max(drift, 1 / drift), default=None)
