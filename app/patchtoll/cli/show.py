"""`patchtoll show`: one run's results."""

import click

from patchtoll.cli.printing import print_report
from patchtoll.cli.selection import classic_option, open_library
from patchtoll.cli.terminal import json_option, print_json
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.run import Run
from patchtoll.services.export import report_of
from patchtoll.services.resolve import resolve_runs


def print_run(run: Run, classic: bool = False) -> None:
    print_report(report_of(run, classic, programs=True))


@click.command()
@click.argument("reference", metavar="[RUN]", required=False)
@classic_option
@json_option
def command(reference: str | None, classic: bool, as_json: bool) -> None:
    """Show one run's results: by default, this computer's latest."""
    library = open_library(tolerant=bool(reference))
    runs = resolve_runs(reference, library) if reference else library.own_runs
    if not runs:
        raise InputError(_("No runs yet. Take one with `patchtoll run`."))
    if as_json:
        print_json(runs[-1])
    else:
        print_run(runs[-1], classic)
