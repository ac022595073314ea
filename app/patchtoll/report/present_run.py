"""Makes the `Report` of a single run."""

from collections.abc import Iterator
from dataclasses import replace

from patchtoll.analysis.circumstances import kept_stalling
from patchtoll.analysis.eligibility import is_cached, spared_kva_shadow
from patchtoll.analysis.warnings import ELEVATED
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.catalogue.tests import index_value, is_index_test
from patchtoll.i18n import _, counted
from patchtoll.model.comparison import Side
from patchtoll.model.figures import figure_of
from patchtoll.model.run import Better, Index, Kind, Result, Run, Status
from patchtoll.plain_text import one_line
from patchtoll.report.curves import curves_of
from patchtoll.report.layout import score_key
from patchtoll.report.lines import credits_of, distinct, grouped
from patchtoll.report.model import Cell, KeyFigure, Report, Section, SectionKind
from patchtoll.report.names import Naming, mode_title, side_view, unit_text
from patchtoll.report.numbers import figure_text
from patchtoll.report.run_state import faults_of, state_sections
from patchtoll.report.tables import chart_of, results_table
from patchtoll.report.wording.refusals import refusal_advice
from patchtoll.report.wording.verdict import unsteady_note


def present_run(side: Side, naming: Naming) -> Report:
    """Of the side's latest run. What else the side knows is as private as its programs."""
    run = side.latest
    if not naming.programs:
        side = Side(runs=(run,))
    view = side_view(side)
    cells = {result.key: figure_cell(result) for result in run.results}
    table = results_table(cells, {}, run.results, naming)
    scored = any(cell.index for cell in cells.values())
    score = naming.score_in_prose([run])
    note = _("The {score} is the geometric mean of the Index column, not everyday speed.")
    purpose = _("The {score} is for comparing runs. It is not everyday speed.")
    notes = grouped((row.name, c.note) for row in table.rows for c in row.filled if c.note)
    legend = (
        _("Bars: each test's part in the {score}.").format(score=score) if scored else "",
        _("↓ lower is better") if any(cell.lower_is_better for cell in cells.values()) else "",
    )
    return Report(
        headline=_("Check-up") if run.kind is Kind.CHECK else view.title,
        summary="" if run.kind is Kind.CHECK else purpose.format(score=score),
        key_figures=tuple(_index(index, score) for index in run.indexes if index.value),
        machine=view.machine,
        classic=naming.classic,
        score_name=naming.score([run]),
        sides=((_("Run"), view),),
        credits=credits_of(side),
        warnings=(*faults_of(run, side.culprits), *_run_warnings(run)),
        tables=(replace(table, note=note.format(score=score) if run.indexes else ""),),
        charts=(chart_of(table),),
        legend=distinct(legend),
        sections=(
            *state_sections(side),
            *[Section(SectionKind.NOTES, _("Notes"), notes)] * bool(notes),
        ),
        curves=curves_of(cells, [(_("This run"), {key: c.value for key, c in cells.items()})]),
    )


def _index(index: Index, score: str) -> KeyFigure:
    caption = score
    if 0 < len(index.tests) < len(CORE_TESTS):
        caption = _("{score}, {count} of 12 tests").format(score=score, count=len(index.tests))
    cell = Cell(figure_text(index.value), index.value, key=score_key(index.mode))
    return KeyFigure(mode_title(index.mode, [index.copies]), cell, caption)


def figure_cell(result: Result) -> Cell:
    value = figure_of(result)
    text, note = figure_text(value), one_line(result.reason or "")
    if result.status is Status.FAILED:
        text = _("failed")
    elif result.status is Status.UNSUPPORTED:
        text = _("not supported")
    elif is_cached(result):
        note = _("The cache could not be bypassed here, so this is not disk speed.")
    return Cell(
        text,
        value,
        note=note,
        key=result.key,
        unit=unit_text(result.unit),
        lower_is_better=result.better is Better.LOWER,
        index=index_value({result.key: value}) if value and is_index_test(result.key) else None,
        samples=(result.samples,),
    )


def _run_warnings(run: Run) -> Iterator[str]:
    if run.kind is Kind.IMPORT:
        yield _("Imported figures have no samples and no measured protection state.")
    if run.kind is Kind.QUICK:
        yield _("A quick run has fewer samples, so only larger changes will show.")
    if spared_kva_shadow(run.system):
        yield _(ELEVATED)
    if unsteady := unsteady_note(run):
        yield unsteady
    if kept_stalling(run):
        longest_ms = max(result.steady.longest_stall_ms for result in run.results if result.steady)
        yield _("The tests kept freezing, for up to {ms} ms at a time.").format(
            ms=round(longest_ms)
        )
    if any(is_cached(result) for result in run.results):
        yield _("The cache could not be bypassed in this folder, so no figure here is disk speed.")
    if failed := len({result.test for result in run.results if result.status is Status.FAILED}):
        yield counted(
            "{count} test failed. The other results stand.",
            "{count} tests failed. The other results stand.",
            failed,
        )
    yield from distinct(refusal_advice(result.details.get("refused_by")) for result in run.results)
