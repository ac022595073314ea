"""UnixBench's index tests, its sections (one pass with so many copies), and the runs they make."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import IntEnum

from msgspec import structs

from patchtoll.catalogue.core_tests import CORE_TESTS, IMPORTED_INDEX_TESTS
from patchtoll.i18n import _, counted
from patchtoll.importers.draft import Draft
from patchtoll.importers.figures import measured
from patchtoll.model.figures import geometric_mean
from patchtoll.model.numbers import LARGEST_FIGURE
from patchtoll.model.run import Index, Mode, Param, Result
from patchtoll.model.system import Cpu, Os, System

SOURCE = "unixbench"
_SPECS = {
    spec.id: spec
    for spec in (*IMPORTED_INDEX_TESTS, *CORE_TESTS)
    if spec.id not in ("integer", "floating-point")
}
# What an index divides by. UnixBench calls these baselines.
REFERENCES = {spec.id: spec.reference or 0 for spec in _SPECS.values()}

# The WHT edition indexes this in place of the 4096-byte copy.
WHT_ONLY, _WHT_ONLY_NAME = "file-read-4096", "File Read 4096 bufsize 8000 maxblocks"
NAMES = {spec.id: spec.classic_name or "" for spec in _SPECS.values()} | {WHT_ONLY: _WHT_ONLY_NAME}

_PRINTS_AS_ZERO = 0.05
_DECIMALS = 1  # as reports print, so that a run's text, HTML, log and CSV give one id


class Generation(IntEnum):
    """The `workload` of a result: figures of different generations get no verdict."""

    CURRENT = 1  # 5.x and 6.x
    V4 = 4
    WHT = 41


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


_IDS = {_letters(name): test for test, name in NAMES.items()}


def id_of(name: str) -> str | None:
    """Whatever its case, spacing and punctuation, and with or without its unit."""
    return _IDS.get(re.sub(r"(?:lps|lpm|mwips|kbps)$", "", _letters(name)))


def unixbench_result(test: str, value: float, copies: int | None, generation: Generation) -> Result:
    """A report that does not state its copies is taken for the one-copy section."""
    return measured(
        value,
        test=test,
        mode=Mode.ALL if copies and copies > 1 else Mode.SINGLE,
        copies=copies,
        workload=int(generation),
        unit="KBps" if test == WHT_ONLY else _SPECS[test].metrics[0].unit,
        name=_WHT_ONLY_NAME if test == WHT_ONLY else None,
    )


@dataclass(eq=False)
class Header:
    """What a report says of itself, above its sections."""

    version: str | None = None
    os: Os = field(default_factory=Os)
    cpu: Cpu = field(default_factory=Cpu)
    day: datetime | None = None
    used: bool = False  # results have followed it


@dataclass
class ScoreSection:
    header: Header
    copies: int | None = None
    cpus: int | None = None
    started: datetime | None = None
    old_layout: bool = False
    figures: dict[str, float] = field(default_factory=dict)
    references: dict[str, float] = field(default_factory=dict)  # of the rows in its index table

    def failed(self, test: str) -> bool:
        """A test that broke off still prints a small count, which its index of 0.0 gives away."""
        reference = self.references.get(test)
        if not reference:
            return False
        return 10 * self.figures.get(test, reference) / reference < _PRINTS_AS_ZERO

    @property
    def generation(self) -> Generation:
        version = self.header.version or ""
        if "wht" in version.lower() or any(
            REFERENCES.get(test) != reference for test, reference in self.references.items()
        ):
            return Generation.WHT
        return Generation.V4 if self.old_layout or version[:1] == "4" else Generation.CURRENT


def drafts_of(sections: Iterable[ScoreSection]) -> Iterator[Draft]:
    run: dict[int | None, ScoreSection] = {}
    for section in sections:
        if section.generation is not Generation.WHT:
            section.figures.pop(WHT_ONLY, None)
        if not section.figures:
            yield from [_empty(section.copies)] if section.copies else ()
            continue
        if run and not _continues(run, section):
            yield _draft(list(run.values()))
            run = {}
        run[section.copies] = section
    if run:
        yield _draft(list(run.values()))


def _empty(copies: int) -> Draft:
    note = counted(
        "The section for {count} copy has no results, and was left out.",
        "The section for {count} copies has no results, and was left out.",
        copies,
    )
    return Draft(source=SOURCE, notes={note})


def _continues(run: dict[int | None, ScoreSection], section: ScoreSection) -> bool:
    first = next(iter(run.values()))
    return (
        None not in (first.copies, section.copies)
        and section.copies not in run
        and section.header is first.header
        and section.cpus == first.cpus
    )


def _draft(sections: list[ScoreSection]) -> Draft:
    first, header = sections[0], sections[0].header
    draft = Draft(
        source=SOURCE,
        version=header.version,
        started=first.started or header.day,
        system=System(os=header.os, cpu=replace(header.cpu, threads=first.cpus or None)),
    )
    most_copies = max(section.copies or 1 for section in sections)
    indexes = []
    for section in sections:
        results = _results(section, most_copies)
        draft.add(results).notes.update(_notes(section))
        indexes += _index(section, results)
    draft.indexes = tuple(indexes)
    return draft


def _results(section: ScoreSection, most_copies: int) -> list[Result]:
    """A param keeps a result out of any overall ratio, and away from results without it."""
    generation, results = section.generation, []
    between = 1 < (section.copies or 1) < most_copies
    for test in NAMES:
        if (value := section.figures.get(test)) is None:
            continue
        figure = 0 if section.failed(test) else round(value, _DECIMALS)
        result = unixbench_result(test, figure, section.copies, generation)
        params: dict[str, Param] = {"copies": section.copies} if between else {}
        if generation is Generation.WHT:
            params["edition"] = "WHT"
        elif test not in _references(section):
            params["edition"] = "4.1"
        if params:
            result = structs.replace(
                result, params=params, mode=Mode.FIXED if between else result.mode
            )
        results.append(result)
    return results


def _references(section: ScoreSection) -> dict[str, float]:
    if section.generation is Generation.CURRENT:
        return REFERENCES
    if section.references or section.generation is Generation.WHT:
        return section.references
    return {test: reference for test, reference in REFERENCES.items() if test != "shell-1"}


def _index(section: ScoreSection, results: list[Result]) -> list[Index]:
    """As UnixBench works it out, failed tests and all, so that it matches the report."""
    references = _references(section)
    figures = {result.test: round(section.figures[result.test], _DECIMALS) for result in results}
    scores = {
        test: 10 * figure / references[test]
        for test, figure in figures.items()
        if figure and test in references
    }
    if not scores:
        return []
    value = min(geometric_mean(scores.values()), LARGEST_FIGURE)
    return [Index(mode=results[0].mode, copies=section.copies, value=value, tests=tuple(scores))]


def _notes(section: ScoreSection) -> Iterator[str]:
    for test in section.references:
        if section.failed(test):
            yield _("{test} has an index of 0.0, so it probably failed.").format(test=NAMES[test])
    if section.generation is Generation.WHT:
        yield _("UnixBench's WHT edition has other baselines. It compares only with itself.")
    elif section.generation is Generation.V4:
        yield _("UnixBench 4 does other work than 5 and 6. It compares only with itself.")
    else:
        if len(section.figures) < len(REFERENCES):
            yield _("A partial UnixBench run is compared only over the tests that both sides have.")
        if section.copies is None:
            yield _("The report does not say how many copies ran. It is taken to be one.")
