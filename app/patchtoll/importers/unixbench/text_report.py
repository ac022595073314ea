"""UnixBench's text report, its HTML once the tags are gone, and its log of passes."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.importers.cleaning import at_line, single_spaced
from patchtoll.importers.draft import Draft, on_line
from patchtoll.importers.figures import measured, tidy
from patchtoll.importers.numbers import NUMBER, printed_number, read_date, read_number
from patchtoll.importers.unixbench.sections import (
    NAMES,
    REFERENCES,
    Header,
    ScoreSection,
    drafts_of,
    id_of,
)
from patchtoll.model.system import Os, OsFamily

SIGN = (
    r"BYTE UNIX Bench|Benchmarks (?:Partial )?Index|parallel (?:cop|process)|FINAL SCORE"
    r"| samples\)| -- \d+ cop(?:y|ies)|BASELINE\W+RESULT"
    r"|Dhrystone 2 using register variables[\s|*]++116700"
)
ROW = (
    r"\d ?(?:lps|lpm|MWIPS|KBps)\s{0,9}\(|BASELINE|Index Score"
    r"|\d\.\d\s{1,20}\d{1,12}\.\d\s{1,20}\d{1,9}\.\d\b"
)

_GAP = r"\s{1,9}+"  # mail programs wrap lines
# The text is scanned for these in one pass, so whatever surrounds a report does no harm.
# Each starts with a plain word, which lets the scan skip ahead, and ends with the name of
# the method that reads it. A test's name has none, and starts a row.
_LANDMARKS = re.compile(
    "|".join(
        (
            *(_GAP.join(map(re.escape, name.split())) for name in NAMES.values()),
            r"BYTE UNIX Benchmarks(?: \(Version (?P<version>[\w.-]{1,20}))?(?P<banner>)",
            r"Benchmark of [^\n]{1,150}? on (?P<day>[^\n]{1,40})(?P<page_title>)",
            r"OS: (?P<os>[\w/]{1,20}) -- (?P<release>\S{1,100})(?P<os_line>)",
            r"System -- (?P<uname>\w{1,20} [^\n]{1,200})(?P<uname_line>)",
            r"Machine: (?P<architecture>\w{1,20})(?P<machine>)",
            r"CPU 0: (?P<cpu>[^\n]{1,100}?) \([\d.]{1,12} bogomip(?P<cpu_line>)",
            r"Benchmark Run: (?P<cpus>\d{1,6}) CPUs?; (?P<copies>\d{1,6}) parallel(?P<heading>)",
            r"End Benchmark Run(?P<ignored>)",
            r"Benchmark Run:(?P<date>[^\n]{0,40}?\d\d:\d\d:\d\d(?: \w+ \d{4}\b)?)?(?P<start>)",
            r"in system; running (?P<running>\d{1,6}) parallel(?P<copies_line>)",
            r"System Benchmarks Index Score(?P<score>)",
            r"FINAL SCORE(?P<final_score>)",
            r"#{40}(?P<divider>)",
            rf"score: (?P<logged>{NUMBER})(?=\s{{1,9}}(?:>+ ?)?time:)(?P<log_score>)",
        )
    )
)
# What may follow a test's name. In progress lines it is a count of passes, which fits none.
_RAW_ROW = re.compile(
    rf"{_GAP}({NUMBER}) ?(?:lps|lpm|MWIPS|KBps)\s{{0,9}}(?:\([\d.,]+\s?(secs)?|[\d.,]+ s\b)"
)
_INDEX_ROW = re.compile(rf"{_GAP}(\d[\d.,]{{0,12}}+){_GAP}({NUMBER})(?: ({NUMBER}))?")
_LOG_HEADING = re.compile(r" -- (\d{1,6}) cop")
_FAMILIES = {"linux": OsFamily.LINUX, "gnu/linux": OsFamily.LINUX, "darwin": OsFamily.MACOS}


def read(text: str) -> Iterator[Draft]:
    return drafts_of(_Scanner(single_spaced(text.replace("|", " ").replace("*", " "))).sections())


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._header = Header()
        self._section = ScoreSection(self._header)
        self._finished: list[ScoreSection] = []
        self._logging: str | None = None  # the test whose passes the log is listing

    def sections(self) -> Iterator[ScoreSection]:
        for match in _LANDMARKS.finditer(self._text):
            kind = match.lastgroup or "row"
            try:
                getattr(self, f"_{kind}")(match)
            except InputError as error:
                raise on_line(at_line(self._text, match.start()), error) from None
            yield from self._finished
            self._finished.clear()
        yield self._section

    def _next_section(self) -> ScoreSection:
        self._finished.append(self._section)
        self._section = ScoreSection(self._header)
        return self._section

    def _fresh_header(self) -> Header:
        """Header lines below results belong to another report, even if its banner was cut."""
        if self._section.figures or self._header.used:
            self._header = Header()
            self._next_section()
        return self._header

    def _banner(self, match: re.Match[str]) -> None:
        self._fresh_header().version = match["version"]

    def _page_title(self, match: re.Match[str]) -> None:
        self._fresh_header().day = read_date(match["day"])

    def _os_line(self, match: re.Match[str]) -> None:
        self._fresh_header().os = _os(match["os"], match["release"])

    def _uname_line(self, match: re.Match[str]) -> None:
        name, *rest = match["uname"].split()
        release = next(
            (word for word in rest[:2] if re.match(r"\d+\.\d+[.-](?!\d+\.\d+$)", word)), None
        )
        self._fresh_header().os = _os(name, release)

    def _machine(self, match: re.Match[str]) -> None:
        if self._header.os.name and not self._header.used:
            self._header.cpu = replace(self._header.cpu, architecture=match["architecture"])

    def _cpu_line(self, match: re.Match[str]) -> None:
        header = self._fresh_header()
        header.cpu = replace(header.cpu, name=tidy(match["cpu"]))

    def _heading(self, match: re.Match[str]) -> None:
        section = self._next_section()
        section.cpus, section.copies = int(match["cpus"]), int(match["copies"]) or None

    def _ignored(self, match: re.Match[str]) -> None:
        """Matched so that the end of a run is not taken for a start."""

    def _start(self, match: re.Match[str]) -> None:
        self._next_section().started = read_date(match["date"] or "")

    def _copies_line(self, match: re.Match[str]) -> None:
        section = self._next_section() if self._section.figures else self._section
        cpus = re.search(
            r"(\d{1,6}) CPUs? $", self._text[max(match.start() - 14, 0) : match.start()]
        )
        section.cpus, section.copies = int(cpus[1]) if cpus else None, int(match["running"]) or None

    def _score(self, match: re.Match[str]) -> None:
        self._next_section()

    def _final_score(self, match: re.Match[str]) -> None:
        self._section.old_layout = True
        self._next_section()

    def _divider(self, match: re.Match[str]) -> None:
        self._logging = None

    def _log_score(self, match: re.Match[str]) -> None:
        if self._logging:
            self._record(self._logging, read_number(match["logged"], "."))
        self._logging = None

    def _row(self, match: re.Match[str]) -> None:
        test = id_of(match[0]) or ""
        if raw := _RAW_ROW.match(self._text, match.end()):
            if test in self._section.figures or self._section.references:
                self._next_section()
            self._section.old_layout |= bool(raw[2])
            self._record(test, printed_number(raw[1]))
        elif heading := _LOG_HEADING.match(self._text, match.end()):
            copies = int(heading[1]) or None
            if test in self._section.figures or self._section.copies != copies:
                self._next_section().copies = copies
            self._logging = test
        elif (row := _INDEX_ROW.match(self._text, match.end())) and _is_index_row(test, row):
            self._index_row(test, printed_number(row[1]), printed_number(row[2]))

    def _index_row(self, test: str, reference: float, value: float) -> None:
        if test in self._section.references:
            self._next_section()
        above = self._section.figures.get(test, value)
        self._record(test, value)
        if not math.isclose(above, value):
            raise InputError(
                _("{test} is {first} in the list but {second} in the index table.").format(
                    test=NAMES[test], first=above, second=value
                )
            )
        self._section.references[test] = reference

    def _record(self, test: str, value: float) -> None:
        measured(value, test=NAMES[test])  # refuses it here, where its line is known
        self._section.figures[test] = value
        self._header.used = True


def _is_index_row(test: str, row: re.Match[str]) -> bool:
    """Reference, result, index: told from any other three numbers by how they fit together."""
    if not re.search(r"[.,]\d$", row[1]) and not row[3]:
        return False
    try:
        reference = printed_number(row[1])
        if reference == REFERENCES.get(test):
            return bool(row[3] or re.search(r"[.,]\d$", row[2]))  # else it was cut short
        if not row[3] or reference < 1 or not re.search(r"[.,]\d$", row[1]):
            return False
        index = 10 * printed_number(row[2]) / reference
        return not index > 0 or math.isclose(index, printed_number(row[3]), rel_tol=0.01, abs_tol=1)
    except InputError:
        return False


def _os(name: str, release: str | None) -> Os:
    family = _FAMILIES.get(name.lower())
    kernel = tidy(release) if release else None
    if family is OsFamily.LINUX:
        return Os(name="Linux", family=family, kernel=kernel)
    return Os(name=name, version=kernel, family=family, kernel=kernel)
