"""Turns comparisons into the views that screens, cards and tables draw."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.i18n import _
from patchtoll.model.comparison import Comparison, Item, Overall, Series, Side, Verdict
from patchtoll.model.run import Better, ResultKey
from patchtoll.plain_text import one_line
from patchtoll.report.explain import explain
from patchtoll.report.layout import Layout
from patchtoll.report.names import side_views, verdict_text
from patchtoll.report.numbers import figure_text, percent_text, range_text, ratio_text
from patchtoll.report.view import (
    Cell,
    ComparisonView,
    MachinesView,
    Row,
    RowGroup,
    Score,
    SeriesView,
    SideView,
)
from patchtoll.report.wording.system import describe_change
from patchtoll.report.wording.verdict import verdict_words

_MARKS = {Verdict.SLOWER: "▼ ", Verdict.FASTER: "▲ "}


def present_comparison(comparison: Comparison, classic: bool = False) -> ComparisonView:
    runs = (*comparison.before.runs, *comparison.after.runs)
    items = {item.key: item for item in comparison.items}
    layout = Layout((r for run in runs for r in run.results if r.key in items), classic)
    cells = _cells(comparison)
    before, after = side_views((comparison.before, comparison.after))
    credits = dict.fromkeys(one_line(run.credit) for run in runs if run.credit)
    return ComparisonView(
        verdict=comparison.verdict,
        explanation=explain(comparison),
        machine=_machine(before, after),
        credit="; ".join(credits) or None,
        before=before,
        after=after,
        scores=tuple(
            Score(
                **_ratio_fields(overall),
                title=layout.title_of(overall.mode),
                caption=_caption(overall),
            )
            for overall in comparison.overall
        ),
        columns=layout.columns,
        groups=tuple(
            RowGroup(
                title=title,
                rows=tuple(
                    Row(
                        name=slot.name,
                        meaning=slot.meaning,
                        cells=tuple(cells[key] if key else None for key in slot.keys),
                        on_curve=slot.on_curve,
                    )
                    for slot in slots
                ),
            )
            for title, slots in layout.groups()
        ),
        curves=layout.curves(
            [
                (_("Before"), {key: item.before for key, item in items.items()}),
                (_("After"), {key: item.after for key, item in items.items()}),
            ]
        ),
        changes=_changes(comparison),
    )


def present_series(series: Series, classic: bool = False) -> SeriesView:
    sides = side_views(series.sides)
    views = {
        (first, second): replace(
            present_comparison(comparison, classic), before=sides[first], after=sides[second]
        )
        for (first, second), comparison in series.pairs.items()
    }
    later = range(1, len(sides))
    return SeriesView(
        sides=sides,
        against_first=tuple(views[0, side] for side in later),
        against_previous=tuple(views[side - 1, side] for side in later),
    )


def present_machines(title: str, machines: Sequence[tuple[str, Comparison]]) -> MachinesView:
    views = tuple((one_line(name), present_comparison(each)) for name, each in machines)
    credits = dict.fromkeys(view.credit for _name, view in views if view.credit)
    return MachinesView(title=one_line(title), credit="; ".join(credits) or None, machines=views)


def _ratio_fields(estimate: Item | Overall) -> dict[str, Any]:
    text = ratio_text(estimate.ratio)
    return {
        "ratio": estimate.ratio,
        "low": estimate.low,
        "high": estimate.high,
        "verdict": estimate.verdict,
        "text": text,
        "marked": _MARKS.get(estimate.verdict, "") + text,
        "range": range_text(estimate.low, estimate.high),
        "verdict_text": verdict_text(estimate.verdict),
        "words": verdict_words(estimate),
        "before": estimate.before,
        "after": estimate.after,
        "before_text": figure_text(estimate.before),
        "after_text": figure_text(estimate.after),
    }


def _cells(comparison: Comparison) -> dict[ResultKey, Cell]:
    before, after = _samples(comparison.before), _samples(comparison.after)
    in_overall = {ResultKey(test, of.mode) for of in comparison.overall for test in of.tests}
    return {
        item.key: Cell(
            **_ratio_fields(item),
            key=item.key,
            unit=one_line(item.unit),
            lower_is_better=item.better is Better.LOWER,
            in_overall=item.key in in_overall,
            before_samples=tuple(before.get(item.key, ())),
            after_samples=tuple(after.get(item.key, ())),
        )
        for item in comparison.items
    }


def _samples(side: Side) -> dict[ResultKey, list[float]]:
    samples: dict[ResultKey, list[float]] = {}
    for run in side.runs:
        for result in run.results:
            if result.ok:
                samples.setdefault(result.key, []).extend(result.samples)
    return samples


def _machine(before: SideView, after: SideView) -> str:
    """A side that names no computer must not borrow the other's."""
    if before.machine == after.machine:
        return after.machine
    return " → ".join(side.machine or _("Unnamed computer") for side in (before, after))


def _caption(overall: Overall) -> str:
    """A score over some of the tests says so, as it gets quoted without the warnings."""
    change = _score_change(overall)
    if overall.ratio is None or len(overall.tests) >= len(CORE_TESTS):
        return change
    return _("{change}, from {count} of {total} tests").format(
        change=change, count=len(overall.tests), total=len(CORE_TESTS)
    )


def _score_change(overall: Overall) -> str:
    if overall.ratio is None or overall.verdict is Verdict.NOT_COMPARABLE:
        return _("test score, not comparable")
    difference = percent_text(overall.ratio - 1)
    if overall.verdict is Verdict.SLOWER:
        return _("test score {percent} lower").format(percent=difference)
    if overall.verdict is Verdict.FASTER:
        return _("test score {percent} higher").format(percent=difference)
    if overall.verdict is Verdict.UNCHANGED:
        return _("test score unchanged")
    return _("test score within noise")


def _changes(comparison: Comparison) -> tuple[str, ...]:
    if comparison.changes:
        return tuple(one_line(describe_change(change)) for change in comparison.changes)
    if comparison.before.latest.measured_by_us and comparison.after.latest.measured_by_us:
        return (_("Nothing that PatchToll records has changed."),)
    return (_("These results do not record what changed in the system."),)
