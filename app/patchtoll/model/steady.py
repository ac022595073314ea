"""What a result keeps of its slices: enough for a comparison to choose its basis."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from patchtoll.model.numbers import LARGEST_FIGURE, Count, Figure, Integer

_Share = Annotated[float, Meta(ge=0, le=1)]
_Size = Annotated[float, Meta(ge=0, le=LARGEST_FIGURE)]


class Band(NamedTuple):
    """The slices whose crowding was from 1.05 ** level to 5% more."""

    level: Integer
    samples: Annotated[int, Meta(ge=1, le=10**6)]
    value: Figure


class CoreFigures(Struct, frozen=True, kw_only=True, gc=False):
    """A result on one kind of core. Values are in the test's unit, at this `clock`."""

    kind: str = ""  # empty where all cores are alike
    share: _Share = 1  # of the result's slices
    clock: Figure  # millions of steps of the chain loop a second
    floor: Figure  # the least crowding in the whole run: the wide loop's time over the chain's
    crowding: Figure  # this result's mean
    calm_share: _Share = 0  # of slices within 5% of the floor
    calm_samples: Count = 0
    value: Figure | None = None  # from the best of those samples
    error: _Size = 0  # the spread of their logarithms
    bands: tuple[Band, ...] = ()


class Steady(Struct, frozen=True, kw_only=True, gc=False):
    cores: tuple[CoreFigures, ...] = ()  # the most used first
    settled: bool = True  # False if the time ran out before the figure was steady
    stalled_share: _Share = 0  # of the timed time
    longest_stall_ms: _Size = 0
    tail: _Size = 1  # a slice's cost at the 99th percentile over the median


def lowest_by_kind(floors: Iterable[tuple[str, float]]) -> dict[str, float]:
    return dict(sorted(set(floors), reverse=True))  # a kind's lowest comes last, and so is kept
