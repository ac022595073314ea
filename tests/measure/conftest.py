import shlex
import sys

import pytest

from factories import make_system
from patchtoll.bundle import runner_path
from patchtoll.measure.jobs import Bench
from runners import runner_under_test, shell_script


@pytest.fixture(scope="session")
def core_runner(tmp_path_factory):
    return runner_under_test("core", tmp_path_factory)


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
    return lambda line: use_runner(shell_script(tmp_path / "wrapped", f'{line}\nexec {real} "$@"'))


@pytest.fixture
def bench(tmp_path):
    scratch = tmp_path / "작업 폴더 テスト"
    scratch.mkdir()
    return Bench(scratch=scratch)


@pytest.fixture
def no_detection(monkeypatch):
    """Skips the seconds that go on looking at the computer."""
    monkeypatch.setattr("patchtoll.services.measuring.detect_system", make_system)
    monkeypatch.setattr("patchtoll.services.planning.preflight", lambda _library: ())
