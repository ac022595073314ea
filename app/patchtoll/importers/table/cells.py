"""Cutting text into rows and cells, and telling what a cell holds."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from patchtoll.importers.cleaning import filled_lines
from patchtoll.model.run import Better

ALIGNED = "  "  # columns that two or more spaces keep apart
_DELIMITERS = ("\t", ";", "|", ",", ALIGNED)
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 200_000, 500
_LONGEST_CELL = 400

_FIGURE = re.compile(
    r"([-+−]?(?:[.,]?\d(?>(?:[\d.,]++|[ '’_](?=\d{3}(?!\d)))*)(?:[eE][-+]?\d+)?"
    r"|(?i:nan|inf(?:inity)?)$))"
    r" ?((?:[^\W\d_]|[%/×])[^\s,;]{0,20}(?: [^\W\d]+){0,2})?"
)
_BLANK = re.compile(r"(?i)[-–—?]*|#?n/?a|null|none")
_HIGHER = r"high(?:er)?|more|bigger|larger|greater"
_LOWER = r"low(?:er)?|less|fewer|smaller"
_IS_BETTER = r"(?:[ _=-]{1,3}(?:is[ _-])?better)?"
DIRECTION_WORDS = (
    rf"(?P<higher>(?:{_HIGHER}){_IS_BETTER}|hib|up|[↑▲])|(?:{_LOWER}){_IS_BETTER}|lib|down|[↓▼]"
)
_DIRECTION = re.compile(DIRECTION_WORDS, re.IGNORECASE)
_PHRASE = re.compile(rf"(?i)\b(?:({_HIGHER})|{_LOWER})[ _=-]{{1,3}}(?:is[ _-])?better")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Figure(NamedTuple):
    number: str
    unit: str


@lru_cache(maxsize=1024)
def figure_in(cell: str) -> Figure | None:
    """A number, perhaps with its unit after it."""
    match = _FIGURE.fullmatch(cell if cell.isascii() else unicodedata.normalize("NFKC", cell))
    return Figure(match[1], match[2] or "") if match else None


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


@lru_cache(maxsize=1024)
def direction_in(cell: str) -> Better | None:
    """For a cell that says nothing else."""
    word = unicodedata.normalize("NFKC", cell).strip("(). ")
    if match := _DIRECTION.fullmatch(word):
        return Better.HIGHER if match["higher"] else Better.LOWER
    return None


def direction_stated(text: str) -> Better | None:
    """For a title or name with “lower is better” in it."""
    stated = {Better.HIGHER if match[1] else Better.LOWER for match in _PHRASE.finditer(text)}
    return stated.pop() if len(stated) == 1 else None


def best_delimiter(text: str, fits: Callable[[list[str]], bool]) -> str | None:
    """The one that gives the most rows of the kind wanted."""
    sample = text[:_SAMPLE_CHARACTERS]
    counts = {
        delimiter: sum(
            fits(row.cells) for row in islice(split_rows(sample, delimiter), _SAMPLE_ROWS)
        )
        for delimiter in _DELIMITERS
        if delimiter in sample
    }
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best and counts[best] else None


def split_rows(text: str, delimiter: str) -> Iterator[Row]:
    """Rows with something in them."""
    for line, cells in _raw_rows(text, delimiter):
        trimmed = [cell[:_LONGEST_CELL].strip() for cell in cells]
        if any(trimmed):
            yield Row(line, trimmed)


def _raw_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == "|":
        yield from ((number, _markdown_cells(line)) for number, line in filled_lines(text))
    elif delimiter == ALIGNED:
        for number, line in filled_lines(text):
            yield number, re.split(r"\s{2,}+|\t", line.strip())
    elif _has_sound_quoting(text, delimiter):
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        yield from ((reader.line_num, cells) for cells in reader if cells)
    else:  # a stray quotation mark must not swallow the rows below it
        for number, line in filled_lines(text):
            yield number, _cells_of_line(line, delimiter)


def _has_sound_quoting(text: str, delimiter: str) -> bool:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for _cells in reader:
            pass
    except csv.Error:
        return False
    return True


def _cells_of_line(line: str, delimiter: str) -> list[str]:
    try:
        if line.count('"') % 2 == 0:
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        pass
    return line.split(delimiter)


def _markdown_cells(line: str) -> list[str]:
    if not line.strip("|:-+= \n"):
        return []
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    plain = (re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell[:_LONGEST_CELL].strip()) for cell in cells)
    return [re.sub(r"\\([^\w\s])", r"\1", cell) for cell in plain]
