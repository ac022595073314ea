"""CSV with one row for each result. Its column names are the same in every language."""

from collections.abc import Iterator

from patchtoll.model.run import Better, ResultKey
from patchtoll.report.formats.spreadsheet import csv_text
from patchtoll.report.outline import pairs_of
from patchtoll.report.view import ComparisonView, Exportable, RatioView, RunView, SeriesView

_RESULT_COLUMNS = ("test", "name", "mode", "params", "metric", "unit", "better")
_RUN_COLUMNS = (*_RESULT_COLUMNS, "value", "index", "note", "label", "machine", "credit")
_RATIO_COLUMNS = ("before", "after", "ratio", "low", "high", "verdict")
_COMPARISON_COLUMNS = (
    *_RESULT_COLUMNS,
    *_RATIO_COLUMNS,
    *("in_overall", "before_label", "after_label", "machine", "credit"),
)


def csv(view: Exportable) -> str:
    if isinstance(view, RunView):
        return csv_text([_RUN_COLUMNS, *_run_rows(view)])
    if isinstance(view, SeriesView):
        named = [(pair.machine, pair) for _title, pair in pairs_of(view)]
    else:
        named = list(view.machines)
    rows = [row for machine, pair in named for row in _comparison_rows(pair, machine)]
    return csv_text([_COMPARISON_COLUMNS, *rows])


def _result(key: ResultKey, name: str, unit: str, lower_is_better: bool) -> tuple[str, ...]:
    params = " ".join(f"{param}={value}" for param, value in key.params)
    better = Better.LOWER if lower_is_better else Better.HIGHER
    return key.test, name, key.mode, params, key.metric, unit, better


def _rounded(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.10g}")


def _ratio(of: RatioView) -> tuple[object, ...]:
    return *map(_rounded, (of.before, of.after, of.ratio, of.low, of.high)), of.verdict


def _comparison_rows(view: ComparisonView, machine: str) -> Iterator[tuple[object, ...]]:
    context = (view.before.title, view.after.title, machine, view.credit)
    for position, column in enumerate(view.columns):
        for row in (row for group in view.groups for row in group.rows):
            if cell := row.cells[position]:
                result = _result(cell.key, row.name, cell.unit, cell.lower_is_better)
                yield *result, *_ratio(cell), cell.in_overall, *context
        for score in view.scores:
            if score.title == column.title:
                key = ResultKey("overall", column.mode, metric="index")
                yield *_result(key, score.caption, "", False), *_ratio(score), False, *context


def _run_rows(view: RunView) -> Iterator[tuple[object, ...]]:
    context = (view.side.title, view.side.machine, view.credit)
    for position in range(len(view.columns)):
        for row in (row for group in view.groups for row in group.rows):
            if cell := row.cells[position]:
                result = _result(cell.key, row.name, cell.unit, cell.lower_is_better)
                yield *result, _rounded(cell.value), _rounded(cell.index), cell.note, *context
