"""`patchtoll fleet`."""

from pathlib import Path

import click

from patchtoll.analysis.fleet.survey import FleetMachine
from patchtoll.cli import terminal
from patchtoll.cli.compare import SLOWER_STATUS
from patchtoll.cli.printing import print_report
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.comparison import LOSSES
from patchtoll.report.fleet_view import FleetFolder, machine_name
from patchtoll.report.model import Report, Table, Topic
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
    help=f"Save a report. The suffix picks the format: {' '.join(export.FLEET_SUFFIXES)}; "
    "with --machine also .txt and .md",
)
@click.option("--machine", "name", metavar="NAME", help="Show this machine's comparison alone.")
@click.option("--fail-on-slower", is_flag=True, help="Exit with 1 if a machine is slower.")
@click.option("--all", "every_row", is_flag=True, help=f"Print more than {_ROWS_SHOWN} rows.")
@terminal.json_option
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
        export.checked_suffix(output, export.TEXT_SUFFIXES if name else export.FLEET_SUFFIXES)
    loaded = _load(folder)
    machines = loaded.fleet.machines
    subject: export.Subject | FleetFolder = loaded
    if name:
        machines = (fleet.machine_called(loaded.fleet, name),)
        subject = _comparison_of(machines[0])
    if output:
        export.write_export(output, export.export(subject, output.suffix.lower()))
        terminal.note(_("Saved {file}").format(file=output))
    if as_json:
        terminal.print_json(export.document_of(subject))
    elif name and not output:
        print_report(export.report_of(subject))
    elif not output:
        _print(export.report_of(subject), None if every_row else _ROWS_SHOWN)
    slower = any(machine.verdict in LOSSES for machine in machines)
    return SLOWER_STATUS if fail_on_slower and slower else 0


def _load(folder: Path) -> FleetFolder:
    loaded = fleet.load_fleet(folder)
    for file, _code, reason in loaded.skipped:
        terminal.note(_("Skipped {file}: {reason}").format(file=file, reason=reason))
    if not loaded.fleet.machines:
        message = _("{folder} holds no runs. Collect some with `patchtoll run --copy-to`.")
        raise InputError(message.format(folder=folder))
    return loaded


def _comparison_of(machine: FleetMachine) -> export.Subject:
    if machine.comparison is None:
        message = _("{name} has no baseline yet: it takes two runs.")
        raise InputError(message.format(name=machine_name(machine)))
    return fleet.subject_of(machine)


def _print(report: Report, limit: int | None) -> None:
    console = terminal.console()
    console.print(report.headline, style="bold")
    console.print("\n".join((*report.lines_on(Topic.REASON), report.summary)))
    updates, cpus, machines, _skipped = report.tables
    _print_table(updates, limit, _SPARE_GROUP_COLUMNS)
    _print_table(cpus, limit, _SPARE_GROUP_COLUMNS)
    _print_table(machines, limit, _SPARE_MACHINE_COLUMNS)
    console.print("\n".join(("", *report.lines_on(Topic.TRUST))), style="dim")


def _print_table(table: Table, limit: int | None, optional: tuple[int, ...]) -> None:
    shown = [[cell.marked for cell in row.name_and_cells] for row in table.rows[:limit]]
    right = [at for at, column in enumerate(table.all_columns) if column.numeric]
    click.echo()
    terminal.print_rows([column.title for column in table.all_columns], shown, right, optional)
    if hidden := len(table.rows) - len(shown):
        click.echo(_("…and {count} more. Add --all to see them.").format(count=hidden))
