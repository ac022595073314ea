"""Plans the stages of every test outside the core."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from patchtoll.catalogue.spec import TestSpec
from patchtoll.catalogue.suites import EVERYDAY_DISK, SUITES, Suite
from patchtoll.measure.database import database_sample
from patchtoll.measure.disk_care import WriteBudget, require_space
from patchtoll.measure.jobs import Job, Stage
from patchtoll.measure.runner import runner_sample
from patchtoll.measure.selection import CORE, Selection
from patchtoll.measure.user_command.timing import command_id, command_stage
from patchtoll.model.conditions import Volume
from patchtoll.model.run import Mode

_QUICK_ROUNDS = 5  # with fewer samples, no change could be told from chance
_QUICK_SAMPLE_SHARE = 0.5
# A hard disk needs seconds to lay out a test's files or to work off a deep queue.
_DISK_PATIENCE_S = 30


def suite_stages(selection: Selection) -> list[Stage]:
    """A stage for each suite, then one for each command. They serve one run only."""
    budget = WriteBudget()
    stages = [
        _stage(suite, tuple(_jobs(suite, specs, selection.copies, budget)), selection.quick)
        for suite, specs in _chosen(selection)
        if specs
    ]
    commands = {command_id(command): command for command in selection.commands}
    return stages + [command_stage(command) for command in commands.values()]


def prepare_stages(stages: Sequence[Stage], scratch: Path, volume: Volume) -> list[Stage]:
    """Refuses a run that would crowd the disk, and marks disk tests on a disk made of memory."""
    # Short of space, the default run loses its few disk tests but is not refused.
    asked_for = [stage for stage in stages if not _may_fail_alone(stage, stages)]
    require_space(scratch, sum(stage.disk_bytes for stage in asked_for))
    if volume.medium != "memory":
        return list(stages)
    return [replace(stage, jobs=tuple(map(_marked_cached, stage.jobs))) for stage in stages]


def _may_fail_alone(stage: Stage, stages: Sequence[Stage]) -> bool:
    has_core = any(job.spec.suite == CORE for other in stages for job in other.jobs)
    return has_core and all(
        job.spec.suite == CORE or job.spec in EVERYDAY_DISK.tests for job in stage.jobs
    )


def _marked_cached(job: Job) -> Job:
    uses_disk = job.spec.suite == "disk" or job.spec.write_bytes
    return replace(job, details=job.details | {"cached": True}) if uses_disk else job


def _chosen(selection: Selection) -> Iterator[tuple[Suite, Sequence[TestSpec]]]:
    suites, tests = selection.suites, selection.tests
    if selection.has_everyday_disk and "disk" not in suites:
        yield EVERYDAY_DISK, EVERYDAY_DISK.tests
    for suite in SUITES.values():
        if suite.id != CORE and (tests or suite.id in suites):
            yield suite, [spec for spec in suite.tests if spec.id in tests or not tests]


def _jobs(
    suite: Suite, specs: Sequence[TestSpec], copies: int, budget: WriteBudget
) -> Iterator[Job]:
    sampler = database_sample if suite.id == "database" else runner_sample
    for spec in specs:
        job = Job(spec=spec, sampler=sampler)
        if suite.disk_bytes:
            guarded = budget.guard(sampler, suite.disk_bytes)
            job = replace(job, sampler=guarded, needs_scratch=True, patience_s=_DISK_PATIENCE_S)
        for mode in spec.modes:
            for params in spec.variants:
                yield replace(
                    job, mode=mode, params=params, copies=copies if mode is Mode.ALL else 1
                )


def _stage(suite: Suite, jobs: tuple[Job, ...], quick: bool) -> Stage:
    all_jobs = sum(len(spec.modes) * len(spec.variants) for spec in suite.tests)
    set_up_s = suite.seconds / suite.rounds / all_jobs - suite.sample_s
    rounds = _QUICK_ROUNDS if quick else suite.rounds
    sample_s = suite.sample_s * (_QUICK_SAMPLE_SHARE if quick else 1)
    return Stage(
        jobs=jobs,
        rounds=rounds,
        extra_rounds=0 if quick else rounds,
        sample_s=sample_s,
        expected_s=rounds * len(jobs) * (set_up_s + sample_s),
        limit_s=suite.limit_s,
        disk_bytes=suite.disk_bytes,
    )
