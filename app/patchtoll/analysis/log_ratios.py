"""A row's log ratio and its standard error, on each basis that both sides allow."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import hypot, log, sqrt
from statistics import fmean
from typing import NamedTuple

from patchtoll.analysis import noise
from patchtoll.analysis.circumstances import sessions
from patchtoll.analysis.eligibility import rebuilt_runners
from patchtoll.analysis.readings import Reading
from patchtoll.catalogue.tests import is_index_test
from patchtoll.model.comparison import Basis
from patchtoll.model.run import Kind, Mode, Result, ResultKey, Run
from patchtoll.model.steady import CoreFigures

Floors = Mapping[str, float]  # by kind of core
_OnCore = list[tuple[Reading, CoreFigures]]  # a side's results on one kind of core


class LogRatio(NamedTuple):
    """Both sides as logarithms of speed, and the two parts of their difference's error."""

    basis: Basis
    before: float
    after: float
    measured: float  # from what the runs themselves show
    assumed: float  # from the table of spreads
    clock_shift: float = 0  # left out of `after`, which steady figures give at the earlier clock

    @property
    def shift(self) -> float:
        return self.after - self.before

    @property
    def error(self) -> float:
        return hypot(self.measured, self.assumed)

    def widened(self, by: float) -> "LogRatio":
        return self._replace(measured=hypot(self.measured, by))

    def scaled(self, factor: float) -> "LogRatio":
        """However calm the history, what a run's own samples show stays in doubt."""
        return self._replace(measured=self.measured * max(factor, 1), assumed=self.assumed * factor)


def lowest_floors(runs: Iterable[Run]) -> Floors:
    """A run that met no calm takes its least crowded level for the floor, so the lowest is true."""
    floors: dict[str, float] = {}
    for run in runs:
        for result in run.results:
            for core in result.steady.cores if result.steady else ():
                floors[core.kind] = min(core.floor, floors.get(core.kind, core.floor))
    return floors


def has_true_floor(core: CoreFigures, floors: Floors) -> bool:
    return log(core.floor / floors.get(core.kind, core.floor)) <= noise.FLOOR_TOLERANCE


def was_calm(core: CoreFigures, floors: Floors) -> bool:
    enough = core.calm_samples >= noise.LEAST_CALM_SAMPLES
    return bool(core.value) and enough and has_true_floor(core, floors)


def calm_figure(result: Result, floors: Floors) -> float | None:
    """At the clock that it was measured at. None if it ran on several kinds of core."""
    cores = result.steady.cores if result.steady else ()
    return cores[0].value if cores and cores[0].share > 0.9 and was_calm(cores[0], floors) else None


def plain_estimate(key: ResultKey, before: Sequence[Reading], after: Sequence[Reading]) -> LogRatio:
    # A spell of noise that one side met in part, the other may have met from start to end.
    scatter = max(_mean([each.error for each in side]) for side in (before, after))
    measured = assumed = 0.0
    for side in (before, after):
        quick = _mean([each.run.kind is Kind.QUICK for each in side]) * noise.QUICK_RUN**2
        measured += (scatter**2 + quick) / len(side)
        assumed += _mean([_plain_spread(key, each) for each in side]) ** 2 / _sessions(side)
    return LogRatio(
        Basis.PLAIN,
        _mean([each.level for each in before]),
        _mean([each.level for each in after]),
        sqrt(measured),
        hypot(sqrt(assumed), _rebuilding(key, before, after)),
    )


def crowding_doubt(before: Sequence[Reading], after: Sequence[Reading], floors: Floors) -> float:
    """What unequal crowding may have done to plain figures. A side that does not say had none."""

    def crowding(each: Reading) -> float | None:
        cores = each.result.steady.cores if each.result.steady else ()
        if not cores:
            return 0 if each.result.mode is Mode.SINGLE else None  # copies may crowd each other
        return log(cores[0].crowding / floors.get(cores[0].kind, cores[0].floor))

    known = [[c for c in map(crowding, side) if c is not None] for side in (before, after)]
    return noise.CROWDING_COST * abs(_mean(known[1]) - _mean(known[0])) if all(known) else 0


def calm_estimate(
    key: ResultKey, before: Sequence[Reading], after: Sequence[Reading], floors: Floors
) -> LogRatio | None:
    return _over_kinds(before, after, lambda old, new: _calm(key, old, new, floors))


def matched_estimate(
    key: ResultKey, before: Sequence[Reading], after: Sequence[Reading]
) -> LogRatio | None:
    return _over_kinds(before, after, lambda old, new: _matched(key, old, new))


def _over_kinds(
    before: Sequence[Reading],
    after: Sequence[Reading],
    estimate: Callable[[_OnCore, _OnCore], LogRatio | None],
) -> LogRatio | None:
    """Each kind of core is set against itself, and counts for the time that both spent on it."""
    if not references_agree(before[-1], after[-1]):
        return None
    earlier, later = _by_kind(before), _by_kind(after)
    parts, shares = [], []
    for kind in earlier:
        if kind in later and (part := estimate(earlier[kind], later[kind])):
            parts.append(part)
            sides = earlier[kind], later[kind]
            shares.append(min(_mean([core.share for _each, core in side]) for side in sides))
    if sum(shares) < 0.5:  # most of the work was done on cores that cannot be compared
        return None
    bases, *columns = zip(*parts, strict=True)
    return LogRatio(bases[0], *(fmean(column, shares) for column in columns))


