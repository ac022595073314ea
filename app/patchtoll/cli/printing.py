"""Runs and comparisons as terminal text."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from patchtoll.cli.terminal import console, table
from patchtoll.i18n import _
from patchtoll.model.comparison import Verdict
from patchtoll.report import outline
from patchtoll.report.view import (
    Cell,
    ComparisonView,
    Exportable,
    MachinesView,
    RatioView,
    RunView,
)

_STYLES = {Verdict.SLOWER: "bold red", Verdict.FASTER: "bold bright_blue"}


def print_view(view: Exportable, figures: bool = False) -> None:
    out = console()
    if isinstance(view, RunView):
        _print_run(out, view)
    elif isinstance(view, MachinesView):
        out.print(view.title, style="bold")
        _print_side_by_side(out, list(view.machines))
        if view.credit:
            out.print(outline.credit_line(view.credit))
    else:
        _print_comparison(out, view.main, figures)
        if len(view.sides) > 2:
            _print_side_by_side(out, outline.pairs_of(view))


def print_section(out: Console, title: str, lines: Iterable[str]) -> None:
    out.print(f"\n{title}", style="bold")
    for line in lines:
        for place, part in enumerate(Text(line).wrap(out, out.width - 4)):
            out.print(f"  {' ' if place else '-'} {part.plain.rstrip()}")


def _styled(ratio: RatioView) -> Text:
    return Text(ratio.marked, style=_STYLES.get(ratio.verdict, ""))


def _print_table(out: Console, title: str, rows: outline.Table) -> None:
    grid = table(title, *rows.titles[1:], right=rows.figures)
    for row in rows.rows:
        grid.add_row(*(cell if isinstance(cell, str) else _styled(cell) for cell in row))
    out.print()
    out.print(grid)


def _print_side_by_side(out: Console, views: list[tuple[str, ComparisonView]]) -> None:
    for title, rows in outline.side_by_side(views):
        _print_table(out, title, rows)
    out.print()
    for title, view in views:
        out.print(f"{title}: {view.explanation.headline}")


def _print_comparison(out: Console, view: ComparisonView, figures: bool) -> None:
    out.print(view.explanation.headline, style=_STYLES.get(view.verdict, "bold"))
    out.print(view.explanation.summary, end="\n\n")
    for fact in outline.comparison_facts(view):
        out.print(fact)
    if figures or not view.scores:
        for position, column in enumerate(view.columns):
            _print_table(out, column.title, outline.ratio_table(view, position))
    else:
        _print_ratios(out, view)
    out.print()
    for score in view.scores:
        out.print(
            Text.assemble(f"{score.title}: ", _styled(score), f", {score.caption}. {score.words}")
        )
    out.print(outline.legend(view), style="dim")
    for title, lines in outline.comparison_sections(view):
        print_section(out, title, lines)


def _print_ratios(out: Console, view: ComparisonView) -> None:
    titles = [title for column in view.columns for title in (column.title, _("Range"))]
    grid = table(_("Speed after ÷ before"), *titles, right=tuple(range(1, len(titles) + 1)))
    for group in view.groups:
        grid.add_row(Text(group.title, style="bold"))
        for row in group.rows:
            first = next(cell for cell in row.cells if cell)
            grid.add_row(f"  {outline.marked_name(row.name, first)}", *_ratio_cells(row.cells))
    out.print()
    out.print(grid)


def _ratio_cells(cells: Sequence[Cell | None]) -> Iterable[Text | str]:
    for cell in cells:
        if cell is None:
            yield from ("", "")
        else:
            yield from (_styled(cell), Text(cell.range or cell.verdict_text, style="dim"))


def _print_run(out: Console, view: RunView) -> None:
    for fact in outline.run_facts(view):
        out.print(fact)
    titles = [column.title for column in view.columns]
    grid = table(_("Test"), *titles, _("Unit"), right=tuple(range(1, len(titles) + 1)))
    notes: dict[str, list[str]] = {}
    for group in view.groups:
        grid.add_row(Text(group.title, style="bold"))
        for row in group.rows:
            cells = [cell for cell in row.cells if cell]
            unit = outline.unit_text(cells[0].unit, cells[0].lower_is_better)
            grid.add_row(f"  {row.name}", *(cell.text if cell else "" for cell in row.cells), unit)
            for cause in {cell.note for cell in cells if cell.note and cell.value is None}:
                notes.setdefault(cause, []).append(row.name)
    out.print()
    out.print(grid)
    out.print()
    for line in outline.index_lines(view):
        out.print(line, style="bold")
    for line in (*view.notes, *(f"{'; '.join(names)}: {cause}" for cause, names in notes.items())):
        out.print(line)
