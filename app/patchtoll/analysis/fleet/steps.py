"""How far each group of tests moved on one computer between two dates: what a ring is judged on."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from patchtoll.analysis.eligibility import rebuilt_runners
from patchtoll.analysis.estimates import Estimates
from patchtoll.analysis.hypotheses import Hypothesis, Scope, Subject
from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import CLOCK, TESTS, group_of
from patchtoll.model.order import start_of
from patchtoll.model.run import Mode, ResultKey, Run

_JUDGED_BY_TEST = (Group.WAITS, Group.COMMAND)  # their tests have too little in common for a mean


class Part(NamedTuple):
    group: Group
    mode: Mode
    test: ResultKey | None = None  # where it is one test, and not the group's mean


class Shift(Struct, frozen=True, gc=False):
    size: float  # a log ratio
    error: float


class Step(NamedTuple):
    began_s: float
    ended_s: float
    rebuilt: bool  # the core runner differs between its ends
    shifts: Mapping[Part, Shift]
    plain: Mapping[Part, Shift]  # of the groups, on plain figures alone


def step_between(before: Run, after: Run, estimates: Estimates) -> Step:
    began_s, ended_s = sorted(start_of(run).timestamp() for run in (before, after))
    rebuilt = "core" in rebuilt_runners(before, after)
    return Step(began_s, ended_s, rebuilt, _shifts(estimates.hypotheses), _shifts(estimates.plain))


def _shifts(hypotheses: Iterable[Hypothesis]) -> dict[Part, Shift]:
    return {
        part: Shift(each.shift, each.error)
        for each in hypotheses
        if (part := _part_of(each.subject))
    }


@lru_cache(maxsize=1024)
def _part_of(subject: Subject) -> Part | None:
    key = subject.rows[0]
    group = group_of(key.test)
    if subject.scope is Scope.GROUP:
        return Part(group, key.mode)
    if key.test == CLOCK:  # steady figures leave out a change that one machine cannot prove
        return Part(group, key.mode, key)
    alone = subject.scope is Scope.ROW and group in _JUDGED_BY_TEST
    is_main = alone and (group is Group.COMMAND or key.metric == TESTS[key.test].metrics[0].id)
    return Part(group, key.mode, key) if is_main else None