def references_agree(before: Reading, after: Reading) -> bool:
    """False if the reference loops may mean something else on each side."""
    first, second = before.result.steady, after.result.steady
    old, new = before.run.system.cpu, after.run.system.cpu
    if not (first and first.cores and second and second.cores):
        return False
    if before.run.machine.id != after.run.machine.id or old.name != new.name:
        return False
    if before.result.copies != after.result.copies:
        return False
    low, high = sorted((first.cores[0], second.cores[0]), key=lambda core: core.floor)
    if has_true_floor(high, {low.kind: low.floor}):
        return True
    return old.microcode == new.microcode and high.calm_share < noise.PLATEAU_SHARE


def _by_kind(side: Sequence[Reading]) -> dict[str, _OnCore]:
    found = defaultdict(list)
    for each in side:
        for core in each.result.steady.cores if each.result.steady else ():
            found[core.kind].append((each, core))
    return found


def _calm(key: ResultKey, before: _OnCore, after: _OnCore, floors: Floors) -> LogRatio | None:
    sides = [
        [(each, core) for each, core in side if was_calm(core, floors)] for side in (before, after)
    ]
    if not all(sides):
        return None
    exposure = noise.noise_of(key).exposure
    speeds = [
        _mean([each.speed(core.value or 1) - log(core.clock) for each, core in side])
        for side in sides
    ]
    variance = sum(
        (core.error**2 + (exposure * (1 - core.calm_share) ** 3) ** 2) / len(side) ** 2
        for side in sides
        for _each, core in side
    )
    return _steady(Basis.CALM, key, sides, speeds, sqrt(variance))


def _matched(key: ResultKey, before: _OnCore, after: _OnCore) -> LogRatio | None:
    earlier, later = _bands(before), _bands(after)
    shared = [(earlier[level], later[level]) for level in earlier if level in later]
    weights = [1 / (1 / first[0] + 1 / second[0]) for first, second in shared]
    if 2 * sum(weights) < noise.LEAST_MATCHED_WEIGHT:
        return None
    speeds = [fmean([band[side][1] for band in shared], weights) for side in (0, 1)]
    shift = speeds[1] - speeds[0]
    # Bands share their samples, so more of them do not average their disagreement away.
    variance = fmean([(second[1] - first[1] - shift) ** 2 for first, second in shared], weights)
    return _steady(Basis.MATCHED, key, [before, after], speeds, sqrt(variance))


def _bands(side: _OnCore) -> dict[int, tuple[int, float]]:
    """By level of crowding: the samples there, and their speed for each step of the clock."""
    bands: dict[int, tuple[int, float]] = {}
    for each, core in side:
        for level, samples, value in core.bands:
            count, total = bands.get(level, (0, 0.0))
            speed = each.speed(value) - log(core.clock)
            bands[level] = count + samples, total + samples * speed
    return {level: (count, total / count) for level, (count, total) in bands.items()}


def _steady(
    basis: Basis, key: ResultKey, sides: list[_OnCore], speeds: list[float], measured: float
) -> LogRatio:
    before, after = ([each for each, _core in side] for side in sides)
    spread = noise.noise_of(key).calm
    spread *= noise.MATCHED_FACTOR if basis is Basis.MATCHED else 1
    spread *= noise.ALL_COPIES_FACTOR if key.mode is Mode.ALL else 1
    variance = spread**2 * (1 / len(before) + 1 / len(after))
    boots = {each.run.machine.boot for each in (*before, *after)}
    if None in boots or _sessions((*before, *after)) > 1:
        variance += noise.BOOT**2 * (1 / _sessions(before) + 1 / _sessions(after))
    old, new = (_mean([log(core.clock) for _each, core in side]) for side in sides)
    assumed = hypot(sqrt(variance), _rebuilding(key, before, after))
    return LogRatio(basis, speeds[0] + old, speeds[1] + old, measured, assumed, new - old)


def clock_estimate(
    key: ResultKey, before: Sequence[Reading], after: Sequence[Reading]
) -> LogRatio | None:
    """From all the results of one mode, on the kind of core that did most of the later work."""
    earlier, later = _by_kind(before), _by_kind(after)
    kind = max(later, key=lambda kind: sum(core.share for _each, core in later[kind]), default="")
    if kind not in earlier or kind not in later:
        return None
    levels, measured, assumed = [], 0.0, 0.0
    for side in (earlier[kind], later[kind]):
        clocks = [log(core.clock) for _each, core in side]
        levels.append(_mean(clocks))
        measured += _mean([(clock - levels[-1]) ** 2 for clock in clocks])
        runs = {each.run.id: each for each, _core in side}
        assumed += noise.noise_of(key).plain ** 2 / _sessions(list(runs.values()))
    return LogRatio(Basis.PLAIN, levels[0], levels[1], sqrt(measured), sqrt(assumed))


def with_clock(key: ResultKey, steady: LogRatio, changed_clock: LogRatio | None) -> LogRatio:
    """A clock that really changed is part of the speed. One that only wandered is left out."""
    if changed_clock:
        return steady._replace(after=steady.after + steady.clock_shift).widened(changed_clock.error)
    return steady.widened(
        noise.CLOCK_MISMATCH[noise.noise_of(key).exposure > 0] * steady.clock_shift
    )


def _plain_spread(key: ResultKey, reading: Reading) -> float:
    if reading.result.samples:
        return noise.noise_of(key).plain
    return noise.spread_without_samples(key, reading.run)


def _sessions(side: Sequence[Reading]) -> int:
    return len(sessions([each.run for each in side])) if len(side) > 1 else 1


def _rebuilding(key: ResultKey, before: Sequence[Reading], after: Sequence[Reading]) -> float:
    """What another build of the test's runner may add. No repeat shrinks it."""
    rebuilt = {
        name for old in before for new in after for name in rebuilt_runners(old.run, new.run)
    }
    is_rebuilt = "core" in rebuilt if is_index_test(key) else bool(rebuilt - {"core"})
    return sqrt(2) * noise.REBUILT_RUNNER * is_rebuilt


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)
