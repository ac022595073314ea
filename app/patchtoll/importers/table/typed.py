"""Telling the tables in a text from the rest of it. Each side becomes a run."""

from itertools import islice, pairwise

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.importers.draft import MOST_RESULTS, Choices, Draft, on_line, too_many_figures
from patchtoll.importers.figures import tidy
from patchtoll.importers.order import AFTER, BEFORE, are_named_sides, rank_of, without_side_words
from patchtoll.importers.table.blocks import (
    Block,
    find_blocks,
    has_figures,
    is_directed,
    may_be_versions,
)
from patchtoll.importers.table.cells import ALIGNED, PastedRow, best_delimiter, split_rows
from patchtoll.importers.table.columns import find_columns
from patchtoll.importers.table.direction import direction_in, direction_stated
from patchtoll.importers.table.entries import table_of
from patchtoll.importers.table.figure import figure_in, is_certain, is_numeric, pair_in
from patchtoll.importers.table.reading import drafts_of
from patchtoll.importers.table.words import WORDS, split_words

_MOST_COLUMNS = 100
_MOST_CELLS = 10 * MOST_RESULTS
_FIRST_ROWS = 200


def read(text: str, guess: bool, choices: Choices) -> list[Draft]:
    """Without `guess`, only what names its sides or its direction is taken for a table."""
    rows, delimiter = _rows(text)
    blocks, strays = find_blocks(rows)
    spaced = delimiter in (ALIGNED, WORDS)
    is_all_table = len(rows) < 2 * sum(len(block.rows) + bool(block.header) for block in blocks)
    captions = list({caption.title for block in blocks for caption in block.captions.values()})
    has_columns = not spaced or (all(captions) and are_named_sides(captions))
    tables, left_out = [], [row.line for row in strays]
    for block in blocks:
        is_table = _is_declared(block) or (guess and _is_likely(block, is_all_table, has_columns))
        if is_table and (columns := find_columns(block, spaced)):
            tables.append(table_of(block, columns, choices.systems_in_rows))
        else:
            left_out.append(block.rows[0].line)
    tables = [table for table in tables if table.entries]
    if compared := [table for table in tables if len(table.sides) > 1]:
        left_out += [table.entries[0].line for table in tables if len(table.sides) < 2]
    if not tables:
        return _refuse_unread_sides(text) if guess else []
    notes = set()
    if left_out:
        note = _("Line {number} is not a row of the table, and was left out.")
        notes.add(note.format(number=min(left_out)))
    top = blocks[0].rows[0]
    if compared and not blocks[0].header and may_be_versions(top.cells):
        note = _("Line {number} was read as figures. If it holds titles, start it with “Test”.")
        notes.add(note.format(number=top.line))
    return drafts_of(compared or tables, delimiter, choices, notes)


def names_its_sides(text: str) -> bool:
    """Then it is a table, whichever tool it mentions."""
    delimiter = best_delimiter(text, has_figures)
    rows = list(islice(split_rows(text, delimiter), _FIRST_ROWS)) if delimiter else []
    headers = (block.header for block in find_blocks(rows)[0])
    return any(
        header and len(header.cells) > 2 and {BEFORE, AFTER} <= set(map(rank_of, header.cells[1:]))
        for header in headers
    )


def _refuse_unread_sides(text: str) -> list[Draft]:
    """Under “before” and “after”, a cell with a digit was meant as a figure."""
    for header, row in pairwise(islice(split_rows(text, "|"), _FIRST_ROWS)):
        sides = [row.cell(at) for at, title in enumerate(header.cells) if rank_of(title)]
        unread = [cell for cell in sides if not figure_in(cell) and any(map(str.isdigit, cell))]
        if header.underlined and len(sides) > 1 and unread:
            raise on_line(row.line, _("“{text}” is not a number.").format(text=tidy(unread[0])))
    return []


def _rows(text: str) -> tuple[list[PastedRow], str]:
    delimiter = best_delimiter(text, is_directed) or best_delimiter(text, has_figures)
    rows = list(islice(split_rows(text, delimiter), MOST_RESULTS + 1)) if delimiter else []
    if len(rows) > MOST_RESULTS:
        raise too_many_figures(MOST_RESULTS)
    if any(any(row.cells[_MOST_COLUMNS:]) for row in rows):
        raise InputError(_("It has over {count} columns.").format(count=_MOST_COLUMNS))
    rows = [row._replace(cells=row.cells[:_MOST_COLUMNS]) for row in rows]
    if sum(sum(map(bool, row.cells)) for row in rows) > _MOST_CELLS:
        raise too_many_figures(MOST_RESULTS)
    is_sure = delimiter and _is_regular(rows, delimiter)
    if not is_sure and (words := split_words(text, directed_only=delimiter not in (None, ALIGNED))):
        return words, WORDS
    return rows, delimiter or ""


def _is_regular(rows: list[PastedRow], delimiter: str) -> bool:
    """No direction is stuck to its neighbour, and spaced rows have as many figures as the next."""
    if delimiter != ALIGNED:
        return delimiter == "|" or any(is_directed(row.cells) for row in rows)
    wide = [row.line for row in rows if row.cells[1:]] or [0]
    if any(wide[0] < row.line < wide[-1] and _is_unparted(row) for row in rows):
        return False
    ending = [row for row in rows if direction_in(row.cells[-1].rpartition(" ")[2])]
    shapes = [(sum(map(is_numeric, row.cells[1:])), len(row.cells)) for row in ending or rows]
    return all(is_directed(row.cells) for row in ending) and all(
        a[0] == b[0] or a[1] == b[1] or not (a[0] and b[0]) for a, b in pairwise(shapes)
    )


def _is_unparted(row: PastedRow) -> bool:
    words = row.cells[0].split()
    return not row.cells[1:] and len(words) > 2 and all(map(is_certain, words[-2:]))


def _is_declared(block: Block) -> bool:
    titles = block.header.cells if block.header else []
    names = [row.cells[0] for row in block.rows[:2]]
    short = [title for title in titles if 0 < len(title.split()) < 5]  # and not prose
    return (
        are_named_sides(short[1:])
        or are_named_sides(short[:2])
        or (are_named_sides(names) and not any(map(without_side_words, names)))
        or any(map(direction_stated, titles))
        or any(caption.better for caption in block.captions.values())
        or any(
            is_directed(row.cells) or any(map(direction_stated, row.cells)) for row in block.rows
        )
    )


def _is_likely(block: Block, is_all_table: bool, has_columns: bool) -> bool:
    """Other text has figures in columns too, and more often among spaces or prose."""
    cells, header = block.rows[0].cells, block.header
    figures = [cell for cell in cells if is_certain(cell) or pair_in(cell)]
    has_units = sum(cell[-1].isalpha() for cell in figures) > 1
    signs = (has_columns, bool(header), has_units)
    is_ruled = bool(header and header.underlined)
    return is_ruled or all(signs) or bool(figures and is_all_table and any(signs))
