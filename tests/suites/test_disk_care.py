"""The plan, the write limit and the check for space."""

import pytest

from patchtoll.catalogue.suites import EVERYDAY_DISK, RANDOM_WRITE, SUITES, WRITE_LIMIT_BYTES
from patchtoll.errors import MeasureError
from patchtoll.measure.jobs import Job, Sample
from patchtoll.measure.plan import plan_stages
from patchtoll.measure.selection import Selection
from patchtoll.measure.suite_plan import WriteBudget, prepare_stages, suite_stages
from patchtoll.model.conditions import Volume
from patchtoll.report.names import param_text

MIB = 2**20
SET_UP_BYTES = {"disk": 166 * MIB, "everyday-disk": 128 * MIB, "database": 6 * MIB}


def ids_of(stages):
    return [job.spec.id for stage in stages for job in stage.jobs]


@pytest.fixture
def little_space(monkeypatch):
    monkeypatch.setattr("patchtoll.measure.suite_plan._free_bytes", lambda _folder: 100 * 10**6)


def test_only_the_default_run_gains_the_everyday_disk_tests():
    assert ids_of(suite_stages(Selection())) == [spec.id for spec in EVERYDAY_DISK.tests]
    assert suite_stages(Selection(quick=True)) == []
    assert ids_of(suite_stages(Selection(tests=("pipe", "null-call")))) == ["null-call"]
    assert ids_of(suite_stages(Selection(suites=tuple(SUITES)))).count("mail-queue") == 1


@pytest.mark.parametrize("quick", [False, True])
def test_each_suite_has_enough_rounds_within_a_minute(quick):
    for stage in suite_stages(Selection(suites=tuple(SUITES), quick=quick)):
        assert stage.rounds >= 5
        assert 0 < stage.expected_s < stage.limit_s < 60


def test_the_fastest_disk_stays_within_what_each_suite_announces():
    for suite in (EVERYDAY_DISK, SUITES["disk"], SUITES["database"]):
        a_round = sum(spec.write_bytes * len(spec.variants) for spec in suite.tests)
        assert suite.rounds * a_round + SET_UP_BYTES[suite.id] <= suite.written_bytes
    everything = SUITES["disk"].written_bytes + SUITES["database"].written_bytes
    assert everything + 128 * MIB <= WRITE_LIMIT_BYTES


def test_the_limit_stops_a_writer_before_it_is_passed(results_of):
    def write_all_allowed(turn):
        return Sample(value=1, metrics={"written_bytes": turn.job.arguments["write_bytes"]})

    budget = WriteBudget(limit_bytes=128 * MIB + 3 * RANDOM_WRITE.write_bytes)
    job = Job(spec=RANDOM_WRITE, sampler=budget.guard(write_all_allowed, 0))
    assert results_of(job, rounds=3)[0].details == {"written_bytes": 3 * RANDOM_WRITE.write_bytes}
    assert results_of(job)[0].details["cause"] == "write-limit"
    assert budget.written_bytes == 3 * RANDOM_WRITE.write_bytes


def test_short_space_refuses_the_disk_suite(little_space, tmp_path):
    with pytest.raises(MeasureError, match=r"need 500 MB free in .*, which has 100 MB"):
        prepare_stages(plan_stages(Selection(suites=("disk",))), tmp_path, Volume())


def test_short_space_costs_the_default_run_only_its_disk_tests(little_space, tmp_path, results_of):
    stages = prepare_stages(plan_stages(Selection()), tmp_path, Volume())
    assert results_of(stages[-1].jobs[0])[0].details["cause"] == "no-space"


def test_a_disk_made_of_memory_marks_the_tests_that_use_it(tmp_path):
    stages = plan_stages(Selection(tests=("pipe", "null-call", "tiny-files")))
    stages = prepare_stages(stages, tmp_path, Volume(medium="memory"))
    marked = [job.spec.id for stage in stages for job in stage.jobs if job.details.get("cached")]
    assert marked == ["tiny-files"]


def test_one_cached_sample_marks_the_result(results_of):
    def cached_at_first(turn):
        return Sample(value=1, metrics={"written_bytes": 0, "cached": turn.previous is None})

    job = Job(spec=RANDOM_WRITE, sampler=WriteBudget().guard(cached_at_first, 0))
    assert results_of(job, rounds=2)[0].details["cached"] is True


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("depth", 32, "32 at once"),
        ("request_bytes", 65536, "64 KiB"),
        ("request_bytes", 512, "512 B"),
        ("clients", 1, "1 client"),
        ("depth", "deep", "depth deep"),
        ("colour", 3, "colour 3"),
    ],
)
def test_params_are_put_in_words(name, value, text):
    assert param_text(name, value) == text
