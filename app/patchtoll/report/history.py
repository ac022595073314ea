"""One computer's runs over time: each figure against a baseline, and where the system changed."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from patchtoll.analysis.changes import state_changes
from patchtoll.analysis.eligibility import (
    best_baselines,
    disturbance,
    is_cached,
    obstacle_between,
    platform_of,
    task_of,
)
from patchtoll.analysis.pools import calm_figure, lowest_floors
from patchtoll.analysis.readings import sign_of
from patchtoll.catalogue.tests import TESTS, index_value, is_index_test
from patchtoll.i18n import N_, _, format_date
from patchtoll.model.diagnosis import WarningCode
from patchtoll.model.figures import figure_of
from patchtoll.model.order import times_on_a_chart
from patchtoll.model.run import Better, Mode, Result, ResultKey, Run
from patchtoll.plain_text import one_line
from patchtoll.report import names
from patchtoll.report.layout import row_key
from patchtoll.report.wording.system import describe_change

SCORE = "score"  # stands in a key for the index
_DISTURBANCES = {
    WarningCode.SUSPENDED: N_("Slept during the run"),
    WarningCode.POWER_CHANGED: N_("Power changed during the run"),
    WarningCode.BUSY: N_("Other programs were busy"),
    WarningCode.HOST_BUSY: N_("The host was busy"),
}


def disturbance_note(run: Run) -> str:
    """Empty for an undisturbed run."""
    code = disturbance(run)
    return _(_DISTURBANCES.get(code, N_("Disturbed"))) if code else ""


def flagged(name: str, *runs: Run) -> str:
    """The sign goes first, where a shortened name still shows it."""
    return f"⚠ {name}" if any(map(disturbance, runs)) else name


@dataclass(frozen=True, slots=True)
class TrendValue:
    value: float
    unit: str
    ratio: float  # speed over the baseline's


@dataclass(frozen=True, slots=True)
class Mark:
    title: str
    details: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    keys: tuple[ResultKey, ...]  # one for each mode


def heat_map_rows(measures: Sequence[Measure]) -> list[tuple[str, ResultKey]]:
    """Each row's name and key. Those for all threads come last."""
    rows = [(names.in_mode(of.name, key.mode), key) for of in measures for key in of.keys]
    return sorted(rows, key=lambda row: row[1].mode is Mode.ALL)


class _Track:
    """One result through the runs, by position. Only numbers, as there may be very many."""

    def __init__(self, runs: int) -> None:
        self.plain, self.steady = array("d", [0] * runs), array("d", [0] * runs)
        self.like: dict[int, Result] = {}  # one result stands for all that did the same work


