"""A folder of run files from many computers, judged and exported."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from patchtoll.analysis.fleet.survey import survey
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.report.fleet_view import FleetReport
from patchtoll.report.formats.fleet import fleet_csv, fleet_html, fleet_json
from patchtoll.services.export import write_export
from patchtoll.services.fleet_files import read_folder

FLEET_FORMATS: dict[str, Callable[[FleetReport], str]] = {
    ".csv": fleet_csv,
    ".html": fleet_html,
    ".json": fleet_json,
}


def load_fleet(folder: Path) -> FleetReport:
    with no_collection():
        runs, skipped = read_folder(folder)
        fleet = survey(runs, datetime.now(UTC))
    return FleetReport(
        fleet=fleet,
        skipped=tuple((each.path.relative_to(folder).as_posix(), each.reason) for each in skipped),
    )


@contextmanager
def no_collection() -> Iterator[None]:
    """The collector would walk every run read so far, again and again, and find no cycle."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def fleet_format(path: Path) -> Callable[[FleetReport], str]:
    if path.suffix.lower() not in FLEET_FORMATS:
        message = _("Cannot tell the format of {file}. End its name with one of: {suffixes}")
        raise InputError(message.format(file=path.name, suffixes=" ".join(FLEET_FORMATS)))
    return FLEET_FORMATS[path.suffix.lower()]


def export_fleet(report: FleetReport, path: Path) -> None:
    write_export(path, fleet_format(path)(report))
