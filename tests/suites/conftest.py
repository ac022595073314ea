import json
import subprocess

import pytest

from patchtoll.measure.jobs import Bench
from patchtoll.measure.tally import Tally
from runners import runner_under_test


@pytest.fixture(scope="session")
def suites_runner(tmp_path_factory):
    return runner_under_test("suites", tmp_path_factory)


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    """Shared, so that the large data file is laid out once."""
    folder = tmp_path_factory.mktemp("작업 폴더 テスト")
    yield folder
    for large in folder.glob("disk-*"):
        large.unlink()


@pytest.fixture
def take(suites_runner, scratch):
    """One sample straight from the runner, as its JSON."""

    def call(test, folder=scratch, **arguments):
        pairs = [f"{key}={value}" for key, value in ({"ms": 2} | arguments).items()]
        command = [suites_runner, "run", test, *pairs]
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=60, check=False)
        return json.loads(done.stdout)

    return call


@pytest.fixture
def bench(scratch, suites_runner, monkeypatch):
    monkeypatch.setattr("patchtoll.measure.runner.runner_path", lambda _name: suites_runner)
    return Bench(scratch=scratch)


@pytest.fixture
def results_of(bench):
    def measure(job, rounds=1, seconds=0.002):
        tally = Tally(job)
        for _round in range(rounds):
            tally.take_sample(bench, seconds)
        return tally.results(bench)

    return measure
