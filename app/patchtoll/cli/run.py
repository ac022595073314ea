"""`patchtoll run`: measures this computer and stores the run."""

import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from patchtoll.analysis.eligibility import disturbance
from patchtoll.catalogue.suites import SUITES
from patchtoll.cli.printing import print_checkup, print_report, print_run
from patchtoll.cli.progress import cancel_on_signals, shown_progress
from patchtoll.cli.selection import open_library
from patchtoll.cli.terminal import json_option, note, pace_option, print_json
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.measure.cpus import parse_cpus
from patchtoll.model.notes import UserCommand
from patchtoll.model.run import Run
from patchtoll.report.model import SectionKind
from patchtoll.report.wording.verdict import unsteady_note
from patchtoll.report.wording.watch import folder_text
from patchtoll.services.checkup import checkup, look
from patchtoll.services.commands import forget_command, saved_commands
from patchtoll.services.export import report_of
from patchtoll.services.library import Library, load_library
from patchtoll.services.measuring import refuse_if_measuring
from patchtoll.services.planning import LOOK_EVERY_S, CalmWait, notes_on, plan_request, request_like
from patchtoll.services.resolve import resolve_runs
from patchtoll.services.run import RunRequest, estimate, perform_run
from patchtoll.store.files import make_copy_folder
from patchtoll.store.runs import NotKeptError

_FOLDER = click.Path(path_type=Path, readable=False)


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    label: str | None
    quick: bool
    until_steady: bool
    suites: tuple[str, ...]
    tests: tuple[str, ...]
    like: str | None
    folder: Path | None
    cpus: str | None
    command: str | None
    prepare: str | None
    repeat: int | None
    pattern: str | None
    higher_is_better: bool
    no_commands: bool
    copy_to: Path | None
    machine: str | None
    pace: float


def request_from(options: RunOptions, library: Library) -> RunRequest:
    if options.quick and options.until_steady:
        raise InputError(_("Choose either --quick or --until-steady."))
    base = _chosen_tests(options, library)
    return replace(
        base,
        label=options.label,
        quick=options.quick or (base.quick and not options.until_steady),
        until_steady=options.until_steady,
        folder=options.folder or base.folder,
        cpus=base.cpus if options.cpus is None else parse_cpus(options.cpus),
        copy_to=options.copy_to,
        machine_name=options.machine,
        pace=options.pace,
    )


def _names(lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.strip() for text in lists for name in text.split(","))


def _chosen_tests(options: RunOptions, library: Library) -> RunRequest:
    commands = _commands(options)
    if options.like is None:
        return plan_request(_names(options.suites), _names(options.tests), options.quick, commands)
    if options.suites or options.tests:
        raise InputError(_("--like chooses the tests, so leave out --suite and --tests."))
    return request_like(resolve_runs(options.like, library)[-1], library, commands)


def _commands(options: RunOptions) -> tuple[UserCommand, ...] | None:
    """None leaves it to the kept ones."""
    if options.command is not None:
        given = UserCommand(
            command=options.command,
            prepare=options.prepare,
            pattern=options.pattern,
            higher_is_better=options.higher_is_better,
            folder=str(Path.cwd()),
        )
        return (given if options.repeat is None else replace(given, repeats=options.repeat),)
    if options.prepare or options.pattern or options.higher_is_better or options.repeat is not None:
        raise InputError(_("--prepare, --repeat, --pattern and --higher-is-better need --command."))
    return () if options.no_commands else None


