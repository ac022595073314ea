"""`patchtoll open`."""

import os
import sys
from pathlib import Path

import click

from patchtoll.cli.qt_libraries import require_libraries
from patchtoll.errors import InputError
from patchtoll.i18n import _


@click.command("open")
@click.option("--compare", is_flag=True, help="Start on the comparison of the latest runs.")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="[FILE]...")
def command(compare: bool = False, files: tuple[Path, ...] = ()) -> int:
    """Open the window.

    Each FILE is a report to import, a saved system output to read, or a fleet's folder.
    """
    _require_display()
    require_libraries(window=True)
    from patchtoll.ui.app import run_window

    return run_window(files, compare)


def _require_display() -> None:
    """Without one, Qt aborts the process."""
    signs = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in signs):
        raise InputError(
            _("There is no display for the window. `patchtoll --help` lists the commands.")
        )
