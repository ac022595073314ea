"""The plan of rounds, with a scripted runner and clock."""

import threading
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from factories import make_run
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.errors import CancelledError
from patchtoll.measure import rounds, tally
from patchtoll.measure.jobs import Bench, Sample, SampleError
from patchtoll.measure.plan import plan_stages
from patchtoll.measure.rounds import drift_of
from patchtoll.measure.selection import Selection
from patchtoll.measure.slices import Slice, read_slices
from patchtoll.model.run import Better, Mode, Status


@pytest.fixture
def measure(monkeypatch, tmp_path):
    """Runs a plan where `cost_s(turn)` says how long each sample takes, or raises."""
    clock = SimpleNamespace()
    clock.monotonic = lambda: clock.now
    for module in (rounds, tally):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(tally, "_iowait_s", lambda: None)

    def measure(
        cost_s=lambda turn: turn.seconds * 1.2,
        cancel=None,
        value=5.0,
        slices=lambda turn: None,
        **selection,
    ):
        clock.now, order, progress = 0.0, [], []

        def sampler(turn):
            order.append((turn.job.mode, turn.job.spec.id))
            try:
                clock.now += cost_s(turn)
            except SampleError:
                clock.now += turn.job.patience_s
                raise
            return Sample(
                value=value, cpu_cores=0.5, peak_memory_bytes=len(order), slices=slices(turn)
            )

        stages = [
            replace(stage, jobs=tuple(replace(job, sampler=sampler) for job in stage.jobs))
            for stage in plan_stages(Selection(copies=4, **selection))
        ]
        bench = Bench(scratch=tmp_path, cancel=cancel or threading.Event())
        results = rounds.Measurement(stages, bench, progress.append).run()
        core = [result for result in results if result.unit in ("lps", "lpm", "KBps")][:24]
        return SimpleNamespace(
            core=core, order=order, progress=progress, seconds=clock.now, stages=stages
        )

    return measure


def test_each_round_holds_every_test_once_in_a_new_order_and_one_copy_comes_first(measure):
    done = measure(quick=True)
    each_round = [tuple(done.order[start : start + 12]) for start in range(0, len(done.order), 12)]
    assert all(len(set(one)) == 12 for one in each_round)
    assert len(set(each_round)) == len(each_round) == 2 * done.stages[0].rounds
    modes = [mode for mode, _test in done.order]
    assert modes == sorted(modes, key=lambda mode: mode is Mode.ALL)
    assert {(result.mode, result.copies) for result in done.core} == {("single", 1), ("all", 4)}
    assert done.core[0].usage.cpu_cores == 0.5


@given(set_up_s=st.floats(0, 0.15), script_s=st.floats(0, 3))
def test_a_slow_machine_gets_fewer_samples_and_not_a_longer_run(measure, set_up_s, script_s):
    done = measure(
        lambda turn: turn.seconds + set_up_s + script_s * (turn.job.spec.id == "shell-8")
    )
    assert done.seconds <= 54
    assert min(len(result.samples) for result in done.core if result.test != "shell-8") >= 5
    assert all(result.ok for result in done.core)


def test_a_machine_too_slow_for_the_minute_still_gets_enough_samples_to_judge(measure):
    done = measure(lambda turn: {"shell-8": 30, "shell-1": 4}.get(turn.job.spec.id, 0.6))
    counts = {result.test: len(result.samples) for result in done.core}
    assert (counts.pop("shell-8"), counts.pop("shell-1"), set(counts.values())) == (1, 1, {5})


def test_one_slow_test_does_not_take_the_others_rounds(measure):
    done = measure(lambda turn: 2 if turn.job.spec.id == "shell-8" else turn.seconds)
    counts = {result.test: len(result.samples) for result in done.core}
    assert counts.pop("shell-8") == 3
    assert min(counts.values()) >= 12


