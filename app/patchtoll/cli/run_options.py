"""Turns the options of `patchtoll run` into a request."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.measure.cpus import parse_cpus
from patchtoll.measure.selection import COMMAND_TEST, EVERY_SUITE
from patchtoll.model.notes import UserCommand
from patchtoll.services.commands import saved_commands
from patchtoll.services.library import Library
from patchtoll.services.resolve import resolve_runs
from patchtoll.services.run import RunRequest, request_like


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    label: str | None
    quick: bool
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
    base = _chosen_tests(options, library)
    return replace(
        base,
        label=options.label,
        quick=options.quick or base.quick,
        folder=options.folder or base.folder,
        cpus=base.cpus if options.cpus is None else parse_cpus(options.cpus),
        commands=_commands(options, base),
        copy_to=options.copy_to,
        machine_name=options.machine,
        pace=options.pace,
    )


def _names(lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.strip() for text in lists for name in text.split(","))


def _chosen_tests(options: RunOptions, library: Library) -> RunRequest:
    if options.like is not None:
        if options.suites or options.tests:
            raise InputError(_("--like chooses the tests, so leave out --suite and --tests."))
        return request_like(resolve_runs(options.like, library)[-1], library)
    request = RunRequest(tests=_names(options.tests))
    return replace(request, suites=_names(options.suites) or request.suites)


def _commands(options: RunOptions, base: RunRequest) -> tuple[UserCommand, ...]:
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
    if options.no_commands:
        return ()
    if COMMAND_TEST in base.tests and not saved_commands():
        raise InputError(_("No command is saved. Give one with --command."))
    is_full = EVERY_SUITE in base.suites or not (options.suites or options.like)
    if COMMAND_TEST in base.tests or (is_full and not (options.tests or options.quick)):
        return saved_commands()
    return base.commands
