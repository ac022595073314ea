"""Turns one run into the view that screens, cards and tables draw."""

from collections.abc import Iterator

from patchtoll.catalogue.tests import baseline_of, index_value
from patchtoll.i18n import _, ngettext
from patchtoll.model.comparison import Side
from patchtoll.model.figures import figure_of
from patchtoll.model.run import Better, Index, Kind, Result, Run, Status
from patchtoll.plain_text import one_line
from patchtoll.report.layout import Layout
from patchtoll.report.names import mode_title, side_view
from patchtoll.report.numbers import figure_text
from patchtoll.report.view import FigureCell, FigureGroup, FigureRow, IndexView, RunView

_FULL_INDEX_TESTS = 12


def present_run(run: Run, classic: bool = False) -> RunView:
    layout = Layout(run.results, classic)
    cells = {result.key: _cell(result) for result in run.results}
    return RunView(
        side=side_view(Side(runs=(run,))),
        credit=one_line(run.credit) if run.credit else None,
        indexes=tuple(_index(index, index.value) for index in run.indexes if index.value),
        columns=layout.columns,
        groups=tuple(
            FigureGroup(
                title=title,
                rows=tuple(
                    FigureRow(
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
        curves=layout.curves([(_("This run"), {key: cell.value for key, cell in cells.items()})]),
        notes=tuple(_notes(run)),
    )


def _index(index: Index, value: float) -> IndexView:
    caption = _("test score")
    if 0 < len(index.tests) < _FULL_INDEX_TESTS:
        caption = _("test score, {count} of 12 tests").format(count=len(index.tests))
    return IndexView(
        title=mode_title(index.mode, [index.copies]),
        value=value,
        text=figure_text(value),
        caption=caption,
    )


def _cell(result: Result) -> FigureCell:
    value = figure_of(result)
    text, note = figure_text(value), one_line(result.reason or "")
    if result.status is Status.FAILED:
        text = _("failed")
    elif result.status is Status.UNSUPPORTED:
        text = _("not supported")
    elif result.details.get("cached"):
        note = _("The cache could not be bypassed here, so this is not disk speed.")
    return FigureCell(
        key=result.key,
        value=value,
        text=text,
        unit=one_line(result.unit),
        lower_is_better=result.better is Better.LOWER,
        index=index_value({result.key: value}) if value and baseline_of(result.key) else None,
        note=note,
        samples=result.samples,
    )


def _notes(run: Run) -> Iterator[str]:
    if run.kind is Kind.IMPORT:
        yield _("Imported figures have no samples and no measured protection state.")
    if run.kind is Kind.QUICK:
        yield _("A quick run has fewer samples, so only larger changes will show.")
    if run.conditions.suspended:
        yield _("The computer slept during this run, so it is never chosen as a baseline.")
    if any(result.details.get("cached") for result in run.results):
        yield _("The cache could not be bypassed in this folder, so no figure here is disk speed.")
    if failed := len({result.test for result in run.results if result.status is Status.FAILED}):
        yield ngettext(
            "{count} test failed. The other results stand.",
            "{count} tests failed. The other results stand.",
            failed,
        ).format(count=failed)
