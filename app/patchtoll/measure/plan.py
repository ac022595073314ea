"""Turns a selection into stages: the core with one copy, then with all, then the rest."""

from dataclasses import dataclass, replace

from patchtoll.catalogue.spec import Group, TestSpec
from patchtoll.measure.jobs import Job, Stage
from patchtoll.measure.runner import runner_sample
from patchtoll.measure.selection import CORE, Selection
from patchtoll.measure.suite_stages import suite_stages
from patchtoll.model.run import Mode


@dataclass(frozen=True)
class _Rhythm:
    """Of each mode. The limits leave room for start-up, detection and the default I/O tests."""

    rounds: int
    sample_s: float
    limit_s: float


_NORMAL = _Rhythm(rounds=14, sample_s=0.1, limit_s=23.5)
_QUICK = _Rhythm(rounds=6, sample_s=0.04, limit_s=5)
_MIN_ROUNDS = 3
_WARM_UP_FACTOR, _SET_UP_S = 1.125, 0.02
_SHELL_TESTS = ("shell-1", "shell-8")


def plan_stages(selection: Selection) -> list[Stage]:
    specs = selection.specs()
    core = [spec for spec in specs if spec.suite == CORE]
    others = suite_stages(
        specs,
        selection.commands,
        selection.copies,
        selection.pace,
        selection.quick,
        selection.has_everyday_disk,
    )
    return [*(_core_stages(core, selection) if core else ()), *others]


def core_job(spec: TestSpec, mode: Mode = Mode.SINGLE, copies: int = 1) -> Job:
    is_shell = spec.id in _SHELL_TESTS
    job = Job(
        spec=spec,
        sampler=runner_sample,
        mode=mode,
        copies=copies,
        needs_scratch=is_shell or spec.group is Group.CACHED_FILES,
    )
    # One batch of scripts can take many seconds under a virus scanner or an emulator.
    return replace(job, patience_s=job.patience_s * (2 if is_shell else 1) + copies / 4)


def _core_stages(specs: list[TestSpec], selection: Selection) -> list[Stage]:
    rhythm = _QUICK if selection.quick else _NORMAL
    rounds = max(_MIN_ROUNDS, round(rhythm.rounds * selection.pace))
    sample_s = rhythm.sample_s * selection.pace
    expected_s = rounds * len(specs) * (sample_s * _WARM_UP_FACTOR + _SET_UP_S)
    return [
        Stage(
            jobs=tuple(core_job(spec, mode, copies) for spec in specs),
            rounds=rounds,
            sample_s=sample_s,
            expected_s=min(expected_s, rhythm.limit_s),
            limit_s=rhythm.limit_s,
        )
        for mode, copies in ((Mode.SINGLE, 1), (Mode.ALL, selection.copies))
    ]
