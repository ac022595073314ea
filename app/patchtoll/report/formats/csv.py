"""CSV that Excel opens as it was meant. Column names are public: add them last, change none."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from patchtoll.model.comparison import Comparison, Item, Machines, Overall, Series, Side
from patchtoll.model.run import Better, ResultKey, Run
from patchtoll.plain_text import one_line
from patchtoll.report.documents import stored_keys
from patchtoll.report.layout import modes_of, score_key, test_order
from patchtoll.report.lines import credits_of
from patchtoll.report.names import Naming, SideView, side_view, side_views
from patchtoll.report.present import machine_of, pairs_in
from patchtoll.report.present_run import figure_cell

Line = Sequence[object]
_FORMULA_STARTS = ("=", "+", "-", "@")
_RESULT_COLUMNS = ("test", "name", "mode", "params", "metric", "unit", "better")
_RUN_COLUMNS = (*_RESULT_COLUMNS, "value", "index", "note", "label", "machine", "credit")
_COMPARISON_COLUMNS = (
    *_RESULT_COLUMNS,
    *("before", "after", "ratio", "low", "high", "verdict", "in_overall"),
    *("before_label", "after_label", "machine", "credit", "basis", "plain_ratio"),
)


def results_csv(subject: Run | Series | Machines, naming: Naming) -> str:
    """A line for each result."""
    if isinstance(subject, Run):
        return csv_text([_RUN_COLUMNS, *_run_lines(subject, naming)])
    lines: list[Line] = [_COMPARISON_COLUMNS]
    if isinstance(subject, Machines):
        for name, each in subject.machines:
            lines += _ratio_lines(each, side_views((each.before, each.after)), name, naming)
    else:
        views = side_views(subject.sides)
        for first, second in pairs_in(subject):
            sides = views[first], views[second]
            lines += _ratio_lines(subject.pairs[first, second], sides, machine_of(sides), naming)
    return csv_text(lines)


def csv_text(lines: Iterable[Line]) -> str:
    """Without the byte-order mark Excel reads UTF-8 as the local code page."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([inert(value) for value in line] for line in lines)
    return "\ufeff" + buffer.getvalue()


def inert(value: object) -> object:
    """A leading apostrophe is how spreadsheets are told that a cell is text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return float(f"{value:.10g}")
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _result(key: ResultKey, name: str, unit: str, better: Better) -> Line:
    params = " ".join(f"{param}={value}" for param, value in key.params)
    return key.test, name, key.mode, params, key.metric, unit, better


def _run_lines(run: Run, naming: Naming) -> Iterator[Line]:
    side = Side(runs=(run,))
    view = side_view(side)
    context = view.title, view.machine, "; ".join(credits_of(side))
    modes = modes_of(result.key for result in run.results)
    for of in sorted(run.results, key=lambda of: (modes.index(of.mode), test_order(of.key))):
        cell, name = figure_cell(of), naming.test(of.key, of.name)
        result = _result(of.key, name, of.unit, of.better)
        yield *result, cell.value, cell.index, cell.note, *context


def _ratio_lines(
    comparison: Comparison, sides: Sequence[SideView], machine: str, naming: Naming
) -> Iterator[Line]:
    both = comparison.before, comparison.after
    context = sides[0].title, sides[1].title, machine, "; ".join(credits_of(*both))
    carried = {r.key: r.name for run in comparison.runs for r in run.results}
    in_overall = {ResultKey(test, of.mode) for of in comparison.overall for test in of.tests}
    stored = stored_keys(comparison)

    def line(key: ResultKey, name: str, unit: str, better: Better, of: Item | Overall) -> Line:
        ratio = of.before, of.after, of.ratio, of.low, of.high, of.verdict, key in in_overall
        result = _result(stored.get(key, key), name, unit, better)
        return *result, *ratio, *context, of.basis, of.plain_ratio

    items = sorted(comparison.items, key=lambda item: test_order(item.key))
    for mode in modes_of(item.key for item in items):
        for item in (item for item in items if item.key.mode == mode):
            name = naming.test(item.key, carried.get(item.key))
            yield line(item.key, name, item.unit, item.better, item)
        for overall in (each for each in comparison.overall if each.mode == mode):
            yield line(score_key(mode), naming.score(comparison.runs), "", Better.HIGHER, overall)
