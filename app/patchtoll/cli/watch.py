"""`patchtoll watch`."""

import logging
import os
from pathlib import Path

import click

from patchtoll import logfile
from patchtoll.cli.terminal import json_option, note, print_json
from patchtoll.errors import StoreError
from patchtoll.i18n import _, counted, format_datetime
from patchtoll.model.watch import CheckCode
from patchtoll.plain_text import given_name, printable
from patchtoll.report.wording.watch import folder_text, outcome_text
from patchtoll.services.scheduler.base import home_from
from patchtoll.services.settings import word_as_set
from patchtoll.services.watch import checking, switch
from patchtoll.store.local_file import load_settings
from patchtoll.store.runs import NotKeptError


def _move_home(_context: click.Context, _option: click.Parameter, home: str | None) -> None:
    """Start-up took the log and the language from the default folder."""
    if home:
        os.environ["PATCHTOLL_HOME"] = home
        _restart_log()
        word_as_set(load_settings())


def _restart_log() -> None:
    logging.getLogger().handlers.clear()
    logfile.start()


_home_option = click.option(
    "--home-hex", type=home_from, hidden=True, expose_value=False, callback=_move_home
)
_copy_option = click.option(
    "--copy-to",
    type=click.Path(file_okay=False, readable=False, path_type=Path),
    metavar="DIR",
    help="Also put the baseline and each new run in this folder.",
)
_machine_option = click.option("--machine", metavar="NAME", help="This computer's name in a fleet.")


@click.group()
def command() -> None:
    """Keep the baseline up to date, and say when an update slows this computer."""


@command.command()
@_copy_option
@_machine_option
@json_option
def on(copy_to: Path | None, machine: str | None, as_json: bool) -> None:
    """Register with this system's per-user scheduler."""
    switch.turn_on(copy_to, machine)
    _print_status(as_json)


@command.command()
@json_option
def off(as_json: bool) -> None:
    """Remove every trace of the watch. Runs are kept."""
    switch.turn_off()
    if as_json:
        print_json(switch.status())
    else:
        click.echo(_("The watch is off."))


@command.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether the watch is on, and what it last did."""
    _print_status(as_json)


@command.command()
@_copy_option
@_machine_option
@click.option("--scheduled", is_flag=True, help="Also wait until the keyboard and mouse are idle.")
@click.option("--now", is_flag=True, help="If a run is due, do not wait for a good moment.")
@_home_option
@json_option
def check(
    copy_to: Path | None, machine: str | None, scheduled: bool, now: bool, as_json: bool
) -> int:
    """Run the tests if the system changed or the baseline is a month old.

    It runs only when the computer is idle, on mains power and settled after starting.
    """
    try:
        outcome = checking.check(copy_to, given_name(machine), scheduled, now)
    except NotKeptError as error:
        from patchtoll.cli.printing import print_run  # slow to import

        if not as_json:
            print_run(error.run)
        raise
    if as_json:
        print_json(outcome)
    elif outcome.runs or not scheduled:  # a hundred idle checks a day do not belong in a log
        click.echo(outcome.message)
        if outcome.code is CheckCode.SLOWER:
            _print_slowdown(switch.status())
    if outcome.created_folder:
        note("! " + folder_text("created", outcome.created_folder))
    if outcome.state_error:
        note(outcome.state_error)
    if outcome.copy_error:
        note(outcome.copy_error)
    # A laptop that is away from its share is no failure of the scheduled task.
    return StoreError.exit_status if outcome.copy_error and not scheduled else 0


@command.command()
@_home_option
def show() -> int:
    """Open the window on the last slowdown found."""
    from patchtoll.cli.main import run_command_line

    return run_command_line(checking.comparison_arguments())


def _print_status(as_json: bool) -> None:
    now = switch.status()
    if as_json:
        print_json(now)
        return
    lines = [now.message]
    if now.last_check and now.last_code:
        when, result = format_datetime(now.last_check), outcome_text(now.last_code)
        lines.append(_("Last check, {date}: {result}").format(date=when, result=result))
    if now.copy_to:
        lines.append(_("Runs are copied to {folder}").format(folder=now.copy_to))
    if now.folder and (remark := folder_text(now.folder, now.copy_to)):
        lines.append(f"! {remark}")
    if now.state_error:
        lines.append(f"! {now.state_error}")
    if now.uncopied:
        lines.append(
            counted(
                "{count} run is not copied yet.", "{count} runs are not copied yet.", now.uncopied
            )
        )
    click.echo(printable("\n".join(lines)))
    _print_slowdown(now)


def _print_slowdown(now: switch.WatchStatus) -> None:
    if now.slowdown and now.slowdown_found:
        text = _("Found on {date}: {headline}. See it with `patchtoll watch show`.")
        when = format_datetime(now.slowdown_found)
        click.echo(printable(text.format(date=when, headline=now.slowdown)))
