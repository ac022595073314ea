"""From a runner's slices to a result's steady figures. docs/method.md gives the method."""

from array import array
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import exp, floor, log
from statistics import fmean, median, stdev
from typing import NamedTuple

from patchtoll.model.run import Better
from patchtoll.model.steady import Band, CoreFigures, Steady

CHAIN_STEPS = 4000  # the multiplications in the runner's chain loop
_BAND = log(1.05)  # calm is within one band of the floor
_FLOOR_RANK = 50  # a few slices look calmer than is possible, when a sibling slows the chain
_LEAST_CALM_SLICES = 5
# Copies that share a core on purpose are calm only for moments, which are not their speed.
_LEAST_CALM_SHARE_OF_COPIES = 0.25
_BEST_SAMPLES = 4
# A slice is matched only if the crowding held: equal on both sides, with little time between.
_MOST_CROWDING_STEP, _LONGEST_MATCHED_NS = 0.1, 500_000
_LEAST_BAND_SLICES, _LEAST_BAND_SAMPLES = 3, 2
_LEAST_KIND_SHARE = 0.05
_STALL_FACTOR, _SHORTEST_STALL_NS = 4, 1_000_000
_MOST_CROWDING = log(4)  # more is an interrupt inside the wide loop


class Slice(NamedTuple):
    """As the runner prints it. A copy's first holds only the references before its second."""

    value: float  # in the test's unit, for one copy
    elapsed_ns: float
    chain_ns: float
    wide_ns: float
    cpu: int


@dataclass(frozen=True, slots=True)
class _OnCore:
    """One sample's slices on one kind of core, least crowded first. All three are logarithms."""

    crowding: Sequence[float]
    speeds: Sequence[float]  # for each step of the chain, so that the clock cancels
    clock: float
    bands: dict[int, float]


@dataclass(frozen=True, slots=True)
class SlicedSample:
    by_kind: dict[str, _OnCore]
    timed_ns: float
    stalls_ns: Sequence[float]
    tail: float


def _quantile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[round(share * (len(ordered) - 1))]


def read_slices(
    copies: Sequence[Sequence[Slice]], better: Better, kinds: Mapping[int, str]
) -> SlicedSample | None:
    """`kinds` names each CPU's kind of core. None if there is no slice to use."""
    sign = -1 if better is Better.LOWER else 1
    rows: dict[str, list[tuple[float, float, float, int | None]]] = defaultdict(list)
    for slices in copies:
        chains = [each.chain_ns for each in slices]
        # An interrupt can only lengthen the chain, so the shortest nearby is the true one.
        chains = [min(chains[max(0, n - 1) : n + 2]) for n in range(len(chains))]
        levels = [log(each.wide_ns / chain) for each, chain in zip(slices, chains, strict=True)]
        for n, each in enumerate(slices[1:], 1):
            kind = kinds.get(each.cpu, "")
            if kind != kinds.get(slices[n - 1].cpu, "") or each.value <= 0:
                continue
            first, second = levels[n - 1], levels[n]
            held = abs(second - first) < _MOST_CROWDING_STEP
            is_matched = held and each.elapsed_ns < _LONGEST_MATCHED_NS
            band = floor((first + second) / 2 / _BAND) if is_matched else None
            clock = log(CHAIN_STEPS * 1000 / chains[n])  # steps a microsecond
            rows[kind].append((max(first, second), sign * log(each.value) - clock, clock, band))
    if not rows:
        return None
    timed = [each for slices in copies for each in slices[1:] if each.value > 0]
    costs = [each.value**-sign for each in timed]
    usual = _quantile(costs, 0.25)
    late_ns = (
        each.elapsed_ns * (1 - usual / cost)
        for each, cost in zip(timed, costs, strict=True)
        if cost > _STALL_FACTOR * usual
    )
    return SlicedSample(
        by_kind={kind: _on_core(own) for kind, own in rows.items()},
        timed_ns=sum(each.elapsed_ns for each in timed),
        stalls_ns=[ns for ns in late_ns if ns >= _SHORTEST_STALL_NS],
        tail=_quantile(costs, 0.99) / median(costs),
    )


