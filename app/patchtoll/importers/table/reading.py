"""Making runs of a text's tables, and saying how they were read."""

from collections.abc import Iterator

from patchtoll.i18n import _, counted, format_list, join_sentences
from patchtoll.importers.draft import Choices, Draft, TableReading, errors_on_line, on_line
from patchtoll.importers.figures import named_result
from patchtoll.importers.table import values
from patchtoll.importers.table.entries import Entry, PastedTable, by_test, match_sides, tell_apart
from patchtoll.importers.table.figure import is_blank
from patchtoll.importers.table.known import as_known_test
from patchtoll.importers.table.values import Way
from patchtoll.model.run import Better, Result

_MOST_NAMED = 3


def drafts_of(
    tables: list[PastedTable], delimiter: str, choices: Choices, notes: set[str]
) -> list[Draft]:
    match_sides(tables)
    entries = [entry for table in tables for entry in table.entries]
    tell_apart(entries)
    tests = by_test([entry for entry in entries if not is_blank(entry.cell)])
    mark = values.settle_mark(tests, delimiter, notes)
    ways: dict[str, Way] = {}
    found: list[tuple[Entry, Result]] = []
    for test in tests:
        numbers, unit = values.in_one_unit(test, mark)
        way = ways[test[0].test] = values.way_of(test, choices)
        found += zip(test, _results(test, numbers, unit, way), strict=True)
    reading = TableReading(
        summary=_summary(tables, ways),
        systems_in_rows=tables[0].systems_in_rows,
        undirected=frozenset(name for name, way in ways.items() if not way.source),
    )
    drafts = {
        side: Draft(source="table", label=side or None, notes=notes, table=reading)
        for side in dict.fromkeys(entry.side for entry in entries)
    }
    for entry, result in sorted(found, key=lambda pair: pair[0].line):
        if drafts[entry.side].results.setdefault(result.key, result) != result:
            raise on_line(entry.line, _("“{name}” appears twice.").format(name=entry.test))
        if result.name and not result.test.startswith("table:"):
            notes.add(_("The report does not say how many copies ran. It is taken to be one."))
    if len(found) < len(entries):
        notes.add(_("Rows with no figure were left out."))
    notes.update(_disputes(ways))
    return list(drafts.values())


def _results(test: list[Entry], numbers: list[float], unit: str, way: Way) -> Iterator[Result]:
    first = test[0]
    if not first.test:
        raise on_line(first.line, _("The figure {number} has no name.").format(number=first.cell))
    # Ids depend on units and tests, so a table that states its direction keeps them as typed.
    if way.is_stated and len(set(map(values.unit_text, test)) - {""}) < 2:
        unit = values.figure_of(first).unit or first.unit
    for entry, number in zip(test, numbers, strict=True):
        with errors_on_line(entry.line):
            result = named_result(entry.test, number, way.better, unit)
        yield result if way.is_stated else as_known_test(result)


def _some(names: list[str]) -> str:
    quoted = [_("“{test}”").format(test=name) for name in dict.fromkeys(names)]
    return ", ".join(quoted[:_MOST_NAMED] + ["…"] * (len(quoted) > _MOST_NAMED))


def _disputes(ways: dict[str, Way]) -> Iterator[str]:
    notes = {
        Better.HIGHER: _(
            "Warning: higher was taken as better for {names}, "
            "though a unit, name, title or option says lower."
        ),
        Better.LOWER: _(
            "Warning: lower was taken as better for {names}, "
            "though a unit, name, title or option says higher."
        ),
    }
    for better, note in notes.items():
        if names := [name for name, way in ways.items() if way.disputed and way.better is better]:
            yield note.format(names=_some(names))


def _summary(tables: list[PastedTable], ways: dict[str, Way]) -> str:
    said = [
        counted("Read as a table of {count} test.", "Read as a table of {count} tests.", len(ways))
    ]
    if tables[0].systems_in_rows:
        said.append(_("Each row is a system."))
    if sources := dict.fromkeys(way.source for way in ways.values() if way.source):
        listed = format_list([_(source.value) for source in sources])
        said.append(_("Which way is better comes from {sources}.").format(sources=listed))
    if ignored := [title for table in tables for title in table.ignored]:
        said.append(_("Columns left out: {names}.").format(names=_some(ignored)))
    return join_sentences(said)
