"""`patchtoll open`, and a clear message where the system lacks what Qt needs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.system_libraries import install_line, missing_libraries


@contextmanager
def needing_qt() -> Iterator[None]:
    try:
        yield
    except ImportError:
        require_libraries(window=False)
        raise


def require_libraries(window: bool) -> None:
    """Qt aborts the process when its window plugin cannot load, so look first."""
    if missing := missing_libraries(window):
        message = _("This system lacks libraries that Qt needs ({names}).")
        remedy = install_line(missing)
        advice = _("Run: {command}").format(command=remedy) if remedy else ""
        raise InputError(f"{message.format(names=', '.join(missing))} {advice}".strip())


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
