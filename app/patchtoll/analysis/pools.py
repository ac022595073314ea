"""One side's readings of one row, taken together, and which of them met a calm core."""

from collections.abc import Iterable, Mapping, Sequence
from math import log

from msgspec import Struct

from patchtoll.analysis import noise
from patchtoll.analysis.readings import Reading, SameRun
from patchtoll.model.run import Mode, Result, Run
from patchtoll.model.steady import CoreFigures, lowest_by_kind

Floors = Mapping[str, float]  # by kind of core
CoreReadings = list[tuple[Reading, CoreFigures]]


class SteadyLevel(Struct, frozen=True, gc=False):
    """Means of logarithms."""

    runs: tuple[SameRun, ...]
    clock: float
    speed: float  # per step of that clock


class OnCore(Struct, frozen=True, gc=False):
    """The part of a pool that ran on one kind of core."""

    readings: CoreReadings
    share: float  # of the slices
    calm: SteadyLevel | None
    calm_variance: float


class Pool(Struct, frozen=True, gc=False):
    readings: Sequence[Reading]  # oldest first
    runs: tuple[SameRun, ...]
    level: float  # this and the next two are the readings' means
    error: float
    spread: float
    crowding: float | None
    kinds: Mapping[str, OnCore]


def pool(readings: Sequence[Reading], floors: Floors) -> Pool:
    runs, level, error, spread = [], 0.0, 0.0, 0.0
    for each in readings:
        runs.append(each.origin)
        level += each.level
        error += each.error
        spread += each.spread
    kinds = {kind: _on_core(own, floors) for kind, own in by_kind(readings).items()}
    count, crowding = len(readings), crowding_of(readings, floors)
    return Pool(
        readings, tuple(runs), level / count, error / count, spread / count, crowding, kinds
    )


def by_kind(readings: Iterable[Reading]) -> dict[str, CoreReadings]:
    found: dict[str, CoreReadings] = {}
    for each in readings:
        for core in each.cores:
            found.setdefault(core.kind, []).append((each, core))
    return found


def _on_core(readings: CoreReadings, floors: Floors) -> OnCore:
    exposure = noise.noise_of(readings[0][0].key).exposure
    calm, share, clocks, speeds, squares = [], 0.0, 0.0, 0.0, 0.0
    for each, core in readings:
        share += core.share / len(readings)
        if value := _calm_value(core, floors):
            calm.append(each.origin)
            clocks += log(core.clock)
            speeds += each.sign * log(value)
            squares += core.error**2 + (exposure * (1 - core.calm_share) ** 3) ** 2
    if not (count := len(calm)):
        return OnCore(readings, share, None, 0)
    level = SteadyLevel(tuple(calm), clocks / count, (speeds - clocks) / count)
    return OnCore(readings, share, level, squares / count**2)


def crowding_of(readings: Sequence[Reading], floors: Floors) -> float | None:
    """A single copy that does not say met none, while several may have crowded each other."""
    known = []
    for each in readings:
        if each.cores:
            core = each.cores[0]
            known.append(log(core.crowding / floors.get(core.kind, core.floor)))
        elif each.key.mode is Mode.SINGLE:
            known.append(0)
    return sum(known) / len(known) if known else None


def lowest_floors(runs: Iterable[Run]) -> Floors:
    """A run that met no calm takes its least crowded level for the floor, so the lowest is true."""
    return lowest_by_kind(each for run in runs for each in run.floors.items())


def is_true_floor(floor: float, lowest: float) -> bool:
    return floor <= lowest * noise.FLOOR_TOLERANCE


def _calm_value(core: CoreFigures, floors: Floors) -> float | None:
    enough = core.calm_samples >= noise.LEAST_CALM_SAMPLES
    is_calm = enough and is_true_floor(core.floor, floors.get(core.kind, core.floor))
    return core.value if is_calm else None


def calm_figure(result: Result, floors: Floors) -> float | None:
    """At the clock that it was measured at. None if it ran on several kinds of core."""
    cores = result.steady.cores if result.steady else ()
    return _calm_value(cores[0], floors) if cores and cores[0].share > 0.9 else None