@click.command()
@click.option("--label", help="A name for this run.")
@click.option("--quick", is_flag=True, help="Take 15 seconds at most, for a rougher answer.")
@click.option(
    "--until-steady", is_flag=True, help="Go on for up to four minutes until every test is steady."
)
@click.option(
    "--suite",
    "suites",
    multiple=True,
    metavar="NAME",
    help=f"{', '.join(SUITES)} or all; by default, core. May be repeated.",
)
@click.option(
    "--tests",
    multiple=True,
    metavar="A,B",
    help="Only these tests. `command` stands for your own commands.",
)
@click.option("--like", metavar="RUN", help="Repeat that run's tests.")
@click.option(
    "--dir",
    "folder",
    type=_FOLDER,
    metavar="DIR",
    help="Put the scratch files here, to test that disk.",
)
@click.option("--cpus", metavar="LIST", help="Stay on these CPUs, such as 0,2 or 0-3.")
@click.option(
    "--command", metavar="TEXT", help="Also time this shell command, and keep it for later runs."
)
@click.option("--prepare", metavar="TEXT", help="Run this, untimed, before each repeat.")
@click.option("--repeat", type=int, metavar="N", help="How often to time the command (5).")
@click.option("--pattern", metavar="REGEX", help="Read the command's own figure from its output.")
@click.option("--higher-is-better", is_flag=True, help="That figure is a speed, not a time.")
@click.option("--no-commands", is_flag=True, help="Leave out the saved commands this time.")
@click.option("--forget-commands", is_flag=True, help="Forget the saved commands; run nothing.")
@click.option("--copy-to", type=_FOLDER, metavar="DIR", help="Also put the run file here.")
@click.option("--machine", metavar="NAME", help="Name this computer in the run file.")
@click.option(
    "--wait/--no-wait",
    default=None,
    help="Wait up to ten minutes for what would spoil the run to pass, or start at "
    "once. By default a terminal is asked and a script goes on.",
)
@pace_option
@json_option
def command(wait: bool | None, forget_commands: bool, as_json: bool, **options: Any) -> None:
    """Measure this computer and store the run. Takes under a minute."""
    if forget_commands:
        _forget_commands(as_json)
        return
    library = open_library(tolerant=True)
    request = request_from(RunOptions(**options), library)
    estimate(request)  # refuses a bad request before anyone is kept waiting
    refuse_if_measuring()
    if request.copy_to and make_copy_folder(request.copy_to):
        note("! " + folder_text("created", request.copy_to.absolute()))
    _wait_for_calm(library, wait)
    for reason in notes_on(request):
        note(f"! {reason}")
    for own in request.commands:
        note(_("Timing your command: {command}").format(command=own.command))
    try:
        with cancel_on_signals() as cancel, shown_progress() as show:
            run = perform_run(request, show, cancel)
    except NotKeptError as error:
        if not as_json:
            print_run(error.run)
        raise
    if as_json:
        print_json(run)
    else:
        _print_outcome(run, is_first=not library.own_runs)
    if disturbance(run):
        note("! " + _("Your last run was disturbed"))
        note(_("It is saved, but makes a poor baseline. Test again before the next update."))
    elif unsteady := unsteady_note(run):
        note(f"! {unsteady}")
        if not request.until_steady:
            note(
                _("To go on for longer: patchtoll run --like {id} --until-steady").format(id=run.id)
            )


def _forget_commands(as_json: bool) -> None:
    forgotten = saved_commands()
    for saved in forgotten:
        forget_command(saved)
        note(_("Forgot the command: {command}").format(command=saved.command))
    if not forgotten:
        note(_("No command is saved."))
    if as_json:
        print_json([saved.command for saved in forgotten])


def _wait_for_calm(library: Library, wait: bool | None) -> None:
    calm = CalmWait(library)
    warnings = calm.look()
    for warning in warnings:
        note(f"! {warning.message}")
    if warnings and wait is None and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        wait = click.confirm(_("Wait for this to pass?"), err=True)
    if not (warnings and wait):
        return
    note(_("Waiting for up to ten minutes…"))
    calm.begin()
    while calm.look():
        time.sleep(LOOK_EVERY_S)
    if calm.gave_up:
        note(_("It has not passed. Going on anyway."))


def _print_outcome(run: Run, is_first: bool) -> None:
    report = report_of(run, programs=True)
    # The figures come first here, so that what matters stays on the screen.
    rest = tuple(section for section in report.sections if section.kind is not SectionKind.STATE)
    print_report(replace(report, sections=rest))
    click.echo()
    if is_first:
        print_checkup(checkup(load_library(tolerant=True), look(run.system)))
        click.echo()
        click.echo(_("Stored as {id}. Run this again after the next update.").format(id=run.id))
    else:
        click.echo(_("Stored as {id}. See what changed: patchtoll compare").format(id=run.id))
