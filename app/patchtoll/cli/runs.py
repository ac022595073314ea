"""The commands about stored runs: `list`, `show` and `edit`."""

from collections.abc import Iterator

import click

from patchtoll.analysis.eligibility import disturbance
from patchtoll.cli.printing import print_run
from patchtoll.cli.selection import chosen_run, classic_option, open_library
from patchtoll.cli.terminal import json_option, note, print_json, print_rows
from patchtoll.errors import InputError
from patchtoll.i18n import _, format_datetime
from patchtoll.model.run import Kind, Run
from patchtoll.plain_text import one_line
from patchtoll.report.names import os_text
from patchtoll.report.numbers import figure_text
from patchtoll.services import library as stored
from patchtoll.services.library import Library
from patchtoll.services.resolve import resolve_runs


@click.command("list")
@json_option
def list_runs(as_json: bool) -> None:
    """List the stored runs, oldest first."""
    library = open_library()
    if as_json:
        print_json(library.runs)
        return
    if not library.runs:
        click.echo(_("No runs yet. Take one with `patchtoll run`."))
        return
    titles = (_("Id"), _("Date"), _("Label"), _("System"), _("Test score"), _("Note"))
    rows = [
        (
            one_line(run.id),
            format_datetime(run.started) if run.started else "",
            one_line(run.label or ""),
            os_text(run.system),
            " / ".join(figure_text(index.value) for index in run.indexes),
            one_line(", ".join(_remarks(run, library))),
        )
        for run in library.runs
    ]
    print_rows(titles, rows, right=(4,), whole=0)


def _remarks(run: Run, library: Library) -> Iterator[str]:
    notes = library.notes_of(run)
    remarks = (
        (notes.pinned, _("baseline")),
        (notes.accepted, _("new normal")),
        (run.kind is Kind.QUICK, _("quick")),
        (run.kind is Kind.IMPORT, _("imported")),
        (run.kind is Kind.CHECK, _("Check-up")),
        (run.measured_by_us and not library.is_own(run), _("another computer")),
        (run.conditions.suspended, _("slept")),
        (disturbance(run) and not run.conditions.suspended, _("disturbed")),
    )
    yield from (text for applies, text in remarks if applies)
    yield from filter(None, (notes.state, notes.note))


@click.command()
@click.argument("reference", metavar="[RUN]", required=False)
@classic_option
@json_option
def show(reference: str | None, classic: bool, as_json: bool) -> None:
    """Show one run's findings, conditions and results: by default, this computer's latest."""
    side = chosen_run(reference)
    if as_json:
        print_json(side.latest)
    else:
        print_run(side, classic)


@click.command()
@click.argument("references", nargs=-1, required=True, metavar="RUN...")
@click.option("--label", help="Rename the run.")
@click.option("--note", "remark", help="Keep a note with it.")
@click.option("--state", help='Assign it to a system state that you name; "" takes it out.')
@click.option("--pin/--unpin", default=None, help="Make it the baseline, or stop that.")
@click.option(
    "--accept/--unaccept", default=None, help="Accept its speed as the new normal, or undo that."
)
@json_option
def edit(
    references: tuple[str, ...],
    label: str | None,
    remark: str | None,
    state: str | None,
    pin: bool | None,
    accept: bool | None,
    as_json: bool,
) -> None:
    """Rename stored runs, add a note, name their state, or make one the baseline.

    The run files themselves never change.
    """
    if (label, remark, state, pin, accept) == (None,) * 5:
        raise InputError(_("Say what to change: --label, --note, --state, --pin or --accept."))
    library = open_library()
    runs = [run for reference in references for run in resolve_runs(reference, library)]
    if not {run.id for run in runs} <= {run.id for run in library.runs}:
        raise InputError(_("Only stored runs can be edited. Import the file first."))
    if (pin or accept) and not (len(runs) == 1 and library.is_own(runs[0])):
        raise InputError(_("The baseline must be one run, measured on this computer."))
    if accept and disturbance(runs[0]):
        message = _("A disturbed run cannot be the new normal: it would hide a later slowdown.")
        raise InputError(message)
    if pin and (warning := stored.pin_warning(runs[0])):
        note(f"! {warning}")
    for run in runs:
        stored.edit(run, label, remark, state, pin)
        if accept is not None:
            stored.accept_as_normal(run.id, accept)
        note(_("Updated {id}").format(id=run.id))
    if as_json:
        print_json({"runs": [run.id for run in runs]})
