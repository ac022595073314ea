"""Arranges results into a table and curves, for runs and comparisons alike."""

from collections.abc import Iterable, Mapping, Sequence

from patchtoll.catalogue.params import PARAM_TITLES, param_text
from patchtoll.catalogue.spec import GROUP_TITLES, Group
from patchtoll.catalogue.tests import CLOCK, TESTS, group_of, is_index_test
from patchtoll.i18n import _
from patchtoll.model.run import Mode, Result, ResultKey
from patchtoll.report.model import Cell, Column, Curve, Row, RowKind, Table
from patchtoll.report.names import Naming, mode_title, test_name

_TEST_ORDER = {test: position for position, test in enumerate(TESTS)}
_GROUP_ORDER = {group: position for position, group in enumerate(Group)}
_MODE_ORDER = {mode: position for position, mode in enumerate(Mode)}
_FEWEST_CURVE_POINTS = 3


def score_key(mode: Mode) -> ResultKey:
    return ResultKey("overall", mode, metric="index")


def group_key(group: str, mode: Mode) -> ResultKey:
    return ResultKey(group, mode, metric="group")


def test_order(key: ResultKey) -> tuple[int, int]:
    return _GROUP_ORDER[group_of(key.test)], _TEST_ORDER.get(key.test, len(TESTS))


def modes_of(keys: Iterable[ResultKey]) -> list[Mode]:
    modes = dict.fromkeys(key.mode for key in keys)
    return sorted(modes, key=lambda mode: _MODE_ORDER.get(mode, len(Mode)))


def results_table(
    tests: Mapping[ResultKey, Cell],
    totals: Mapping[ResultKey, Cell],
    results: Sequence[Result],
    naming: Naming,
) -> Table:
    """The score, then each group's heading and tests, with a column for each mode.

    `totals` holds the scores and the groups' ratios. `results` only supply names and thread
    counts, so a test needs none.
    """
    modes = modes_of(tests)
    carried = {result.key: result.name for result in results}
    on_curves = {key for points in _curve_points(tests).values() for key in points.values()}
    groups: dict[Group, dict[ResultKey, Row]] = {}
    for key in sorted(tests, key=test_order):
        spec = TESTS.get(key.test)
        groups.setdefault(group_of(key.test), {})[key._replace(mode=Mode.SINGLE)] = Row(
            naming.test(key, carried.get(key)),
            tuple(tests.get(key._replace(mode=mode)) for mode in modes),
            meaning=_(spec.meaning) if spec else "",
            core=is_index_test(key) or key.test == CLOCK,
            on_curve=key in on_curves,
        )
    scores = tuple(totals.get(score_key(mode)) for mode in modes)
    rows = [Row(_("Test score"), scores, RowKind.SCORE)] if any(scores) else []
    for group, members in groups.items():
        ratios = tuple(totals.get(group_key(group, mode)) for mode in modes)
        if any(ratios) or len(groups) > 1:
            meaning = _("The geometric mean of this group's tests, with a verdict of its own.")
            core = any(row.core for row in members.values())
            rows.append(Row(_(GROUP_TITLES[group]), ratios, RowKind.HEADING, meaning, core=core))
        rows += members.values()
    titles = [mode_title(mode, (r.copies for r in results if r.mode == mode)) for mode in modes]
    if modes == [Mode.FIXED]:
        titles = [_("Result")]
    columns = (Column(title, mode=mode) for title, mode in zip(titles, modes, strict=True))
    return Table(corner=_("Test"), columns=tuple(columns), rows=tuple(rows))


def curves_of(
    tests: Mapping[ResultKey, Cell], lines: Sequence[tuple[str, Mapping[ResultKey, float | None]]]
) -> tuple[Curve, ...]:
    """`lines` names each line and gives its figures."""
    curves = []
    for (key, param), points in _curve_points(tests).items():
        xs = sorted(points)
        drawn = tuple((name, tuple(of.get(points[x]) for x in xs)) for name, of in lines)
        unit = tests[points[xs[0]]].unit
        if any(any(figures) for _name, figures in drawn):
            curves.append(
                Curve(
                    key=key,
                    title=f"{test_name(key)} ({unit})" if unit else test_name(key),
                    x_title=_(PARAM_TITLES.get(param, param)),
                    x=tuple(xs),
                    x_labels=tuple(param_text(param, x) for x in xs),
                    lines=drawn,
                )
            )
    return tuple(curves)


def _curve_points(keys: Iterable[ResultKey]) -> dict[tuple[ResultKey, str], dict[float, ResultKey]]:
    curves: dict[tuple[ResultKey, str], dict[float, ResultKey]] = {}
    for key in keys:
        spec = TESTS.get(key.test)
        if not (spec and spec.curve and key.metric == spec.metrics[0].id):
            continue
        params = dict(key.params)
        x = params.pop(spec.curve, None)
        if isinstance(x, int | float) and x > 0:
            rest = key._replace(params=tuple(params.items()))
            curves.setdefault((rest, spec.curve), {})[x] = key
    return {name: of for name, of in curves.items() if len(of) >= _FEWEST_CURVE_POINTS}
