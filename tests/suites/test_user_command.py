"""The user's own command: timing, patterns, privacy, and what is kept."""

import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace

import msgspec
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factories import make_run
from patchtoll.errors import CancelledError, InputError
from patchtoll.measure.jobs import SampleError
from patchtoll.measure.user_command import command_id, command_stage, read_figure
from patchtoll.model.notes import UserCommand
from patchtoll.model.run import Better, Result, Status
from patchtoll.services import commands

PYTHON = f'"{sys.executable}" -S'


def job_of(line, **options):
    return command_stage(UserCommand(command=line, **options)).jobs[0]


def test_prepare_runs_before_each_repeat(results_of, tmp_path):
    job = job_of("echo work>>log", prepare="echo prepare>>log", folder=str(tmp_path))
    (result,) = results_of(job, rounds=2)
    assert (tmp_path / "log").read_text(encoding="utf-8").split() == ["prepare", "work"] * 2
    assert (result.metric, result.unit, result.better) == ("time", "s", Better.LOWER)
    assert len(result.samples) == 2


def test_a_pattern_reads_the_tools_own_figure(results_of):
    job = job_of("echo speed 12.5 fps", pattern=r"(\S+) fps", higher_is_better=True)
    (result,) = results_of(job)
    assert (result.metric, result.samples, result.better) == ("figure", (12.5,), Better.HIGHER)


def printing(output, pattern, folder):
    (folder / "tool.py").write_text(f"import sys; sys.stdout.buffer.write({output!r})")
    return job_of(f"{PYTHON} tool.py", pattern=pattern, folder=str(folder))


@pytest.mark.parametrize(("encoding", "words"), [("utf-8", "속도"), ("cp949", ".+")])
def test_a_figure_is_found_whatever_surrounds_it(results_of, tmp_path, encoding, words):
    output = "경고\r\n".encode("cp949") + "속도: 42\r\n".encode(encoding)
    assert results_of(printing(output, rf"^{words}: (\d+)$", tmp_path))[0].samples == (42,)


@pytest.mark.parametrize(
    ("encoding", "pattern", "blamed"),
    [("cp949", r"속도: (\d+)", True), ("cp949", r"fps (\d+)", False), ("utf-8", "µ(.)", False)],
)
def test_an_encoding_is_blamed_only_where_it_can_be_the_cause(
    results_of, tmp_path, encoding, pattern, blamed
):
    (result,) = results_of(printing("속도: 42".encode(encoding), pattern, tmp_path))
    assert "matched nothing" in result.reason
    assert ("not UTF-8" in result.reason) == blamed


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere a child inherits it")
def test_all_that_the_command_starts_is_given_full_speed(results_of, monkeypatch, tmp_path):
    asked = []
    monkeypatch.setattr("patchtoll.measure.command_job.ask_for_full_speed", asked.append)
    child = [sys.executable, "-S", "-c", "import time; time.sleep(0.2)"]
    (tmp_path / "tool.py").write_text(f"import subprocess\n{f'subprocess.run({child!r}); ' * 3}")
    results_of(job_of(f"{PYTHON} tool.py", folder=str(tmp_path)))
    assert len(asked) > 3


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"line": "exit 3"}, "the command ended with status 3"),
        ({"line": "echo secret", "prepare": "exit 4"}, "the prepare step ended with status 4"),
        ({"line": "secret-program"}, "the command ended with status"),
        ({"line": "echo secret", "pattern": r"secret (\d+)"}, "matched nothing"),
    ],
)
def test_a_failure_has_its_cause_and_names_nothing(results_of, options, reason):
    (result,) = results_of(job_of(**options))
    assert result.status is Status.FAILED
    assert reason in result.reason
    assert b"secret" not in msgspec.json.encode(result)


def test_cancel_stops_the_whole_tree(results_of, bench, tmp_path):
    script = "import os, time\nopen('p', 'w').write(str(os.getpid()))\nos.rename('p', 'pid')\n"
    (tmp_path / "wait.py").write_text(script + "time.sleep(60)", encoding="utf-8")

    def cancel_once_started():
        deadline = time.monotonic() + 30
        while not (tmp_path / "pid").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        bench.cancel.set()

    threading.Thread(target=cancel_once_started).start()
    with pytest.raises(CancelledError):
        results_of(job_of(f"{PYTHON} wait.py && echo done", folder=str(tmp_path)))
    with suppress(psutil.NoSuchProcess):
        grandchild = psutil.Process(int((tmp_path / "pid").read_text(encoding="utf-8")))
        deadline = time.monotonic() + 10
        while grandchild.is_running() and grandchild.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.mark.parametrize(
    ("pattern", "output", "figure"),
    [
        (r"took (\S+)", "took 1\ntook 2.5s", 2.5),
        (r"^\S+ ops$", "warm\n1,234.5 ops\n", 1234.5),
        (r"Zeit: (.*)", "Zeit: 0,125", 0.125),
        (r"Zeit: (.*)", "Zeit: 1.234,5", 1234.5),
        (r"a(\d)|b(\S+)", "b1e-3", 0.001),
    ],
)
def test_figures_are_read_as_tools_print_them(pattern, output, figure):
    assert read_figure(pattern, output) == figure


@pytest.mark.parametrize("output", ["0", "-4", "nan", "1e999", "1.2.3", "p99 12", ""])
def test_what_is_not_one_positive_number_is_a_failure(output):
    with pytest.raises(SampleError):
        read_figure("^.+$", output)


@given(st.floats(1e-20, 1e20))
def test_any_printed_figure_reads_back(figure):
    assert read_figure(r"= (\S+)", f"p99 = {figure!r} ms") == figure


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"command": "  "}, "empty"),
        ({"command": "a\0b"}, "character"),
        ({"repeats": 0}, "1 to 100"),
        ({"pattern": "("}, "regular expression"),
        ({"pattern": "a{99999999999999999999}"}, "regular expression"),
        ({"higher_is_better": True}, "pattern"),
        ({"folder": "no such folder"}, "does not exist"),
    ],
)
def test_a_bad_command_is_refused_and_not_kept(options, message):
    with pytest.raises(InputError, match=message):
        commands.save_command(UserCommand(**{"command": "make"} | options))
    assert commands.saved_commands() == ()


def test_the_same_work_is_kept_once_and_pairs_whatever_its_repeats():
    make, test = UserCommand(command="make"), UserCommand(command="make test")
    for command in (make, test, replace(make, repeats=9)):
        commands.save_command(command)
    assert commands.saved_commands() == (test, replace(make, repeats=9))
    assert commands.naming_for(classic=False, programs=True).commands[command_id(make)] == "make"
    commands.forget_command(make)
    assert commands.saved_commands() == (test,)


def test_a_run_file_cannot_supply_a_command():
    mine = UserCommand(command="make")
    commands.save_command(mine)
    foreign = {"command_id": command_id(UserCommand(command="echo hi")), "command": "echo hi"}
    theirs = Result(test="command", params=foreign, name="echo hi", details=foreign, value=1)
    ours = Result(test="command", params={"command_id": command_id(mine)}, value=1)
    assert commands.commands_of(make_run(results=(theirs,))) == ()
    assert commands.commands_of(make_run(results=(theirs, ours))) == (mine,)
