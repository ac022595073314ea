"""Turns a selection into stages: the core with one copy, then with all, then the rest."""

from dataclasses import replace

from patchtoll.catalogue.spec import Group, TestSpec
from patchtoll.measure.jobs import Job, Stage
from patchtoll.measure.runner import runner_sample
from patchtoll.measure.selection import CORE, Selection
from patchtoll.measure.suite_plan import suite_stages
from patchtoll.model.run import Mode

# Noise comes in bursts, so many short samples repeat better than a few long ones.
NORMAL = Stage(
    jobs=(), rounds=20, extra_rounds=100, min_rounds=5, sample_s=0.035, expected_s=0, limit_s=None
)
_QUICK = replace(NORMAL, rounds=10, extra_rounds=0, min_rounds=3, sample_s=0.02)
# By mode. They leave room in the minute for start-up, detection, the probes and the disk tests.
_NORMAL_LIMITS_S, _QUICK_LIMITS_S = (26, 12), (5, 5)
_PATIENT_FACTOR = 6  # on the limits and the extra rounds, for a run that waits for calm
_MIN_ROUNDS = 3
_WARM_UP_FACTOR, _SET_UP_S = 1.125, 0.015
_PATIENCE_PER_COPY_S = 0.1
_SHELL_TESTS = ("shell-1", "shell-8")


def plan_stages(selection: Selection) -> list[Stage]:
    stages = [*_core_stages(selection), *suite_stages(selection)]
    return [_paced(stage, selection.pace) for stage in stages if stage.jobs]


def core_job(spec: TestSpec, mode: Mode = Mode.SINGLE, copies: int = 1) -> Job:
    job = Job(
        spec=spec,
        sampler=runner_sample,
        mode=mode,
        copies=copies,
        needs_scratch=spec.id in _SHELL_TESTS or spec.group is Group.CACHED_FILES,
    )
    return replace(job, patience_s=job.patience_s + copies * _PATIENCE_PER_COPY_S)


def _core_stages(selection: Selection) -> list[Stage]:
    specs = [spec for spec in selection.specs() if spec.suite == CORE]
    plan, limits_s = (_QUICK, _QUICK_LIMITS_S) if selection.quick else (NORMAL, _NORMAL_LIMITS_S)
    factor = _PATIENT_FACTOR if selection.until_steady else 1
    expected_s = plan.rounds * len(specs) * (plan.sample_s * _WARM_UP_FACTOR + _SET_UP_S)
    modes = (Mode.SINGLE, 1, factor), (Mode.ALL, selection.copies, 1)
    return [
        replace(
            plan,
            jobs=tuple(core_job(spec, mode, copies) for spec in specs),
            extra_rounds=plan.extra_rounds * patience,
            expected_s=min(expected_s, limit_s),
            limit_s=limit_s * patience,
        )
        for (mode, copies, patience), limit_s in zip(modes, limits_s, strict=True)
    ]


def _paced(stage: Stage, pace: float) -> Stage:
    """A pace under 1 gives shorter samples and fewer rounds, for testing PatchToll itself."""
    if pace >= 1 or stage.limit_s is None:
        return stage
    rounds = min(stage.rounds, max(_MIN_ROUNDS, round(stage.rounds * pace)))
    return replace(
        stage,
        rounds=rounds,
        extra_rounds=0,
        sample_s=stage.sample_s * pace,
        expected_s=stage.expected_s * pace,
    )