class Timeline:
    """Only like is set against like: what Compare refuses, or part of the index, is a gap."""

    def __init__(
        self,
        runs: Sequence[Run],
        pinned: str | None,
        states: dict[str, str],
        with_figures: Callable[[Run], Run] = lambda run: run,
    ) -> None:
        self.runs = [run for run in runs if run.started]
        self.moments = names.Moments(self.runs)
        self.times = times_on_a_chart(self.runs, datetime.now(UTC))
        self.pinned = next((n for n, run in enumerate(self.runs) if run.id == pinned), None)
        self.marks = _marks(self.runs, states)  # by the position of the run after the change
        self._tracks: dict[ResultKey, _Track] = defaultdict(lambda: _Track(len(self.runs)))
        self._readings: dict[ResultKey, dict[int, TrendValue]] = {}
        floors, alike = lowest_floors(self.runs), dict[Hashable, Result]()
        for position, run in enumerate(map(with_figures, self.runs)):
            platform = platform_of(run)
            for result in run.results:
                if figure := figure_of(result):
                    key = result.key
                    track, work = self._tracks[key], (key, platform, task_of(result))
                    track.like[position] = alike.setdefault(work, result)
                    track.plain[position] = figure
                    track.steady[position] = calm_figure(result, floors) or 0

    def title(self, position: int) -> str:
        run = self.runs[position]
        name = flagged(names.run_title(run, self.moments)[:60], run)
        return " · ".join(filter(None, (name, disturbance_note(run))))

    def day(self, position: int) -> str:
        started = self.runs[position].started
        return format_date(started) if started else ""

    def heading(self, position: int) -> tuple[str, str]:
        """A run's day and time, with the signs for a changed system and a disturbed run."""
        run, sign = self.runs[position], "◆ " * (position in self.marks)
        return sign + self.day(position), flagged(self.moments.time_of(run), run)

    @property
    def basis(self) -> str:
        if self.pinned is None:
            return _("Speed ÷ the first calm run's")
        return _("Speed ÷ the pinned run's")

    def measures(self, classic: bool = False) -> list[Measure]:
        """The score, then each test in the catalogue's order."""
        modes = sorted({key.mode for key in self._tracks if is_index_test(key)}, reverse=True)
        places = {test: place for place, test in enumerate(TESTS)}
        grouped: dict[ResultKey, list[ResultKey]] = defaultdict(list)
        for key in sorted(self._tracks, key=lambda key: places.get(key.test, len(places))):
            grouped[row_key(key)].append(key)
        score = Measure(_("Test score"), tuple(ResultKey(SCORE, mode) for mode in modes))
        return ([score] if modes else []) + [
            Measure(self._name(keys[0], classic), tuple(sorted(keys, reverse=True)))
            for keys in grouped.values()
        ]

    def _name(self, key: ResultKey, classic: bool) -> str:
        return names.test_name(key, next(iter(self._tracks[key].like.values())).name, classic)

    def readings(self, key: ResultKey) -> dict[int, TrendValue]:
        """By the position of the run."""
        if key not in self._readings:
            read = self._scores if key.test == SCORE else self._figures
            self._readings[key] = read(key)
        return self._readings[key]

    def _figures(self, key: ResultKey) -> dict[int, TrendValue]:
        track = self._tracks[key]
        # One run on a RAM disk must not push all the real disk's figures off the chart.
        last = max(track.like, key=lambda position: (not is_cached(track.like[position]), position))
        newest = track.like[last]
        plain = {
            position: track.plain[position]
            for position, like in track.like.items()
            if not obstacle_between(self.runs[position], like, self.runs[last], newest)
        }
        steady = {n: track.steady[n] for n in plain if track.steady[n]}
        return self._against_baseline(plain, steady, names.unit_text(newest.unit), newest.better)

    def _scores(self, key: ResultKey) -> dict[int, TrendValue]:
        found: dict[int, tuple[int, Hashable, float]] = {}
        steady: dict[int, float] = {}
        in_index = {
            k: of for k, of in self._tracks.items() if k.mode == key.mode and is_index_test(k)
        }
        for position, run in enumerate(self.runs):
            for index in run.indexes:
                if index.mode == key.mode and index.value:
                    used = {k: of for k, of in in_index.items() if position in of.like}
                    # Results that did the same work are one object.
                    make_up = tuple(id(of.like[position]) for of in used.values())
                    found[position] = len(index.tests), make_up, index.value
                    if score := _steady_score(used, position):
                        steady[position] = score
        if not found:
            return {}
        fullest = max(reversed(found.values()), key=lambda entry: entry[0])[1]
        plain = {n: value for n, (_count, make_up, value) in found.items() if make_up == fullest}
        return self._against_baseline(plain, steady, "", Better.HIGHER)

    def _against_baseline(
        self, plain: dict[int, float], steady: dict[int, float], unit: str, better: Better
    ) -> dict[int, TrendValue]:
        """Steady figures are higher than plain ones, so each kind is set only against its own."""
        usable = best_baselines([self.runs[position] for position in plain])
        first = next((n for n in plain if usable and self.runs[n] is usable[0]), min(plain))
        base = self.pinned if self.pinned is not None and self.pinned in plain else first
        # A baseline with no steady figure is joined to them through the first run that has both.
        link = next((n for n in (base, *plain) if n in steady), base)
        steady_base = steady.get(link, 1) * plain[base] / plain[link]
        readings = {}
        for n in plain:
            value, of_base = (steady[n], steady_base) if n in steady else (plain[n], plain[base])
            readings[n] = TrendValue(value, unit, (value / of_base) ** sign_of(better))
        return readings


def _steady_score(tracks: dict[ResultKey, _Track], position: int) -> float | None:
    """If most of its tests were calm. The others count with their plain figures."""
    if sum(bool(of.steady[position]) for of in tracks.values()) <= len(tracks) / 2:
        return None
    return index_value(
        {key: of.steady[position] or of.plain[position] for key, of in tracks.items()}
    )


def _marks(runs: Sequence[Run], states: dict[str, str]) -> dict[int, Mark]:
    marks = {}
    for position, (before, after) in enumerate(pairwise(runs), 1):
        titles, details = [], []
        if (state := states.get(after.id)) and state != states.get(before.id):
            titles.append(one_line(state))
        for change in state_changes(before.system, after.system):
            titles.append(_(change.fact.mark or change.fact.title))
            details.append(describe_change(change))
        if titles:
            title = ", ".join(dict.fromkeys(titles))
            marks[position] = Mark(title, tuple(details) or (title,))
    return marks
