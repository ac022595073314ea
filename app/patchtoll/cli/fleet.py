"""`patchtoll fleet`."""

from pathlib import Path

import click

from patchtoll.analysis.fleet.survey import FleetMachine
from patchtoll.cli import terminal
from patchtoll.cli.compare import SLOWER_STATUS
from patchtoll.cli.printing import print_view
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.comparison import LOSSES
from patchtoll.report.fleet_view import (
    FleetReport,
    FleetTable,
    FleetView,
    machine_name,
    present_fleet,
)
from patchtoll.report.formats.fleet import fleet_document
from patchtoll.services import export, fleet

_ROWS_SHOWN = 30
# What a narrow terminal gives up, in turn.
_SPARE_MACHINE_COLUMNS = (7, 8, 6)  # CPU, last run, update
_SPARE_GROUP_COLUMNS = (3, 6)  # range, faster


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"Save a report. The suffix picks the format: {' '.join(fleet.FLEET_FORMATS)}; "
    "with --machine also .txt and .md",
)
@click.option("--machine", "name", metavar="NAME", help="Show this machine's comparison alone.")
@click.option("--fail-on-slower", is_flag=True, help="Exit with 1 if a machine is slower.")
@click.option("--all", "every_row", is_flag=True, help=f"Print more than {_ROWS_SHOWN} rows.")
@terminal.json_option
@fleet.no_collection()
def command(
    folder: Path,
    output: Path | None,
    name: str | None,
    fail_on_slower: bool,
    every_row: bool,
    as_json: bool,
) -> int:
    """Compare each computer in a folder of run files with its own baseline."""
    if output:  # refuse before the long part
        fleet.checked_suffix(output, export.TEXT_SUFFIXES if name else fleet.FLEET_FORMATS)
    report = _load(folder)
    machines = report.fleet.machines
    if name:
        machines = (fleet.machine_called(report.fleet, name),)
        _report_machine(machines[0], output, as_json)
    else:
        _report_fleet(report, output, as_json, None if every_row else _ROWS_SHOWN)
    if output:
        terminal.note(_("Saved {file}").format(file=output))
    slower = any(machine.verdict in LOSSES for machine in machines)
    return SLOWER_STATUS if fail_on_slower and slower else 0


def _load(folder: Path) -> FleetReport:
    report = fleet.load_fleet(folder)
    for file, _code, reason in report.skipped:
        terminal.note(_("Skipped {file}: {reason}").format(file=file, reason=reason))
    if not report.fleet.machines:
        message = _("{folder} holds no runs. Collect some with `patchtoll run --copy-to`.")
        raise InputError(message.format(folder=folder))
    return report


def _report_machine(machine: FleetMachine, output: Path | None, as_json: bool) -> None:
    if machine.comparison is None:
        message = _("{name} has no baseline yet: it takes two runs.")
        raise InputError(message.format(name=machine_name(machine)))
    subject = fleet.subject_of(machine)
    if output:
        export.write_export(output, export.export_text(subject, output.suffix.lower()))
    if as_json:
        terminal.print_json(export.document_of(subject))
    elif not output:
        print_view(export.view_of(subject))


def _report_fleet(
    report: FleetReport, output: Path | None, as_json: bool, limit: int | None
) -> None:
    if output:
        fleet.export_fleet(report, output)
    if as_json:
        terminal.print_json(fleet_document(report))
    elif not output:
        _print(present_fleet(report), limit)


def _print(view: FleetView, limit: int | None) -> None:
    console = terminal.console()
    console.print(view.headline, style="bold")
    console.print("\n".join((*view.findings, view.tally)))
    _print_table(view.updates, limit, _SPARE_GROUP_COLUMNS)
    _print_table(view.cpus, limit, _SPARE_GROUP_COLUMNS)
    _print_table(view.machines, limit, _SPARE_MACHINE_COLUMNS)
    console.print("\n" + view.caveat, style="dim")


def _print_table(table: FleetTable, limit: int | None, optional: tuple[int, ...]) -> None:
    shown = [[cell.text for cell in row.cells] for row in table.rows[:limit]]
    click.echo()
    terminal.print_rows(table.columns, shown, table.figures, optional)
    if hidden := len(table.rows) - len(shown):
        click.echo(_("…and {count} more. Add --all to see them.").format(count=hidden))
