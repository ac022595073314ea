import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from factories import make_system
from patchtoll.bundle import runner_path
from patchtoll.measure.jobs import Bench


def _script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="session")
def core_runner(tmp_path_factory):
    """With PATCHTOLL_TEST_ARM64=1, the ARM64 Linux build under qemu-user."""
    if not os.environ.get("PATCHTOLL_TEST_ARM64"):
        return runner_path("core")
    folder = tmp_path_factory.mktemp("arm64")
    build = Path(__file__).parents[2] / "installer" / "build_runners.py"
    subprocess.run(
        [sys.executable, build, "--target", "aarch64-linux-musl", "--out", folder], check=True
    )
    # The runner starts itself by the name that it was given, so its copies come back here.
    program = shlex.quote(str(folder / "patchtoll-core"))
    return _script(folder / "emulated", f'exec qemu-aarch64 -0 "$0" {program} "$@"')


@pytest.fixture
def use_runner(monkeypatch):
    def use(program):
        monkeypatch.setattr("patchtoll.measure.runner.runner_path", lambda _name: program)

    return use


@pytest.fixture
def runner_after(use_runner, tmp_path):
    """Puts a line of shell before the real runner. $2 is the test."""
    if sys.platform == "win32":
        pytest.skip("needs a POSIX shell")
    real = shlex.quote(str(runner_path("core")))
    return lambda line: use_runner(_script(tmp_path / "wrapped", f'{line}\nexec {real} "$@"'))


@pytest.fixture
def bench(tmp_path):
    scratch = tmp_path / "작업 폴더 テスト"
    scratch.mkdir()
    return Bench(scratch=scratch)


@pytest.fixture
def no_detection(monkeypatch):
    """Skips the seconds that go on looking at the computer."""
    monkeypatch.setattr("patchtoll.services.measuring.detect_system", make_system)
    monkeypatch.setattr("patchtoll.cli.run.preflight", lambda _library: ())
