"""`patchtoll fleet`."""

from pathlib import Path

import click

from patchtoll.cli import terminal
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.report.fleet_view import FleetTable, FleetView, present_fleet
from patchtoll.report.formats.fleet import fleet_document
from patchtoll.services.fleet import (
    FLEET_FORMATS,
    export_fleet,
    fleet_format,
    load_fleet,
    no_collection,
)

_ROWS_SHOWN = 30


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"Save a report. The suffix picks the format: {' '.join(FLEET_FORMATS)}",
)
@click.option("--all", "every_row", is_flag=True, help=f"Print more than {_ROWS_SHOWN} rows.")
@terminal.json_option
@no_collection()
def command(folder: Path, output: Path | None, every_row: bool, as_json: bool) -> None:
    """Compare each computer in a folder of run files with its own baseline."""
    if output:
        fleet_format(output)  # refuse before the long part
    report = load_fleet(folder)
    for file, reason in report.skipped:
        terminal.note(_("Skipped {file}: {reason}").format(file=file, reason=reason))
    if not report.fleet.machines:
        message = _("{folder} holds no runs. Collect some with `patchtoll run --copy-to`.")
        raise InputError(message.format(folder=folder))
    if output:
        export_fleet(report, output)
        terminal.note(_("Saved {file}").format(file=output))
    if as_json:
        terminal.print_json(fleet_document(report))
    elif not output:
        _print(present_fleet(report), None if every_row else _ROWS_SHOWN)


def _print(view: FleetView, limit: int | None) -> None:
    console = terminal.console()
    console.print(view.headline, style="bold")
    console.print("\n".join((*view.findings, view.tally)))
    for table in (view.updates, view.cpus, view.machines):
        console.print()
        _print_table(table, limit)
    console.print("\n" + view.caveat, style="dim")


def _print_table(table: FleetTable, limit: int | None) -> None:
    made, shown = terminal.table(*table.columns, right=table.figures), table.rows[:limit]
    for row in shown:
        made.add_row(*(cell.text for cell in row.cells))
    terminal.console().print(made)
    if hidden := len(table.rows) - len(shown):
        click.echo(_("…and {count} more. Add --all to see them.").format(count=hidden))
