"""`patchtoll export`."""

from pathlib import Path

import click

from patchtoll.cli.qt_libraries import needing_qt
from patchtoll.cli.selection import chosen_subject, classic_option, side_arguments
from patchtoll.cli.terminal import json_option, note, print_json
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.comparison import Machines
from patchtoll.render.pictures import PICTURE_SUFFIXES, CardOptions, render_picture
from patchtoll.services import export

_SUFFIXES = (*PICTURE_SUFFIXES, *export.TEXT_SUFFIXES, export.SUPPORT_SUFFIX)


@click.command()
@side_arguments
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help=f"The suffix picks the format: {' '.join(_SUFFIXES)}. A lone - prints the .txt summary.",
)
@click.option("--title", help="A picture's title, in place of the headline.")
@click.option("--tall", is_flag=True, help="The tall form of a picture.")
@click.option("--dark", is_flag=True, help="A dark picture.")
@click.option("--programs", is_flag=True, help="Name busy programs and your own commands.")
@classic_option
@json_option
def command(
    runs: tuple[str, ...],
    before: tuple[str, ...],
    after: tuple[str, ...],
    output: Path,
    title: str | None,
    tall: bool,
    dark: bool,
    programs: bool,
    classic: bool,
    as_json: bool,
) -> None:
    """Save one run, or a comparison of two or more, as a picture or a table.

    A .patchtoll file holds the runs themselves, to send to support.
    """
    if str(output) == "-" and not as_json:
        subject = chosen_subject(runs, before, after)
        click.echo(export.export_text(subject, ".txt", classic, programs), nl=False)
        return
    suffix = output.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(
            _("Cannot tell the format of {file}. End its name with one of: {suffixes}").format(
                file=output.name, suffixes=" ".join(_SUFFIXES)
            )
        )
    subject = chosen_subject(runs, before, after)
    content: bytes | str
    if suffix in PICTURE_SUFFIXES:
        view = export.view_of(subject, classic, programs)
        with needing_qt():
            content = render_picture(view, suffix, CardOptions(title=title, tall=tall, dark=dark))
    elif suffix != export.SUPPORT_SUFFIX:
        content = export.export_text(subject, suffix, classic, programs)
    elif isinstance(subject, Machines):
        raise InputError(_("A support file holds one computer's runs."))
    else:
        content = export.support_file(subject, programs)
    export.write_export(output, content)
    if as_json:
        print_json({"file": str(output), "format": suffix.removeprefix(".")})
    else:
        note(_("Saved {file}").format(file=output))
