"""Recognising another tool's report by its content, and making runs of it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from patchtoll.errors import InputError
from patchtoll.i18n import N_, _
from patchtoll.importers import fio_json, fio_text, iozone, phoronix, sysbench
from patchtoll.importers.cleaning import clean
from patchtoll.importers.draft import Draft, join_tests, too_many_figures
from patchtoll.importers.table import typed
from patchtoll.importers.unixbench import csv_report, text_report

_MOST_FIGURES = 250_000


@dataclass(frozen=True)
class _Format:
    read: Callable[[str], Iterator[Draft]]
    sign: str  # a pattern that only this tool's output holds
    why_empty: str


def _read_fio(text: str) -> Iterator[Draft]:
    """`--output-format=normal,json` prints each figure twice, and JSON has more digits."""
    return fio_json.read(text) if fio_json.SIGN in text else fio_text.read(text)


_NO_INDEX_TESTS = N_(
    "This UnixBench report has no result for any of the 12 index tests. "
    "Graphics and other extra tests are not imported."
)
_FORMATS = (
    _Format(text_report.read, text_report.SIGN, _NO_INDEX_TESTS),
    _Format(csv_report.read, csv_report.SIGN, _NO_INDEX_TESTS),
    _Format(
        sysbench.read,
        sysbench.SIGN,
        N_("This sysbench output has no results. It failed, was cut short, or only prepared."),
    ),
    _Format(
        iozone.read,
        iozone.SIGN,
        N_(
            "This IOzone output has no row that can be matched to its columns. "
            "Include the whole report, with its spacing and its “Command line used”."
        ),
    ),
    _Format(
        _read_fio,
        f"{fio_json.SIGN}|{fio_text.SIGN}",
        N_("This fio output has no finished job that read or wrote anything."),
    ),
)


def read_drafts(text: str) -> list[Draft]:
    """Never empty. Raises InputError, whose message does not name the file."""
    if re.search(r"<!ENTITY\s", text):
        raise InputError(_("It declares XML entities, which no report does and which are unsafe."))
    if phoronix.SIGN in text:
        nothing = _("This Phoronix file has no result that is a single figure.")
        return _gather(phoronix.read(text)) or _refuse(nothing)
    plain = clean(text)
    formats = [known for known in _FORMATS if re.search(known.sign, plain)]
    drafts = _gather(draft for known in formats for draft in known.read(plain))
    if drafts:
        return _across_tools(drafts)
    # A typed table may well name a tool, in its title or its rows.
    table = typed.read(clean(text, keep_stray_tags=True), guess=not formats)
    return _gather(table) or _refuse(_why_empty(text, formats))


def _gather(drafts: Iterator[Draft]) -> list[Draft]:
    kept, figures = [], 0
    for draft in drafts:
        if (figures := figures + len(draft.results)) > _MOST_FIGURES:
            raise too_many_figures(_MOST_FIGURES)
        if any(result.ok for result in draft.results.values()):
            kept.append(draft)
    if figures and not kept:
        raise InputError(_("Every figure in it is 0, missing, or from a test that failed."))
    return kept


def _across_tools(drafts: list[Draft]) -> list[Draft]:
    """A script that ran several tools once each measured one state."""
    sources = [draft.source for draft in drafts]
    if len(sources) == 1 or len(set(sources)) < len(sources):
        return drafts
    (joined,) = join_tests(drafts)
    joined.source, joined.version = "+".join(sources), None
    return [joined]


def _why_empty(text: str, formats: list[_Format]) -> str:
    if formats:
        return _(formats[0].why_empty)
    if not text.strip():
        return _("It is empty.")
    return _(
        "No results were found in it. PatchToll reads its own run files, reports from UnixBench, "
        "sysbench, IOzone, fio and Phoronix, and tables with rows such as: C-Ray, 37.62, lower"
    )


def _refuse(message: str) -> list[Draft]:
    raise InputError(message)
