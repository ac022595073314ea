"""The entry point: loads one command, and turns errors into messages and exit statuses."""

import importlib
import io
import logging
import multiprocessing
import os
import sys

import click

from patchtoll import __version__, i18n, logfile
from patchtoll.environment import set_own_variable
from patchtoll.errors import CancelledError, PatchTollError
from patchtoll.i18n import _
from patchtoll.measure.workspace import clean_up
from patchtoll.store.files import data_folder
from patchtoll.store.local_file import load_settings

# Each is a module of this package with a `command`. Loading on demand keeps start-up short.
_COMMANDS = {
    "info": "info",
    "run": "run",
    "check": "check",
    "list": "list_runs",
    "show": "show",
    "compare": "compare",
    "edit": "edit",
    "import": "import_files",
    "export": "export",
    "lab": "lab",
    "watch": "watch",
    "fleet": "fleet",
    "open": "open_window",
}
_UNEXPECTED_STATUS = 3


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"patchtoll.cli.{_COMMANDS[cmd_name]}")
        command: click.Command = module.command
        return command


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="PatchToll", message="%(prog)s %(version)s")
@click.pass_context
def patchtoll(context: click.Context) -> None:
    """Did that update slow this computer down, by how much, and why?

    With no command, opens the window. A RUN is an id, a label, a file, or an example such as
    example:macbook-2018-before.
    """
    if context.invoked_subcommand is None:
        from patchtoll.cli.open_window import command

        context.invoke(command)


def run_command_line(arguments: list[str]) -> int:
    i18n.set_language(load_settings().language)
    clean_up(data_folder())  # what a killed run left
    try:
        status = patchtoll.main(arguments, prog_name="patchtoll", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return PatchTollError.exit_status
    except (click.Abort, KeyboardInterrupt):
        return _fail(_("Stopped."), CancelledError.exit_status)
    except PatchTollError as error:
        return _fail(str(error), error.exit_status)
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    from patchtoll.cli.terminal import note

    note(f"patchtoll: {message}")
    return status


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # a Windows program without a console
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115, PTH123
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def main() -> None:
    multiprocessing.freeze_support()
    # Our arrays are tiny, and idle BLAS threads spin on the cores being measured.
    set_own_variable("OPENBLAS_NUM_THREADS", "1")
    _prepare_streams()
    logfile.start()
    try:
        status = run_command_line(sys.argv[1:])
    except Exception as error:
        logging.getLogger(__name__).exception("Unexpected error")
        message = _("Unexpected error: {cause}. Details are in {file}.")
        status = _fail(message.format(cause=repr(error), file=logfile.path()), _UNEXPECTED_STATUS)
    sys.exit(status)
