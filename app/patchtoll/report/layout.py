"""Arranges results into groups, rows, columns and curves, for runs and comparisons alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from patchtoll.catalogue.params import PARAM_TITLES, param_text
from patchtoll.catalogue.spec import GROUP_TITLES, Group
from patchtoll.catalogue.tests import TESTS, group_of
from patchtoll.i18n import _
from patchtoll.model.run import Mode, Result, ResultKey
from patchtoll.report.names import mode_title, test_name
from patchtoll.report.view import Column, Curve

_TEST_ORDER = {test: position for position, test in enumerate(TESTS)}
_MODE_ORDER = {mode: position for position, mode in enumerate(Mode)}
_FEWEST_CURVE_POINTS = 3


@dataclass(frozen=True, slots=True)
class Slot:
    """A row before its figures are filled in."""

    name: str
    meaning: str
    keys: tuple[ResultKey | None, ...]  # one for each column
    on_curve: bool


class Layout:
    def __init__(self, results: Iterable[Result], classic: bool) -> None:
        self._classic = classic
        self._results: dict[ResultKey, Result] = {}
        copies: dict[Mode, set[int | None]] = {}
        for result in results:
            self._results[result.key] = result
            copies.setdefault(result.mode, set()).add(result.copies)
        modes = sorted(copies, key=lambda mode: _MODE_ORDER.get(mode, len(Mode)))
        self.columns = tuple(
            Column(mode=mode, title=mode_title(mode, copies[mode])) for mode in modes
        )
        if modes == [Mode.FIXED]:
            self.columns = (Column(mode=Mode.FIXED, title=_("Result")),)
        self._curves = self._find_curves()

    def title_of(self, mode: Mode) -> str:
        return next(column.title for column in self.columns if column.mode == mode)

    def groups(self) -> list[tuple[str, list[Slot]]]:
        rows: dict[ResultKey, dict[Mode, ResultKey]] = {}
        for key in sorted(self._results, key=lambda key: _TEST_ORDER.get(key.test, len(TESTS))):
            rows.setdefault(key._replace(mode=Mode.SINGLE), {})[key.mode] = key
        on_curves = {key for points in self._curves.values() for key in points.values()}
        slots: dict[Group, list[Slot]] = {group: [] for group in Group}
        for by_mode in rows.values():
            key = next(iter(by_mode.values()))
            spec = TESTS.get(key.test)
            slots[group_of(key.test)].append(
                Slot(
                    name=test_name(key, self._results[key].name, self._classic),
                    meaning=_(spec.meaning) if spec else "",
                    keys=tuple(by_mode.get(column.mode) for column in self.columns),
                    on_curve=key in on_curves,
                )
            )
        return [(_(GROUP_TITLES[group]), filled) for group, filled in slots.items() if filled]

    def curves(
        self, lines: Sequence[tuple[str, Mapping[ResultKey, float | None]]]
    ) -> tuple[Curve, ...]:
        curves = []
        for (rest, param), points in self._curves.items():
            xs = sorted(points)
            drawn = tuple((name, tuple(of.get(points[x]) for x in xs)) for name, of in lines)
            if any(any(figures) for _name, figures in drawn):
                curves.append(
                    Curve(
                        title=test_name(rest),
                        x_title=_(PARAM_TITLES.get(param, param)),
                        unit=self._results[points[xs[0]]].unit,
                        x=tuple(xs),
                        x_labels=tuple(param_text(param, x) for x in xs),
                        lines=drawn,
                    )
                )
        return tuple(curves)

    def _find_curves(self) -> dict[tuple[ResultKey, str], dict[float, ResultKey]]:
        curves: dict[tuple[ResultKey, str], dict[float, ResultKey]] = {}
        for key in self._results:
            spec = TESTS.get(key.test)
            if not (spec and spec.curve and key.metric == spec.metrics[0].id):
                continue
            params = dict(key.params)
            x = params.pop(spec.curve, None)
            if isinstance(x, int | float) and x > 0:
                rest = key._replace(params=tuple(params.items()))
                curves.setdefault((rest, spec.curve), {})[x] = key
        return {name: of for name, of in curves.items() if len(of) >= _FEWEST_CURVE_POINTS}
