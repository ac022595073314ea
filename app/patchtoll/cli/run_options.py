"""Turns the options of `patchtoll run` into a request."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.measure.cpus import parse_cpus
from patchtoll.model.notes import UserCommand
from patchtoll.services.library import Library
from patchtoll.services.planning import plan_request, request_like
from patchtoll.services.resolve import resolve_runs
from patchtoll.services.run import RunRequest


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
