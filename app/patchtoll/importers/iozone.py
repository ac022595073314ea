"""IOzone's table of file and record sizes, and its throughput mode."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from patchtoll.i18n import _
from patchtoll.importers.cleaning import filled_lines
from patchtoll.importers.draft import Draft, errors_on_line, join_tests
from patchtoll.importers.figures import slug, tool_result
from patchtoll.importers.numbers import NUMBER, printed_number, read_date, size_text
from patchtoll.model.run import Better, Param, Result

SIGN = r"Iozone: Performance|reclen\s++write|Children see throughput"
ROW = r"reclen\s|Children see throughput"

# The table's columns, grouped by the -i number that selects them.
_TESTS = (
    ("write", "rewrite"),
    ("read", "reread"),
    ("random read", "random write"),
    ("backward read",),
    ("record rewrite",),
    ("stride read",),
    ("fwrite", "frewrite"),
    ("fread", "freread"),
)
_COLUMNS = tuple(column for columns in _TESTS for column in columns)
_HEADER = re.compile(r"[kK]i?B\s++reclen\s++write")
_ROW = re.compile(rf"[\s>]*+(\d{{1,15}})\s++(\d{{1,15}})((?>(?:\s++{NUMBER}){{1,30}}))\s*+")
_THROUGHPUT = re.compile(
    rf"Children see throughput for\s++(\d{{1,6}})\s++([a-z -]{{1,30}}+)\s*+=\s*+({NUMBER})\s"
)
_EACH = re.compile(r"a (\d{1,15}) [kK][bB]yte file in (\d{1,15}) [kK][bB]yte records")
_ALIGNMENT_SLACK = 4  # characters: titles and figures end within this of each other


@dataclass
class _Settings:
    version: str | None = None
    started: datetime | None = None
    unit: str = "KiB/s"
    direct: bool = False
    selected: tuple[str, ...] = ()  # by -i on the command line
    column_ends: list[int] = field(default_factory=list)  # while inside a table
    sizes_kib: tuple[int, int] | None = None  # file and record, in throughput mode


def read(text: str) -> Iterator[Draft]:
    return join_tests(_rows(text))


def _rows(text: str) -> Iterator[Draft]:
    """A draft for each row: rows join into a run until one repeats."""
    settings = _Settings()
    for number, line in filled_lines(text):
        with errors_on_line(number):
            if settings.column_ends and (row := _ROW.fullmatch(line)):
                yield _table_row(row, settings)
            elif "Children" in line and (throughput := _THROUGHPUT.search(line)):
                yield _throughput(throughput, settings)
            elif "Iozone: Performance" in line:
                settings = _Settings()
            else:
                _read_setting(line, settings)


def _read_setting(line: str, settings: _Settings) -> None:
    if header := _HEADER.search(line):
        titles = re.finditer(r"\S+", line[header.start() : header.start() + 400].expandtabs())
        settings.column_ends = [header.start() + title.end() for title in titles][2:]
    elif "test complete" in line:
        settings.column_ends = []
    elif "Revision" in line and (version := re.search(r"Revision: ([\d.]{1,10})", line)):
        settings.version = version[1]
    elif "Run began:" in line:
        settings.started = read_date(line.partition("Run began:")[2])
    elif "O_DIRECT feature" in line:
        settings.direct = True
    elif "Output is in" in line:
        per_operation = "microseconds" in line
        settings.unit = "µs" if per_operation else "per second" if "operations" in line else "KiB/s"
    elif "Command line used" in line:
        chosen = {int(test) for test in re.findall(r"\s-[a-zA-Z]{0,9}i ?(\d{1,2})\b", line)}
        settings.selected = tuple(
            name for test in sorted(chosen) if test < len(_TESTS) for name in _TESTS[test]
        )
    elif "file in" in line and (each := _EACH.search(line)):
        settings.sizes_kib = int(each[1]), int(each[2])


def _table_row(row: re.Match[str], settings: _Settings) -> Draft:
    cells = list(re.finditer(r"\S+", row[3]))
    draft = _draft(settings)
    columns = _columns(
        [(row.start(3) + c.start(), row.start(3) + c.end()) for c in cells], settings
    )
    if not columns:
        draft.notes.add(_("IOzone rows whose figures do not line up with a column were left out."))
    sizes = int(row[1]), int(row[2])
    return draft.add(
        _result(column, value, sizes, None, settings)
        for column, cell in zip(columns, cells, strict=False)
        if (value := printed_number(cell[0]))  # 0 stands for a test that was not run
    )


def _columns(spans: list[tuple[int, int]], settings: _Settings) -> tuple[str, ...]:
    """Tests that were not run leave blanks, so a short row is placed by -i or by alignment."""
    ends = settings.column_ends
    if len(spans) == len(ends) or len(spans) == len(_COLUMNS):
        return _COLUMNS[: len(spans)]
    if len(spans) == len(settings.selected):
        return settings.selected
    places = []
    for start, end in spans:
        place = min(range(len(ends)), key=lambda at: abs(ends[at] - end))
        run_together = end - start > 12
        if abs(ends[place] - end) > _ALIGNMENT_SLACK or run_together or place >= len(_COLUMNS):
            return ()
        places.append(place)
    collapsed = ends[-1] - ends[0] < 8 * (len(ends) - 1)
    if collapsed or places[0] != 0 or len(set(places)) < len(places):
        return ()
    return tuple(_COLUMNS[place] for place in places)


def _throughput(match: re.Match[str], settings: _Settings) -> Draft:
    value = printed_number(match[3])
    test = match[2].strip()
    return _draft(settings).add([_result(test, value, settings.sizes_kib, int(match[1]), settings)])


def _draft(settings: _Settings) -> Draft:
    return Draft(source="iozone", version=settings.version, started=settings.started)


def _result(
    test: str,
    value: float,
    sizes_kib: tuple[int, int] | None,
    processes: int | None,
    settings: _Settings,
) -> Result:
    params: dict[str, Param] = {}
    words = [f"IOzone {test}"]
    if sizes_kib:
        params["file_kib"], params["record_kib"] = sizes_kib
        words.append("{} file, {} records".format(*(size_text(kib * 1024) for kib in sizes_kib)))
    if processes:
        params["processes"] = processes
        words.append(f"{processes} at once")
    if settings.direct:
        params["direct"] = True
        words.append("direct")
    timed = settings.unit == "µs"
    return tool_result(
        f"iozone:{slug(test)}",
        ", ".join(words),
        {"µs": "time", "per second": "operations"}.get(settings.unit, "rate"),
        value,
        settings.unit,
        params,
        better=Better.LOWER if timed else Better.HIGHER,
    )
