"""A sheet for other programs: as rich text, BBCode or a spreadsheet's cells. Text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape

from patchtoll.i18n import _
from patchtoll.plain_text import one_line
from patchtoll.render.theme import Theme
from patchtoll.report.formats.csv import inert
from patchtoll.report.model import Cell, Column, Row, RowKind, Table
from patchtoll.report.names import verdict_text
from patchtoll.report.outline import Block, Heading, lines_of

# Forums agree on no way to escape a tag, so its brackets become the full-width ones.
_NO_TAGS = str.maketrans("[]", "\uff3b\uff3d")


def _is_bold(row: Row, cell: Cell) -> bool:
    return row.kind is not RowKind.PLAIN or cell.verdict is not None


def rich_text(blocks: Iterable[Block], theme: Theme) -> str:
    """HTML in which each element carries its own style, since editors drop style sheets."""
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            parts.append(_html_table(block, theme))
        else:
            text = "<br>".join(map(_html_text, lines_of(block)))
            small = ' style="font-size:9pt"' if getattr(block, "small", False) else ""
            tag = f"h{block.level + 2}" if isinstance(block, Heading) else "p"
            parts.append(f"<{tag}{small}>{text}</{tag}>")
    return "\n".join(parts) + "\n"


def _html_text(text: str) -> str:
    """A spreadsheet takes pasted HTML too. After a zero-width space, nothing is a formula."""
    text = one_line(text).strip()
    return "&#8203;" * (inert(text) != text) + escape(text)


def _html_table(table: Table, theme: Theme) -> str:
    def box(tag: str, cell: Cell, align: str, bold: bool, ground: str, span: int = 1) -> str:
        ink, own_ground = theme.cell_colours(cell)
        style = (
            f"padding:4px 10px;border-bottom:1px solid {theme.border};text-align:{align};"
            f"font-size:9pt;color:{ink};background-color:{own_ground or ground}"
        )
        more = f' colspan="{span}"' * (span > 1)
        if align == "right" and tag == "td":
            style += ";white-space:nowrap"
        if cell.value is None:  # Excel's and LibreOffice's words for "no date, no number"
            style, more = style + ";mso-number-format:'\\@'", more + ' sdnum="1033;0;@"'
        text = _html_text(cell.with_range)
        text = text.replace(" ", "&#160;") if cell.mark else text
        text = f"<b>{text}</b>" if bold and text else text
        return f'<{tag} align="{align}" style="{style}"{more}>{text}</{tag}>'

    aligns = ["right" if column.numeric else "left" for column in table.all_columns]
    titles = zip(table.all_columns, aligns, strict=True)
    lines = [
        [box("th", Cell(title), "center", True, theme.card, span) for title, span in table.spans],
        [box("th", Cell(column.title), align, True, theme.card) for column, align in titles],
    ]
    for row in table.rows:
        ground = theme.band if row.is_heading else theme.card
        cells = zip(row.name_and_cells, aligns, strict=True)
        lines.append([box("td", each, align, _is_bold(row, each), ground) for each, align in cells])
    rows = "".join(f"<tr>{''.join(line)}</tr>\n" for line in lines if line)
    return (
        f'<table cellspacing="0" cellpadding="3" style="border-collapse:collapse">\n{rows}</table>'
    )


def bbcode(blocks: Iterable[Block], theme: Theme) -> str:
    def spelled(text: str, bold: bool, colour: str = "") -> str:
        text = one_line(text).translate(_NO_TAGS)
        text = f"[b]{text}[/b]" if bold and text else text
        return f"[color={colour}]{text}[/color]" if colour else text

    def box(row: Row, cell: Cell) -> str:
        """Plain cells keep the forum's own colour, which may be a dark theme's."""
        ink, _ground = theme.cell_colours(cell)
        colour = "" if ink in (theme.text, theme.muted) else ink
        return spelled(cell.with_range, _is_bold(row, cell), colour)

    parts = []
    for block in blocks:
        if isinstance(block, Table):
            lines = [[spelled(column.full_title, True) for column in block.all_columns]]
            lines += [[box(row, cell) for cell in row.name_and_cells] for row in block.rows]
            rows = "".join(f"[tr][td]{'[/td][td]'.join(line)}[/td][/tr]\n" for line in lines)
            parts.append(f"[table]\n{rows}[/table]")
        else:
            bold = isinstance(block, Heading)
            parts.append("\n".join(spelled(line, bold) for line in lines_of(block)))
    return "\n\n".join(parts) + "\n"


def for_sums(table: Table) -> Table:
    """With bare numbers, and each ratio's verdict in a column of its own."""
    # LibreOffice reads "74%" as text. It becomes 74 under a title that says %, or else 0.74.
    titled = any("%" in column.title for column in table.columns)

    def bare(cell: Cell) -> Cell:
        if cell.value is None:
            return cell
        if cell.text.endswith("%") and not titled:
            return replace(cell, text=f"{cell.value:.4g}", estimate=None)
        return replace(cell, text=cell.text.replace(",", "").rstrip("%×"), estimate=None)

    def verdict(cell: Cell) -> Cell | None:
        return Cell(verdict_text(cell.verdict)) if cell.verdict else None

    return table.with_cells(bare).with_column(Column(_("Verdict"), numeric=False), verdict)


def tab_separated(blocks: Iterable[Block]) -> str:
    lines: list[Sequence[str]] = []
    for block in blocks:
        if isinstance(block, Table):
            rows = ([cell.with_range for cell in row.name_and_cells] for row in block.rows)
            lines += [(), [column.full_title for column in block.all_columns], *rows, ()]
        else:
            lines += [[line] for line in lines_of(block)]
    buffer = io.StringIO()
    writer = csv.writer(buffer, csv.excel_tab, lineterminator="\n")
    writer.writerows(map(inert, line) for line in lines)
    return buffer.getvalue()
