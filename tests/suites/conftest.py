import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from patchtoll.bundle import runner_path
from patchtoll.measure.jobs import Bench
from patchtoll.measure.tally import Tally


@pytest.fixture(scope="session")
def suites_runner(tmp_path_factory):
    """With PATCHTOLL_TEST_ARM64=1, the ARM64 Linux build under qemu-user."""
    if not os.environ.get("PATCHTOLL_TEST_ARM64"):
        return runner_path("suites")
    folder = tmp_path_factory.mktemp("arm64")
    build = Path(__file__).parents[2] / "installer" / "build_runners.py"
    subprocess.run(
        [sys.executable, build, "--target", "aarch64-linux-musl", "--out", folder], check=True
    )
    # The runner starts itself by the name that it was given, so its copies come back here.
    program, script = shlex.quote(str(folder / "patchtoll-suites")), folder / "emulated"
    script.write_text(f'#!/bin/sh\nexec qemu-aarch64 -0 "$0" {program} "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    return script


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
        return tally.results()

    return measure
