"""Which rows of a typed table are results, and what each column is for."""

import re
from collections import Counter
from dataclasses import dataclass

from patchtoll.importers.table.cells import Row, direction_in, figure_in, is_blank

_NAME_TITLE = re.compile(r"(?i)(?:test|benchmark|metric|item)?[ _]?(?:name)?s?")
_VALUE_TITLE = re.compile(r"(?i)(?:value|score|result|figure)s?(?: ?[(\[].*)?")
_UNIT_TITLE = re.compile(r"(?i)units?|scale")
_DIRECTION_TITLE = re.compile(r"(?i)better|direction|higher.*lower|lower.*higher")
# Numbers that are not a state's figures.
_OTHER_TITLE = re.compile(
    r"(?i)^(?:#|id|no\.?|nr\.?|row|year|date|rank|%|unnamed.*)$"
    r"|\b(?:ratio|change|diff(?:erence)?|delta|speed-?up|slowdown"
    r"|std ?dev|error|notes?|comments?)\b"
    r"|[Δ±]"
)
_CHANGE = re.compile(r"[-+−±].*%|.*[x×]")


@dataclass(frozen=True)
class Layout:
    header: Row | None
    rows: list[Row]  # from the first result on
    name: int
    values: list[int]
    unit: int | None
    direction: int | None

    def is_shifted(self, row: Row) -> bool:
        """An unquoted comma pushes a row's cells to the right."""
        directed = [
            at for at, cell in enumerate(row.cells) if at > self.name and direction_in(cell)
        ]
        if directed and self.direction not in directed:
            return True
        if self.header is None:
            return False
        width = len(self.header.cells)
        return any(
            figure_in(cell) and (at >= width or _DIRECTION_TITLE.fullmatch(self.header.cells[at]))
            for at, cell in enumerate(row.cells)
        )


def is_result(cells: list[str]) -> bool:
    return any(map(direction_in, cells)) and any(map(figure_in, cells))


def has_figures(cells: list[str]) -> bool:
    """A name, and a figure after it."""
    named = any(not (figure_in(cell) or _NAME_TITLE.fullmatch(cell)) for cell in cells)
    return named and any(map(figure_in, cells[1:]))


def find_layout(rows: list[Row]) -> Layout | None:
    directed = [at for at, row in enumerate(rows) if is_result(row.cells)]
    places = directed or [at for at, row in enumerate(rows) if has_figures(row.cells)]
    if not places:
        return None
    sample = [rows[at] for at in places[:200]]
    direction = _direction_column(sample) if directed else None
    columns = [at for at in range(max(len(row.cells) for row in sample)) if at != direction]
    numeric = [at for at in columns if _is_numeric([row.cell(at) for row in sample])]
    first = _first_result(rows, places[0], numeric, direction)
    header = _header(rows[max(first - 2, 0) : first], numeric)
    titles = {at: header.cell(at) for at in columns} if header else {}
    unit = next((at for at, title in titles.items() if _UNIT_TITLE.fullmatch(title)), None)
    worded = [at for at in columns if at != unit and any(row.cell(at) for row in sample)]
    named = [at for at in worded if titles.get(at) and _NAME_TITLE.fullmatch(titles[at])]
    sizes = [at for at in worded[:-1] if all(row.cell(at).isdecimal() for row in sample)]
    name = next(iter(named + [at for at in worded if at not in numeric] + sizes), None)
    if name is None:
        return None
    values = _value_columns([at for at in numeric if at not in (name, unit)], name, titles, sample)
    if unit is None and not header and values:
        unit = next((at for at in worded if at == values[-1] + 1 and at != name), None)
    return Layout(header, rows[first:], name, values, unit, direction) if values else None


def _direction_column(sample: list[Row]) -> int:
    found = Counter(at for row in sample for at, cell in enumerate(row.cells) if direction_in(cell))
    return max(found, key=lambda at: (found[at], at))  # a test may be called “Up”


def _is_numeric(cells: list[str]) -> bool:
    """By majority, so that one bad cell is reported and not taken for a column of notes."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return bool(filled) and 2 * sum(bool(figure_in(cell)) for cell in filled) >= len(filled)


def _first_result(rows: list[Row], first: int, numeric: list[int], direction: int | None) -> int:
    """A faulty row above the first sound one is still a row, and not the header."""
    while first and direction is not None:
        above = rows[first - 1]
        titled = _DIRECTION_TITLE.search(above.cell(direction)) or any(
            cell and _NAME_TITLE.fullmatch(cell) for cell in above.cells
        )
        figures = all(figure_in(above.cell(at)) for at in numeric) and above.cells[0]
        if titled or not (direction_in(above.cell(direction)) or (figures and numeric)):
            break
        first -= 1
    return first


def _header(above: list[Row], numeric: list[int]) -> Row | None:
    """The row above the results, unless that only gives units under the real one."""
    wide = [
        row
        for row in above
        if sum(map(bool, row.cells)) > 1 and any(row.cell(at) for at in numeric)
    ]
    titled = [row for row in wide if any(map(_DIRECTION_TITLE.fullmatch, row.cells))]
    return titled[-1] if titled else above[-1] if above and above[-1] in wide else None


def _value_columns(
    numeric: list[int], name: int, titles: dict[int, str], sample: list[Row]
) -> list[int]:
    if titled := [at for at in numeric if _VALUE_TITLE.fullmatch(titles.get(at, ""))]:
        return titled
    kept = [
        at
        for at in numeric
        if not _OTHER_TITLE.search(titles.get(at, ""))
        and not all(_CHANGE.fullmatch(row.cell(at)) for row in sample)
        and (at > name or titles.get(at))  # an untitled column on the left numbers the rows
    ]
    return kept or numeric[-1:]
