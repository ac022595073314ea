"""`patchtoll edit`: the notes that stay on this computer."""

import click

from patchtoll.cli.selection import open_library
from patchtoll.cli.terminal import json_option, note, print_json
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.services.library import edit
from patchtoll.services.resolve import resolve_runs


@click.command()
@click.argument("references", nargs=-1, required=True, metavar="RUN...")
@click.option("--label", help="Rename the run.")
@click.option("--note", "remark", help="Keep a note with it.")
@click.option("--state", help='Assign it to a system state that you name; "" takes it out.')
@click.option("--pin/--unpin", default=None, help="Make it the baseline, or stop that.")
@json_option
def command(
    references: tuple[str, ...],
    label: str | None,
    remark: str | None,
    state: str | None,
    pin: bool | None,
    as_json: bool,
) -> None:
    """Rename stored runs, add a note, name their state or pin a baseline.

    The run files themselves never change.
    """
    if (label, remark, state, pin) == (None,) * 4:
        raise InputError(_("Say what to change: --label, --note, --state, --pin or --unpin."))
    library = open_library()
    runs = [run for reference in references for run in resolve_runs(reference, library)]
    if not {run.id for run in runs} <= {run.id for run in library.runs}:
        raise InputError(_("Only stored runs can be edited. Import the file first."))
    if pin and not (len(runs) == 1 and library.is_own(runs[0])):
        raise InputError(_("The baseline must be one run, measured on this computer."))
    for run in runs:
        edit(run, label, remark, state, pin)
        note(_("Updated {id}").format(id=run.id))
    if as_json:
        print_json({"runs": [run.id for run in runs]})
