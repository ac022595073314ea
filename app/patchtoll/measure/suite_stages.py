"""Plans the stages of every test outside the core."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from patchtoll.catalogue.spec import TestSpec
from patchtoll.catalogue.suites import EVERYDAY_DISK, SUITES, Suite
from patchtoll.measure.database import database_sample
from patchtoll.measure.disk_care import WriteBudget
from patchtoll.measure.jobs import Job, Stage
from patchtoll.measure.runner import runner_sample
from patchtoll.measure.user_command import command_id, command_stage
from patchtoll.model.notes import UserCommand
from patchtoll.model.run import Mode

_FEWEST_ROUNDS = 5  # with fewer samples, no change could be told from chance
_QUICK_PACE = 0.5
# A hard disk needs seconds to lay out a test's files or to work off a deep queue.
_DISK_PATIENCE_S = 30


def suite_stages(
    specs: Sequence[TestSpec],
    commands: Sequence[UserCommand],
    copies: int,
    pace: float = 1.0,
    quick: bool = False,
    everyday_disk: bool = False,
) -> list[Stage]:
    """A stage for each suite that `specs` draw on, then one for each command. For one run only."""
    chosen = [
        (suite, [spec for spec in suite.tests if spec in specs])
        for suite in SUITES.values()
        if suite.id != "core"
    ]
    if everyday_disk:
        chosen.insert(0, (EVERYDAY_DISK, [spec for spec in EVERYDAY_DISK.tests if spec not in specs]))
    budget = WriteBudget()
    stages = [
        _stage(suite, tests, copies, budget, pace, quick) for suite, tests in chosen if tests
    ]
    return stages + [command_stage(command) for command in _distinct(commands)]


def _distinct(commands: Sequence[UserCommand]) -> list[UserCommand]:
    return list({command_id(command): command for command in commands}.values())


def _stage(
    suite: Suite,
    tests: Sequence[TestSpec],
    copies: int,
    budget: WriteBudget,
    pace: float,
    quick: bool,
) -> Stage:
    jobs = tuple(_jobs(suite, tests, copies, budget))
    share = len(jobs) / sum(len(spec.modes) * len(spec.variants) for spec in suite.tests)
    pace *= _QUICK_PACE if quick else 1
    rounds = _FEWEST_ROUNDS if pace < 1 else suite.rounds
    set_up_s = suite.seconds * share / suite.rounds - len(jobs) * suite.sample_s
    return Stage(
        jobs=jobs,
        rounds=rounds,
        sample_s=suite.sample_s * pace,
        expected_s=rounds * (set_up_s + len(jobs) * suite.sample_s * pace),
        limit_s=suite.limit_s * max(1, pace),
        # Short of space, the default run loses its disk tests but is not refused.
        disk_bytes=0 if suite is EVERYDAY_DISK else suite.disk_bytes,
    )


def _jobs(
    suite: Suite, tests: Sequence[TestSpec], copies: int, budget: WriteBudget
) -> Iterator[Job]:
    sampler = database_sample if suite.id == "database" else runner_sample
    for spec in tests:
        for mode in spec.modes:
            for params in spec.variants:
                job = Job(
                    spec=spec,
                    sampler=sampler,
                    mode=mode,
                    copies=copies if mode is Mode.ALL else 1,
                    params=params,
                )
                if suite.disk_bytes:
                    job = replace(
                        job,
                        sampler=budget.guard(sampler, suite.disk_bytes),
                        needs_scratch=True,
                        patience_s=_DISK_PATIENCE_S,
                    )
                yield job
