"""Turns a selection into stages: the core with one copy, then with all, then the rest."""

from dataclasses import dataclass, replace

from patchtoll.catalogue.spec import Group, TestSpec
from patchtoll.measure.jobs import Job, Stage
from patchtoll.measure.runner import runner_sample
from patchtoll.measure.selection import CORE, Selection
from patchtoll.measure.suite_plan import suite_stages
from patchtoll.model.run import Mode


@dataclass(frozen=True)
class _Rhythm:
    """Of each mode. The limits leave room for start-up, detection and the default I/O tests."""

    rounds: int
    min_rounds: int
    sample_s: float
    limit_s: float


# Noise comes in bursts, so many short samples repeat better than a few long ones.
NORMAL = _Rhythm(rounds=32, min_rounds=5, sample_s=0.035, limit_s=23.5)
_QUICK = _Rhythm(rounds=10, min_rounds=3, sample_s=0.02, limit_s=5)
_MIN_ROUNDS = 3
_WARM_UP_FACTOR, _SET_UP_S = 1.125, 0.012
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
    rhythm = _QUICK if selection.quick else NORMAL
    expected_s = rhythm.rounds * len(specs) * (rhythm.sample_s * _WARM_UP_FACTOR + _SET_UP_S)
    return [
        Stage(
            jobs=tuple(core_job(spec, mode, copies) for spec in specs),
            rounds=rhythm.rounds,
            min_rounds=rhythm.min_rounds,
            sample_s=rhythm.sample_s,
            expected_s=min(expected_s, rhythm.limit_s),
            limit_s=rhythm.limit_s,
        )
        for mode, copies in ((Mode.SINGLE, 1), (Mode.ALL, selection.copies))
    ]


def _paced(stage: Stage, pace: float) -> Stage:
    """A pace under 1 gives shorter samples and fewer rounds, for testing PatchToll itself."""
    if pace >= 1 or stage.limit_s is None:
        return stage
    rounds = min(stage.rounds, max(_MIN_ROUNDS, round(stage.rounds * pace)))
    return replace(
        stage, rounds=rounds, sample_s=stage.sample_s * pace, expected_s=stage.expected_s * pace
    )
