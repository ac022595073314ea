"""Taking runs, comparisons and fleets out, with nothing private in them unless asked."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.comparison import Machines, Series, Side
from patchtoll.model.run import Run
from patchtoll.plain_text import json_text
from patchtoll.render.pictures import PICTURE_SUFFIXES, render_picture
from patchtoll.report.documents import machines_document, series_document
from patchtoll.report.fleet_folder import FleetFolder
from patchtoll.report.fleet_view import FleetReport, present_fleet
from patchtoll.report.formats.csv import results_csv
from patchtoll.report.formats.fleet import fleet_csv, fleet_document
from patchtoll.report.formats.text import fleet_html, html, markdown, plain_text
from patchtoll.report.formats.ticket import ticket
from patchtoll.report.model import Report
from patchtoll.report.names import Naming
from patchtoll.report.options import CardOptions, Style, as_chosen
from patchtoll.report.present import present
from patchtoll.report.present_run import present_run
from patchtoll.report.published import sheet_of
from patchtoll.report.simple import simple_sheet
from patchtoll.services.commands import naming_for
from patchtoll.services.library import noted_side
from patchtoll.services.support import SUPPORT_SUFFIX, support_file
from patchtoll.store.files import write_atomically
from patchtoll.store.runs import RunStore

Subject = Run | Series | Machines
Exportable = Subject | Side | FleetFolder  # a side is one run, with the names of its programs

TEXT_SUFFIXES = (".md", ".html", ".txt", ".csv", ".json")
SUFFIXES = (*PICTURE_SUFFIXES, *TEXT_SUFFIXES, SUPPORT_SUFFIX)
DATA_SUFFIXES = (".csv", ".json", SUPPORT_SUFFIX)  # always whole, with no title or style
FLEET_SUFFIXES = (".pdf", ".html", ".png", ".svg", ".csv", ".json")


def report_of(subject: Exportable, classic: bool = False, programs: bool = False) -> Report:
    """`programs` names busy programs and the user's commands, as this computer's screens do."""
    naming = naming_for(classic, programs)
    if isinstance(subject, FleetFolder):
        return present_fleet(subject)
    if programs and isinstance(subject, Run):
        subject = noted_side(subject)
    if isinstance(subject, Side):
        return present_run(subject, naming)
    return present(subject, naming)


def document_of(subject: Subject | FleetFolder, programs: bool = False) -> object:
    if isinstance(subject, Run):
        return subject
    if isinstance(subject, FleetFolder):
        return fleet_document(subject)
    if isinstance(subject, Machines):
        return machines_document(subject, Naming(programs=programs))
    return series_document(subject, Naming(programs=programs))


def export(
    subject: Exportable,
    suffix: str,
    classic: bool = False,
    programs: bool = False,
    card: CardOptions | None = None,
) -> bytes:
    """The content of a file with that suffix: one of `SUFFIXES`, or a fleet's."""
    if suffix not in DATA_SUFFIXES:
        return report_file(report_of(subject, classic, programs), suffix, card or CardOptions())
    if suffix == SUPPORT_SUFFIX:
        if isinstance(subject, Machines | FleetFolder):
            raise InputError(_("A support file holds one computer's runs."))
        return support_file(subject, programs)
    data = subject.latest if isinstance(subject, Side) else subject
    if suffix == ".json":
        return json_text(document_of(data, programs)).encode()
    if isinstance(data, FleetFolder):
        return fleet_csv(data).encode()
    return results_csv(data, naming_for(classic, programs)).encode()


def report_file(report: Report, suffix: str, options: CardOptions) -> bytes:
    """A picture or a page."""
    if suffix in PICTURE_SUFFIXES:
        return render_picture(report, suffix, options)
    return _page(report, suffix, options).encode()


def _page(report: Report, suffix: str, options: CardOptions) -> str:
    if isinstance(report, FleetReport) and suffix == ".html":
        return fleet_html(replace(report, headline=options.own_title or report.headline))
    if options.style is Style.REPORT:
        return {".md": markdown, ".html": html, ".txt": ticket}[suffix](as_chosen(report, options))
    sheet = (sheet_of if options.style is Style.TABLE else simple_sheet)(report, options)
    return {".md": markdown, ".html": html, ".txt": plain_text}[suffix](sheet)


def checked_suffix(path: Path, suffixes: Collection[str]) -> str:
    if path.suffix.lower() not in suffixes:
        message = _("Cannot tell the format of {file}. End its name with one of: {suffixes}")
        raise InputError(message.format(file=path.name, suffixes=" ".join(suffixes)))
    return path.suffix.lower()


def write_export(path: Path, content: bytes) -> None:
    folder = Path(os.path.realpath(path)).parent
    if not os.path.isdir(folder):
        raise InputError(_("The folder {folder} does not exist.").format(folder=path.parent))
    if folder == Path(os.path.realpath(RunStore().folder)):
        raise InputError(_("That folder holds the stored runs. Choose another."))
    write_atomically(path, content)
