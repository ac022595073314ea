"""The checks under Wine repeat only what Wine itself spoiled."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from workers import PATIENCE_S

SCRIPT = Path(__file__).parents[2] / ".ci" / "retry_wine.py"
WINES = "OSError: [WinError 1359] Internal error"
OURS = "assert 1 == 2"


@pytest.mark.parametrize("with_report", [False, True])
@pytest.mark.parametrize(
    ("tries", "status", "retries"),
    [
        ([[]], 0, 0),
        ([[OURS]], 1, 0),
        ([[WINES], []], 0, 1),
        ([[WINES], [OURS]], 1, 1),
        ([[WINES]] * 4, 1, 3),
    ],
    ids=["passes", "ours", "wines", "wines then ours", "wines every time"],
)
def test_only_wines_failure_is_retried(play, capsys, with_report, tries, status, retries):
    assert play(tries, with_report) == status
    assert capsys.readouterr().out.endswith(f"process: {retries}\n")


def test_wines_failure_in_one_test_does_not_excuse_another(play):
    assert play([[WINES, OURS], []], with_report=True) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="the script runs outside Wine")
def test_a_process_that_is_left_behind_does_not_hold_up_the_checks():
    # cat outlives the step, with its output open, until we close its input.
    step = [sys.executable, SCRIPT, "sh", "-c", "exec 3<&0; cat <&3 & echo finished"]
    with subprocess.Popen(step, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as checks:
        assert checks.wait(PATIENCE_S) == 0
        assert checks.stdout.read().startswith(b"finished")


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Each try is the list of its failures' messages."""
    script = runpy.run_path(str(SCRIPT))
    report = tmp_path / "report.xml"

    def call(tries, with_report):
        outcomes = iter(tries)

        def run(command, stdout, **_options):
            failures = next(outcomes)
            cases = "".join(f"<testcase><failure>{each}</failure></testcase>" for each in failures)
            report.write_text(f"<testsuite><testcase/>{cases}</testsuite>", encoding="utf-8")
            stdout.write(str(failures).encode())
            return subprocess.CompletedProcess(command, len(failures[:1]))

        monkeypatch.setattr(subprocess, "run", run)
        return script["run"](["step", *[f"--junitxml={report}"] * with_report])

    return call
