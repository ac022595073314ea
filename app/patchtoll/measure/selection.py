"""What a run should measure, checked against the catalogue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from patchtoll.catalogue.spec import TestSpec
from patchtoll.catalogue.suites import EVERYDAY, SUITES
from patchtoll.catalogue.tests import TESTS
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.notes import UserCommand
from patchtoll.model.run import Kind, Run

CORE, PROBES, EVERY_SUITE, COMMAND_TEST = "core", "probes", "all", "command"


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    suites: tuple[str, ...] = (CORE,)
    tests: tuple[str, ...] = ()  # if there are any, only these are run
    commands: tuple[UserCommand, ...] = ()
    copies: int = 1  # in the mode with a copy for each CPU
    quick: bool = False
    until_steady: bool = False
    pace: float = 1.0

    def specs(self) -> list[TestSpec]:
        if self.tests:
            return [TESTS[test] for test in self.tests]
        return [spec for suite in self.suites for spec in SUITES[suite].tests]

    @property
    def has_everyday_tests(self) -> bool:
        return CORE in self.suites and not (self.tests or self.quick)

    @property
    def has_probes(self) -> bool:
        return self.has_everyday_tests or (PROBES in self.suites and not self.tests)


def choices_of(run: Run) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The suites that give this run's tests, or else a list of those tests."""
    held = {result.test for result in run.results}
    suites = tuple(
        suite.id for suite in SUITES.values() if all(spec.id in held for spec in suite.tests)
    )
    whole = Selection(suites=suites, quick=run.kind is Kind.QUICK)
    tests = tuple(spec.id for suite in SUITES.values() for spec in suite.tests if spec.id in held)
    rest = set(tests).difference(spec.id for spec in whole.specs())
    if not whole.has_everyday_tests:
        return ((), tests) if rest else (suites, ())
    # An earlier release's default run had fewer of these, and is repeated with today's.
    everyday = {spec.id for suite in EVERYDAY for spec in suite.tests}
    if rest <= everyday and held & everyday:
        return tuple(suite for suite in suites if suite != PROBES), ()
    return (), tests


def checked_suites(names: Sequence[str]) -> tuple[str, ...]:
    message = _("There is no suite called “{name}”. Choose from: {known}.")
    _check_known(names, [*SUITES, EVERY_SUITE], message)
    return tuple(suite for suite in SUITES if suite in names or EVERY_SUITE in names)


def checked_tests(names: Sequence[str]) -> tuple[str, ...]:
    known = [*(spec.id for suite in SUITES.values() for spec in suite.tests), COMMAND_TEST]
    _check_known(names, known, _("There is no test called “{name}”. Choose from: {known}."))
    return tuple(test for test in known if test in names)


def _check_known(names: Iterable[str], known: Sequence[str], message: str) -> None:
    for name in names:
        if name not in known:
            raise InputError(message.format(name=name, known=", ".join(known)))