def test_a_hung_test_is_recorded_and_waited_for_only_once(measure):
    def hang_on_pipes(turn):
        if turn.job.spec.id == "pipe":
            raise SampleError("timed-out", "no answer")
        return turn.seconds * 1.3

    done = measure(hang_on_pipes)
    failed = [result for result in done.core if not result.ok]
    assert [(each.test, each.status, each.reason, each.value) for each in failed] == [
        ("pipe", Status.FAILED, "no answer", None)
    ] * 2
    assert [test for _mode, test in done.order].count("pipe") == 1
    assert done.seconds <= 55


@pytest.mark.parametrize("value", [0.0, -1.0, float("nan"), float("inf")])
def test_a_figure_that_cannot_be_stored_is_a_failure(measure, value):
    done = measure(value=value, tests=("pipe",))
    assert {(result.status, result.samples) for result in done.core} == {(Status.FAILED, ())}


def test_progress_only_rises_and_its_time_left_is_about_right(measure):
    done = measure(lambda turn: turn.seconds * 1.2 + 0.01)
    fractions = [step.fraction for step in done.progress]
    assert fractions == sorted(fractions)
    assert 0.98 < fractions[-1] < 1
    assert done.progress[0].seconds_left == pytest.approx(done.seconds, rel=0.25)
    assert [(step.mode, step.test) for step in done.progress] == done.order


def test_no_sample_starts_after_a_cancel(measure):
    cancel, turns = threading.Event(), []
    with pytest.raises(CancelledError):
        measure(lambda turn: turns.append(turn) or cancel.set() or 0.1, cancel)
    assert len(turns) == 1


def test_drift_is_that_of_the_mode_that_moved():
    def fading(result):
        samples = (100,) * 4 + (90,) * 4 + (80,) * 4
        return structs.replace(result, samples=samples) if result.mode is Mode.ALL else result

    results = make_run(noise=0).results
    assert drift_of(results) == 1
    assert drift_of(map(fading, results)) == 0.8
    assert drift_of(structs.replace(result, samples=(1, 2, 3)) for result in results) is None


def calm_from(rounds_by_test):
    """Slices that are calm once a test has had that many samples, and crowded until then."""
    taken = Counter()

    def slices(turn):
        job = turn.job
        taken[job.spec.id, job.mode] += 1
        calm = job.mode is Mode.ALL or taken[job.spec.id, job.mode] > rounds_by_test[job.spec.id]
        each = Slice(5.0, 1e5, 4000, 5600 if calm else 9000, 0)
        return read_slices([[each] * 20], Better.HIGHER, {}) if job.spec.suite == "core" else None

    return slices


def test_a_calm_machine_stops_early_and_the_time_goes_to_tests_that_lack_calm(measure):
    calm = measure(slices=calm_from(Counter()))
    assert {len(result.samples) for result in calm.core} == {20}
    done = measure(slices=calm_from(Counter(pipe=35, execl=1000)))
    single = {result.test: result for result in done.core if result.mode is Mode.SINGLE}
    assert [len(single[test].samples) for test in ("syscall", "pipe", "execl")] == [20, 45, 120]
    assert [test for test, result in single.items() if not result.steady.settled] == ["execl"]


def test_a_machine_with_little_calm_keeps_to_the_minute_unless_asked_to_go_on(measure):
    late = Counter({spec.id: 100 for spec in CORE_TESTS} | {"integer": 0})
    usual, patient = (measure(slices=calm_from(late), until_steady=n) for n in (False, True))
    assert usual.seconds <= 54 < patient.seconds
    assert [sum(not r.steady.settled for r in run.core) for run in (usual, patient)] == [11, 0]


def test_progress_carries_the_results_so_far(measure):
    progress = measure(quick=True).progress
    assert [len(each.results) for each in progress[:13]] == list(range(13))
    assert progress[1].results[0].test == progress[0].test
    assert [len(result.samples) for result in progress[24].results] == [2] * 12
