"""A logarithmic axis around 1×, on which half and double speed are equally long."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import log2

from patchtoll.report.view import RatioView

_FARTHEST = log2(128)  # a longer bar ends at the edge, and its figure says the rest
_LEAST_REACH = log2(1.3)  # so that noise looks as small as it is
_LEAST_SIDE = 0.4  # the shorter side against the longer: it holds the verdict's word
_LONGEST_RANGE = 1.0  # octaves that a range may add to the axis
_LABEL_GAP = 8
_LADDERS = (
    (0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5),
    (0.4, 0.6, 0.8, 1, 1.25, 1.6, 2.5),
    (0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 4),
    (0.06, 0.12, 0.25, 0.5, 1, 2, 4, 8, 16),
    (0.15, 0.4, 1, 2, 5),
    (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
    (0.01, 0.1, 1, 10, 100),
    (0.02, 1, 50),
)


@dataclass(frozen=True, slots=True)
class RatioAxis:
    low: float  # octaves
    high: float

    def octaves(self, ratio: float) -> float:
        return min(max(log2(ratio), self.low), self.high)

    def share(self, ratio: float) -> float:
        """How far along the axis a ratio lies, from 0 to 1."""
        return (self.octaves(ratio) - self.low) / (self.high - self.low)

    def ticks(self, length: float, width_of: Callable[[str], float]) -> tuple[float, ...]:
        """The finest round ratios whose labels keep apart on an axis this long."""
        for ladder in _LADDERS:
            ticks = tuple(tick for tick in ladder if self.low <= log2(tick) <= self.high)
            spans = log2(ladder[0]) * 1.3 <= self.low and self.high <= log2(ladder[-1]) * 1.3
            gaps = (
                (self.share(right) - self.share(left)) * length
                - (width_of(tick_text(left)) + width_of(tick_text(right))) / 2
                for left, right in pairwise(ticks)
            )
            if spans and all(gap >= _LABEL_GAP for gap in gaps):
                return ticks
        return (1,)


def axis_for(cells: Iterable[RatioView]) -> RatioAxis:
    low, high = -_LEAST_REACH, _LEAST_REACH
    for cell in cells:
        if cell.ratio:
            at = log2(cell.ratio)
            low = min(low, max(log2(cell.low or cell.ratio), at - _LONGEST_RANGE))
            high = max(high, min(log2(cell.high or cell.ratio), at + _LONGEST_RANGE))
    low, high = max(low * 1.04, -_FARTHEST), min(high * 1.04, _FARTHEST)
    return RatioAxis(min(low, -high * _LEAST_SIDE), max(high, -low * _LEAST_SIDE))


def tick_text(ratio: float) -> str:
    return f"{ratio:g}×"
