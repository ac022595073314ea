"""`patchtoll list`: the stored runs."""

from collections.abc import Iterator

import click

from patchtoll.cli.selection import open_library
from patchtoll.cli.terminal import json_option, print_json, print_rows
from patchtoll.i18n import _, format_datetime
from patchtoll.model.run import Kind, Run
from patchtoll.plain_text import one_line
from patchtoll.report.names import os_text
from patchtoll.report.numbers import figure_text
from patchtoll.services.library import Library


@click.command()
@json_option
def command(as_json: bool) -> None:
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
        (run.kind is Kind.QUICK, _("quick")),
        (run.kind is Kind.IMPORT, _("imported")),
        (run.measured_by_us and not library.is_own(run), _("another computer")),
        (run.conditions.suspended, _("slept")),
    )
    yield from (text for applies, text in remarks if applies)
    yield from filter(None, (notes.state, notes.note))
