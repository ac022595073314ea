"""UnixBench's CSV: a Concurrency column, a column per test, and a row per section."""

from collections.abc import Iterator

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.importers.draft import Draft, errors_on_line
from patchtoll.importers.figures import measured
from patchtoll.importers.numbers import decimal_mark, read_number
from patchtoll.importers.table.cells import PastedRow, best_delimiter, split_rows
from patchtoll.importers.table.figure import figure_in, is_blank
from patchtoll.importers.unixbench.sections import NAMES, Header, ScoreSection, drafts_of, id_of

SIGN = (
    r"(?:Concurrency|concurrency|CONCURRENCY)\"? ?(?:[,;\t|]|$|\n)| {2}Concurrency|Concurrency {2}"
)
_COPIES = "concurrency"


def read(text: str) -> Iterator[Draft]:
    delimiter = best_delimiter(text, _is_header)
    return drafts_of(_sections(split_rows(text, delimiter), delimiter) if delimiter else ())


def _is_header(cells: list[str]) -> bool:
    return _COPIES in map(str.lower, cells) and any(map(id_of, cells))


def _sections(rows: Iterator[PastedRow], delimiter: str) -> Iterator[ScoreSection]:
    header, copies_column, width = Header(), 0, 0
    tests: dict[str, int] = {}
    for row in rows:
        if _is_header(row.cells):
            copies_column, width = list(map(str.lower, row.cells)).index(_COPIES), len(row.cells)
            tests = {test: at for at, title in enumerate(row.cells) if (test := id_of(title))}
        elif tests and figure_in(row.cell(copies_column)):
            with errors_on_line(row.line):
                if any(row.cells[width:]):
                    raise InputError(_("It has more cells than the header."))
                yield _section(header, row, copies_column, tests, delimiter)


def _section(
    header: Header, row: PastedRow, copies_column: int, tests: dict[str, int], delimiter: str
) -> ScoreSection:
    cells = {test: row.cell(at) for test, at in tests.items() if not is_blank(row.cell(at))}
    mark = decimal_mark(cells.values()) or ("." if delimiter == "," else None)
    copies = read_number(row.cell(copies_column), mark)
    if not (1 <= copies < 1e6 and copies.is_integer()):
        raise InputError(_("“{text}” is not a number of copies.").format(text=f"{copies:g}"))
    figures = {test: read_number(cell, mark) for test, cell in cells.items()}
    for test, value in figures.items():
        measured(value, test=NAMES[test])
    return ScoreSection(header, copies=int(copies), figures=figures)
