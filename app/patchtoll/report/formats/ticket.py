"""Plain text, short enough for a ticket and readable in a proportional font."""

from collections.abc import Iterator

from patchtoll import __version__
from patchtoll.i18n import _, ngettext
from patchtoll.model.comparison import CHANGED
from patchtoll.report.names import side_line
from patchtoll.report.outline import (
    comparison_facts,
    credit_line,
    index_lines,
    legend,
    marked_name,
    pairs_of,
    run_facts,
)
from patchtoll.report.view import ComparisonView, Exportable, MachinesView, Row, RunView

_MOST_ROWS = 18


def ticket(view: Exportable) -> str:
    if isinstance(view, RunView):
        lines = list(_run(view))
    elif isinstance(view, MachinesView):
        lines = [view.title, *([credit_line(view.credit)] if view.credit else [])]
        lines += _briefs(list(view.machines))
    else:
        lines = list(_comparison(view.main))
        if len(view.sides) > 2:
            lines += ["", *(side_line(side) for side in view.sides), *_briefs(pairs_of(view))]
    return "\n".join([*lines, "", f"PatchToll {__version__}", ""])


def _scores(view: ComparisonView) -> Iterator[str]:
    for score in view.scores:
        spread = f" ({score.range})" if score.range else ""
        yield f"{score.title}: {score.marked}{spread}, {score.caption}"


def _briefs(views: list[tuple[str, ComparisonView]]) -> Iterator[str]:
    for title, view in views:
        yield from ("", f"{title}: {view.explanation.headline}")
        yield from (f"  {line}" for line in _scores(view))


def _comparison(view: ComparisonView) -> Iterator[str]:
    words = view.explanation
    yield from (words.headline, words.summary, "", *comparison_facts(view), *_scores(view), "")
    yield f"{_('What changed')}: {'; '.join(view.changes)}"
    yield f"{_('Likely reason')}: {words.reason}"
    if words.everyday:
        yield words.everyday
    yield f"{_('What to do next')}: {words.next_step}"
    yield from (f"! {warning}" for warning in words.warnings)
    yield from ("", " / ".join(column.title for column in view.columns))
    yield from _rows([row for group in view.groups for row in group.rows])
    yield legend(view)


def _rows(rows: list[Row]) -> Iterator[str]:
    """The index tests always, so that the score can be checked; then what moved; waits last."""

    def rank(position: int) -> tuple[bool, bool, bool]:
        cells = [cell for cell in rows[position].cells if cell]
        moved = any(cell.verdict in CHANGED for cell in cells)
        is_wait = any(cell.is_wait for cell in cells)
        return not any(cell.in_overall for cell in cells), not moved, is_wait

    for position in sorted(sorted(range(len(rows)), key=rank)[:_MOST_ROWS]):
        row = rows[position]
        cells = [cell for cell in row.cells if cell]
        name = marked_name(row.name, max(cells, key=lambda cell: cell.in_overall))
        yield f"{name}: {' / '.join(cell.marked if cell else '–' for cell in row.cells)}"
    yield from _left_out(len(rows))


def _left_out(count: int) -> Iterator[str]:
    if (more := count - _MOST_ROWS) > 0:
        yield ngettext(
            "{count} more result is in the other export formats.",
            "{count} more results are in the other export formats.",
            more,
        ).format(count=more)


def _run(view: RunView) -> Iterator[str]:
    yield from (*run_facts(view), *index_lines(view), *view.notes, "")
    yield " / ".join(column.title for column in view.columns)
    rows = [row for group in view.groups for row in group.rows]
    for row in rows[:_MOST_ROWS]:
        unit = next(cell.unit for cell in row.cells if cell)
        yield f"{row.name}: {' / '.join(cell.text if cell else '–' for cell in row.cells)} {unit}"
    yield from _left_out(len(rows))
