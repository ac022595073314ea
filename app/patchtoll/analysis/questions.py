"""The questions that a comparison asks, and each one's share of the false alarms.

A question is a weighted sum of the rows' log ratios: one row, an overall ratio, a group's
mean, or that mean less the mean of other tests in the same rounds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from patchtoll.analysis import priors
from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import TESTS, baseline_of, group_of
from patchtoll.model.run import Mode, ResultKey

Array = NDArray[np.float64]


class Ask(Enum):
    ROW = auto()
    OVERALL = auto()
    GROUP = auto()
    CONTRAST = auto()


# Fixed shares, so that a hundred suite rows cost the index tests only a fifth of their own.
_INDEX_SHARES = {Ask.ROW: 0.20, Ask.OVERALL: 0.12, Ask.GROUP: 0.13, Ask.CONTRAST: 0.35}
_SUITE_SHARES = {Ask.ROW: 0.14, Ask.GROUP: 0.06}
_UNRELATED = (Group.OTHER, Group.COMMAND)


@dataclass(frozen=True, slots=True)
class Question:
    ask: Ask
    rows: tuple[int, ...]
    family: Group | None  # questions that learn their noise together; None for the index tests
    control: tuple[int, ...] = ()
    priority: float = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Questions:
    """The rows come first, in the order of their keys. Arrays are shared: never change them."""

    keys: tuple[ResultKey, ...]
    each: tuple[Question, ...]
    weights: Array  # question x row
    alarm_shares: tuple[float, ...]
    day_spreads: Array  # by row
    brief: Array  # by row: 0 for the user's command, whose samples can be long
    run_likeness: Array  # row x row
    day_likeness: Array
    peers: Array  # row x row: the mean over rows whose samples are about as noisy
    families: tuple[NDArray[np.intp], ...]

    def variance(self, spreads: Array, likeness: Array) -> Array:
        """Of each question, given each row's spread. `spreads` may hold a line for each run."""
        scaled = self.weights * spreads[..., None, :]
        variance: Array = ((scaled @ likeness) * scaled).sum(axis=-1)
        return variance

    def among_peers(self, values: Array) -> Array:
        """Each row's mean over its peers. `values` holds a line for each run."""
        return (self.peers @ values[..., None])[..., 0]

    def deviations_needed(self, false_alarm_rate: float) -> Array:
        return _deviations(self.alarm_shares, false_alarm_rate)


@lru_cache(maxsize=32)
def _deviations(shares: tuple[float, ...], rate: float) -> Array:
    return np.array([-NormalDist().inv_cdf(rate * share / 2) for share in shares])


@lru_cache(maxsize=32)
def questions_about(keys: tuple[ResultKey, ...]) -> Questions:
    families = [None if baseline_of(key) else group_of(key.test) for key in keys]
    each = [
        Question(Ask.ROW, (row,), families[row], priority=1 if is_main_metric(key) else 0.25)
        for row, key in enumerate(keys)
    ]
    each += _joint_questions(keys, families)
    weights = np.zeros((len(each), len(keys)))
    for line, question in zip(weights, each, strict=True):
        line[list(question.rows)] = 1 / len(question.rows)
        if question.control:
            line[list(question.control)] = -1 / len(question.control)
    # Rows that the catalogue does not know have nothing in common.
    kin = [key if group_of(key.test) in _UNRELATED else group_of(key.test) for key in keys]
    peers = _equal([(group, key.mode, key.metric) for group, key in zip(kin, keys, strict=True)])
    return Questions(
        keys=keys,
        each=tuple(each),
        weights=weights,
        alarm_shares=_alarm_shares(each),
        day_spreads=np.array([priors.day_spread(key) for key in keys]),
        brief=np.array([group_of(key.test) is not Group.COMMAND for key in keys], dtype=float),
        run_likeness=_likeness(keys, _equal(kin), priors.WITHIN_A_DAY),
        day_likeness=_likeness(keys, _equal(kin), priors.BETWEEN_DAYS),
        peers=peers / peers.sum(axis=1, keepdims=True),
        families=tuple(
            np.flatnonzero([question.family is family for question in each])
            for family in dict.fromkeys(families)
        ),
    )


def is_main_metric(key: ResultKey) -> bool:
    """A test's other metrics, such as its latencies, repeat what the main one says."""
    spec = TESTS.get(key.test)
    return not spec or spec.group in _UNRELATED or key.metric == spec.metrics[0].id


def _joint_questions(keys: tuple[ResultKey, ...], families: list[Group | None]) -> list[Question]:
    by_mode: dict[Mode, list[int]] = {}
    by_group: dict[tuple[Group, Group | None], list[int]] = {}
    for row, key in enumerate(keys):
        if families[row] is None:
            by_mode.setdefault(key.mode, []).append(row)
        if is_main_metric(key) and group_of(key.test) not in _UNRELATED:
            by_group.setdefault((group_of(key.test), families[row]), []).append(row)
    found = [Question(Ask.OVERALL, tuple(rows), None) for rows in by_mode.values()]
    for (group, family), rows in by_group.items():
        if len(rows) < 2:
            continue
        priority = 8 if group is Group.CALLS else 1  # where updates cost most often
        found.append(Question(Ask.GROUP, tuple(rows), family, priority=priority))
        if family is None and group is not Group.COMPUTE:
            modes = dict.fromkeys(keys[row].mode for row in rows)
            rest = tuple(row for mode in modes for row in by_mode[mode] if row not in rows)
            compute = tuple(row for row in rest if group_of(keys[row].test) is Group.COMPUTE)
            found += [
                Question(Ask.CONTRAST, tuple(rows), None, control, priority)
                for control in dict.fromkeys((compute, rest))
                if control
            ]
    return found


def _alarm_shares(each: list[Question]) -> tuple[float, ...]:
    """Weighted Bonferroni: it holds however the questions depend on each other."""
    priorities: dict[tuple[bool, Ask], float] = {}
    for question in each:
        kind = question.family is None, question.ask
        priorities[kind] = priorities.get(kind, 0) + question.priority
    shares = {
        (index, ask): (_INDEX_SHARES if index else _SUITE_SHARES)[ask] for index, ask in priorities
    }
    total = sum(shares.values())
    return tuple(
        shares[kind := (question.family is None, question.ask)]
        * question.priority
        / (total * priorities[kind])
        for question in each
    )


def _equal(labels: Sequence[object]) -> Array:
    numbers: dict[object, int] = {}
    coded = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
    return np.asarray(coded[:, None] == coded, dtype=float)


def _likeness(keys: tuple[ResultKey, ...], same_group: Array, assumed: priors.Likeness) -> Array:
    indexed = np.array([bool(baseline_of(key)) for key in keys])
    likeness = np.where(
        same_group, assumed.same_group, np.outer(indexed, indexed) * assumed.other_group
    )
    likeness *= np.where(_equal([key.mode for key in keys]), 1, assumed.other_mode)
    np.fill_diagonal(likeness, 1)
    return likeness
