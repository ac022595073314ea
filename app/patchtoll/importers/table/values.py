"""The figures of one test as numbers in one unit, and which way is better for it."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from patchtoll.i18n import N_, _
from patchtoll.importers.draft import Choices, errors_on_line, on_line
from patchtoll.importers.figures import tidy
from patchtoll.importers.numbers import decimal_mark, is_either_way
from patchtoll.importers.table.direction import (
    direction_implied,
    direction_marked,
    direction_stated,
    is_endurance,
    is_footprint,
)
from patchtoll.importers.table.entries import Entry
from patchtoll.importers.table.figure import Figure, figure_in, is_blank, rounded
from patchtoll.importers.table.known import unixbench_test
from patchtoll.importers.table.units import unit_named_in, unit_of
from patchtoll.model.run import Better

_WIDEST_RATIO = 30  # a misread separator makes a ratio 1,000 times too large


class Source(Enum):
    """Where a direction came from."""

    CHOICE = N_("your choice")
    ROW = N_("the rows")
    TITLE = N_("the title")
    NAME = N_("the tests' names")
    UNIT = N_("the units")
    OUTSIDE = N_("a line elsewhere in the text")


class Way(NamedTuple):
    better: Better
    source: Source | None  # None until the user has been asked
    is_stated: bool  # by the text, in so many words
    disputed: bool = False


def figure_of(entry: Entry) -> Figure:
    in_hours = entry.cell.count(":") == 1 and "h:mm" in f"{entry.test}{entry.titles}".lower()
    if figure := figure_in(entry.cell + ":00" * in_hours):
        return figure
    raise on_line(entry.line, _("“{text}” is not a number.").format(text=tidy(entry.cell)))


def settle_mark(tests: list[list[Entry]], delimiter: str, notes: set[str]) -> str | None:
    """The decimal mark, with a note where no figure proves it. None leaves 1,234 to be refused."""
    rows = [[figure_of(entry) for entry in test] for test in tests]
    numbers = [number for row in rows for figure in row for number, _size in figure.terms]
    open_ones = [number for number in numbers if is_either_way(number)]
    if (mark := decimal_mark(numbers)) or not open_ones:
        return mark
    # Where commas part the cells, nobody groups thousands with full stops.
    if delimiter == "," and not any("," in number for number in open_ones):
        return "."
    doubtful = [row for row in rows if any(is_either_way(f.terms[0][0]) for f in row)]
    is_mixed = any(decimal_mark([number]) for number in numbers)
    if delimiter == ";" or is_mixed or any(len(row) < 2 for row in doubtful):
        return None
    # Either mark gives the same ratios, or only one gives ratios that can be believed.
    for mark in ".,":
        if all(_is_close(row, mark) for row in doubtful):
            note = (
                _("The separator in {number} was taken to mark decimals.")
                if mark in open_ones[0]
                else _("The separator in {number} was taken to mark thousands.")
            )
            notes.add(note.format(number=open_ones[0]))
            return mark
    return None


def _is_close(row: list[Figure], mark: str) -> bool:
    values = [figure.size(mark) for figure in row]
    return max(values) <= _WIDEST_RATIO * min(values)


def unit_text(entry: Entry) -> str:
    """Wherever it is given, the nearest first."""
    around = (entry.titles[0], entry.test, entry.titles[1], entry.caption.title)
    named = (unit_named_in(text) for text in around)
    return figure_of(entry).unit or entry.unit or next(filter(None, named), "")


def in_one_unit(test: list[Entry], mark: str | None) -> tuple[list[float], str]:
    """That of the first figure."""
    texts = [unit_text(entry) for entry in test]
    if not any(figure_of(entry).unit for entry in test):  # “Before (ms), After”
        texts = [text or max(texts) for text in texts]
    values = []
    for entry, text in zip(test, texts, strict=True):
        with errors_on_line(entry.line):
            value = figure_of(entry).value(mark)
        if text != texts[0]:
            own, first = unit_of(text), unit_of(texts[0])
            if not (own and first and own.kind == first.kind):
                message = _("“{first}” and “{second}” are not in units of one known kind.")
                raise on_line(entry.line, message.format(first=test[0].cell, second=entry.cell))
            value = rounded(value * own.size / first.size)
        values.append(value)
    return values, texts[0]


def way_of(test: list[Entry], choices: Choices) -> Way:
    entry, evidence = test[0], list(_evidence(test))
    sources = [source for source, _better in evidence]
    is_stated = bool(entry.better or entry.caption.better) or Source.TITLE in sources
    if not (entry.better or is_blank(entry.said)):
        evidence = []  # a misspelt word may well mean the opposite of the title
    if chosen := choices.directions.get(entry.test) or (None if evidence else choices.better):
        return Way(chosen, Source.CHOICE, is_stated)
    if evidence:
        source, better = evidence[0]
        rivals = {way for origin, way in evidence if origin is not Source.OUTSIDE}
        return Way(better, source, is_stated, (rivals | {choices.better or better}) != {better})
    if choices.asking:
        return Way(Better.HIGHER, None, is_stated)
    message = _(
        "Say whether “higher” or “lower” is better for {name}: "
        "in a column of its own, in a title such as “lower is better”, or with --better."
    )
    raise on_line(entry.line, message.format(name=entry.test or entry.cell))


def _evidence(test: list[Entry]) -> Iterator[tuple[Source, Better]]:
    """All that speaks of it, the weightiest first."""
    entry, caption = test[0], test[0].caption
    titles = [title for each in test for title in each.titles]
    units = [unit_of(unit_text(each)) for each in test]
    in_bytes = units[0] is not None and units[0].kind == "bytes"
    by_unit = next((unit.better for unit in units if unit and unit.better), None)
    if unit_text(entry) == "分" and re.search("[ぁ-ヿ]|適用|起動", f"{entry.test}{titles}"):
        by_unit = Better.LOWER  # minutes in Japanese, where Chinese may mean points
    by_words = map(direction_implied, (entry.test, *titles, caption.title))
    known = unixbench_test(entry.test, unit_text(entry)) or "benchmarks index" in entry.test.lower()
    lasting = by_unit is Better.LOWER and is_endurance(entry.test)
    for source, better in (
        (Source.ROW, entry.better or direction_marked(entry.test)),
        (Source.TITLE, next(filter(None, map(direction_stated, titles)), None)),
        (Source.TITLE, None if caption.borrowed else caption.better),
        (Source.NAME, Better.HIGHER if known or lasting else None),
        (Source.NAME, Better.LOWER if in_bytes and is_footprint(entry.test) else None),
        (Source.UNIT, None if lasting else by_unit),
        # A word in a name is weaker than a unit: “Time to score, 12 s”.
        (Source.NAME, None if by_unit else next(filter(None, by_words), None)),
        (Source.OUTSIDE, caption.better if caption.borrowed else None),
    ):
        if better:
            yield source, better