def _on_core(rows: list[tuple[float, float, float, int | None]]) -> _OnCore:
    rows.sort(key=lambda row: row[0])
    crowding, speeds, clocks, bands = zip(*rows, strict=True)
    by_band = defaultdict(list)
    for band, speed in zip(bands, speeds, strict=True):
        if band is not None:
            by_band[band].append(speed)
    return _OnCore(
        array("f", crowding),
        array("f", speeds),
        median(clocks),
        {n: _quantile(own, 0.75) for n, own in by_band.items() if len(own) >= _LEAST_BAND_SLICES},
    )


@dataclass
class Floors:
    """The crowding of a core that is ours alone, for each kind, from all of a run's samples."""

    _lowest: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    _counts: dict[str, int] = field(default_factory=lambda: defaultdict(int))

    def add(self, sample: SlicedSample) -> None:
        for kind, own in sample.by_kind.items():
            lowest = sorted((*self._lowest[kind], *own.crowding[: _FLOOR_RANK + 1]))
            self._lowest[kind] = lowest[: _FLOOR_RANK + 1]
            self._counts[kind] += len(own.crowding)

    def of(self, kind: str) -> float:
        return self._lowest[kind][min(_FLOOR_RANK, self._counts[kind] // _FLOOR_RANK)]


def steady_of(
    samples: Sequence[SlicedSample], floors: Floors, better: Better, copies: int
) -> Steady:
    by_kind = defaultdict(list)
    for sample in samples:
        for kind, own in sample.by_kind.items():
            by_kind[kind].append(own)
    counts = {kind: sum(len(each.speeds) for each in own) for kind, own in by_kind.items()}
    cores = (
        _core_figures(kind, share, by_kind[kind], floors.of(kind), better, copies)
        for kind in sorted(counts, key=counts.__getitem__, reverse=True)
        if (share := counts[kind] / sum(counts.values())) >= _LEAST_KIND_SHARE
    )
    stalls_ns = [ns for sample in samples for ns in sample.stalls_ns]
    return Steady(
        cores=tuple(cores),
        stalled_share=round(sum(stalls_ns) / sum(sample.timed_ns for sample in samples), 4),
        longest_stall_ms=round(max(stalls_ns, default=0) / 1e6, 1),
        tail=round(median(sample.tail for sample in samples), 3),
    )


def _core_figures(
    kind: str, share: float, samples: Sequence[_OnCore], least: float, better: Better, copies: int
) -> CoreFigures:
    clock = fmean(sample.clock for sample in samples)

    def in_unit(speed: float) -> float:
        return _stored(-speed - clock if better is Better.LOWER else speed + clock + log(copies))

    calm_counts = [bisect(sample.crowding, least + _BAND) for sample in samples]
    calm = sorted(
        _quantile(sample.speeds[:count], 0.9)
        for sample, count in zip(samples, calm_counts, strict=True)
        if _is_calm(count, len(sample.speeds), copies)
    )
    best = calm[-_BEST_SAMPLES:]
    by_band = defaultdict(list)
    for sample in samples:
        for band, speed in sample.bands.items():
            by_band[band].append(speed)
    levels = [min(level, least + _MOST_CROWDING) for each in samples for level in each.crowding]
    return CoreFigures(
        kind=kind,
        share=round(share, 3),
        clock=_stored(clock),
        floor=_stored(least),
        crowding=_stored(fmean(levels)),
        calm_share=round(sum(calm_counts) / len(levels), 3),
        calm_samples=len(calm),
        value=in_unit(fmean(best)) if len(best) > 1 else None,
        error=round(stdev(best), 4) if len(best) > 1 else 0,
        bands=tuple(
            Band(band, len(speeds), in_unit(median(speeds)))
            for band, speeds in sorted(by_band.items())
            if len(speeds) >= _LEAST_BAND_SAMPLES
        ),
    )


def _stored(logarithm: float) -> float:
    return float(f"{exp(logarithm):.6g}")


def _is_calm(calm_slices: int, slices: int, copies: int) -> bool:
    if copies > 1:
        return calm_slices >= _LEAST_CALM_SHARE_OF_COPIES * slices
    return calm_slices >= min(_LEAST_CALM_SLICES, slices / 10)
