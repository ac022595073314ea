"""Reports as terminal text."""

from collections.abc import Iterable
from dataclasses import replace

from rich.console import Console
from rich.text import Text

from patchtoll.cli import terminal
from patchtoll.i18n import _
from patchtoll.model.comparison import Verdict
from patchtoll.report.model import Cell, Report, RowKind, Table
from patchtoll.report.names import verdict_text
from patchtoll.report.tables import marked_name, spelled_out

_STYLES: dict[Verdict | None, str] = {
    Verdict.SLOWER: "bold red",
    Verdict.FASTER: "bold bright_blue",
}


def print_report(report: Report, figures: bool = False) -> None:
    """`figures` adds the raw figures and the verdicts in words to each ratio."""
    out = terminal.console()
    if report.verdict:
        out.print(report.headline, style=_STYLES.get(report.verdict, "bold"))
        out.print(report.summary, end="\n\n")
    out.print("\n".join(report.facts))
    whole = report.tables[0]
    spell = figures or (report.verdict and not report.key_figures)
    for table in spelled_out(whole) if spell else [whole]:
        _print_table(out, table)
    for part in report.parts if figures else ():
        for table in spelled_out(part.tables[0]):
            _print_table(out, replace(table, title=f"{part.name} · {table.title}"))
    out.print()
    for figure in report.key_figures:
        out.print(figure.line, style=_STYLES.get(figure.cell.verdict, "bold"))
    if report.verdict:
        out.print(whole.note, style="dim")
    if report.warnings:
        print_section(out, _("Warning"), report.warnings)
    for section in report.sections:
        print_section(out, section.title, (*section.lines, *section.evidence))


def print_section(out: Console, title: str, lines: Iterable[str]) -> None:
    out.print(f"\n{title}", style="bold")
    for line in lines:
        for place, part in enumerate(Text(line).wrap(out, out.width - 4)):
            out.print(f"  {' ' if place else '-'} {part.plain.rstrip()}")


def _print_table(out: Console, table: Table) -> None:
    columns = table.all_columns
    right = tuple(at for at, column in enumerate(columns) if column.numeric)
    titles = (table.title or table.corner, *(column.title for column in table.columns))
    grid = terminal.table(*titles, right=right)
    in_modes = all(column.mode for column in table.columns)
    for row in table.rows:
        name = Text(row.name, style="bold")
        if row.kind is RowKind.PLAIN:
            name = Text(f"  {marked_name(row) if in_modes else row.name}")
        grid.add_row(name, *(_text(cell, in_modes) if cell else "" for cell in row.cells))
    out.print()
    out.print(grid)


def _text(cell: Cell, alone: bool) -> Text:
    """A cell that stands `alone` has no columns for its unit and verdict."""
    extra = cell.range
    if alone and not extra:
        extra = verdict_text(cell.verdict) if cell.verdict else cell.full_unit
    style = _STYLES.get(cell.verdict, "")
    return Text.assemble((cell.marked, style), (f"  {extra}" if extra else "", "dim"))
