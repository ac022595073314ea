import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.model.conditions import Conditions
from patchtoll.services.library import load_library
from patchtoll.store.runs import RunStore


@pytest.fixture
def pair():
    runs = (
        make_run(0, label="before"),
        make_run(1, CALLS_HALVED, label="[red]after", system=make_system("6.1.1", patched=True)),
    )
    for run in runs:
        RunStore().save(run)
    return runs


def test_compare_prints_the_documented_json(cli, pair):
    status, out, _err = cli("compare", "--json")
    document = json.loads(out)
    assert status == 0
    assert [side["runs"] for side in document["sides"]] == [[run.id] for run in pair]
    assert document["verdict"] == "slower"
    assert document["diagnosis"]["code"] == "protection-changed"
    assert "Meltdown" in document["diagnosis"]["message"]
    syscall = next(i for i in document["items"] if (i["test"], i["mode"]) == ("syscall", "single"))
    assert syscall["ratio"] == pytest.approx(syscall["after"] / syscall["before"])
    assert syscall["low"] < 0.5 < syscall["high"] < 1
    assert [overall["mode"] for overall in document["overall"]] == ["single", "all"]
    change = {"what": "protection:meltdown", "kind": "state", "after": "mitigated"}
    assert any(change.items() <= each.items() for each in document["changes"])


def test_only_a_slowdown_fails_and_only_on_request(cli, pair):
    assert cli("compare", "before", "[red]after")[0] == 0
    assert cli("compare", "before", "[red]after", "--fail-on-slower")[0] == 1
    assert cli("compare", "[red]after", "before", "--fail-on-slower")[0] == 0


def test_tables_keep_labels_as_text(cli, pair):
    assert "[red]after" in cli("list")[1]
    assert "After: [red]after" in cli("compare")[1]
    assert "[red]after" in cli("show")[1]


def test_before_and_after_pool_each_run_once(cli, pair):
    extra = make_run(0.5)
    RunStore().save(extra)
    pooled = ("--before", "before", "--before", extra.id, "--before", extra.id)
    out = cli("compare", *pooled, "--after", pair[1].id, "--json")[1]
    assert json.loads(out)["sides"][0]["runs"] == [pair[0].id, extra.id]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare"], "needs two runs"),
        (["compare", "nowhere", "else"], "nowhere"),
        (["compare", "example:macbook-2018-before"], "second run"),
        (["compare", "--before", "x"], "both --before and --after"),
        (["export", "example:macbook-2018", "-o", "x.docx"], "x.docx"),
        (["export", "example:macbook-2018", "-o", "no/such/x.md"], "does not exist"),
        (["show"], "No runs yet"),
        (["edit", "example:macbook-2018-before", "--label", "x"], "Only stored runs"),
        (["nonsense"], "No such command"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_damaged_file_is_named_beside_clean_json(cli, home, pair):
    (home / "runs/broken.json").write_bytes(b"{")
    status, out, err = cli("list", "--json")
    assert (status, len(json.loads(out))) == (0, 2)
    assert "broken.json" in err


def test_edit_renames_and_pins(cli, pair):
    assert cli("edit", "before", "--label", "clean install", "--pin")[0] == 0
    row = next(line for line in cli("list")[1].splitlines() if pair[0].id in line)
    assert "clean install" in row
    assert "baseline" in row


def test_a_support_file_opens_in_another_patchtoll(cli, pair, tmp_path, monkeypatch):
    file = tmp_path / "ticket.patchtoll"
    assert cli("export", "-o", file)[0] == 0
    here = json.loads(cli("compare", "--json")[1])
    monkeypatch.setenv("PATCHTOLL_HOME", str(tmp_path / "help desk"))
    there = json.loads(cli("compare", file, "--json")[1])
    assert (there["items"], there["headline"]) == (here["items"], here["headline"])


def test_commands_that_draw_nothing_do_not_load_qt(pair, tmp_path):
    script = (
        "import sys; from patchtoll.cli.main import run_command_line as call\n"
        "commands = [['--help'], ['list'], ['compare'], ['export', '-o', sys.argv[1]]]\n"
        "sys.exit(any(map(call, commands)) or 'PySide6' in sys.modules)"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", script, str(tmp_path / "out.html")]
    done = subprocess.run(command, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_any_command_removes_what_a_killed_run_left(cli, home, tmp_path):
    scratch = tmp_path / "patchtoll-scratch-0123456789ab"
    scratch.mkdir()
    home.mkdir()
    (home / f"{scratch.name}.path").write_bytes(os.fsencode(tmp_path))
    assert cli("list")[0] == 0
    assert not scratch.exists()


def test_a_support_file_holds_no_fleet_name(cli, tmp_path):
    for run in (make_run(0), make_run(1)):
        RunStore().save(replace(run, machine=replace(run.machine, name="annas-laptop")))
    file = tmp_path / "ticket.patchtoll"
    assert cli("export", "-o", file)[0] == 0
    assert b"annas-laptop" not in file.read_bytes()


@pytest.mark.parametrize("command", [("import",), ("info", "--from"), ("export", "before", "-o")])
def test_a_name_that_no_file_can_have_is_bad_input(cli, pair, tmp_path, command):
    status, out, err = cli(*command, tmp_path / ("a" * 300) / "x.md")
    assert (status, out) == (2, "")
    assert "a" * 300 in err


def test_two_computers_cannot_be_pooled_into_one_side(cli):
    other, mine, later = make_run(0, machine="another"), make_run(1), make_run(2)
    for run in (other, mine, later):
        RunStore().save(run)
    status, _out, err = cli(
        "compare", "--before", other.id, "--before", mine.id, "--after", later.id
    )
    assert (status, "Only runs from one computer" in err) == (2, True)


def test_nor_can_a_states_name_pool_them(cli):
    other, mine, later = make_run(0, machine="another"), make_run(1), make_run(2)
    for run in (other, mine, later):
        RunStore().save(run)
    assert cli("edit", other.id, mine.id, "--state", "old")[0] == 0
    status, _out, err = cli("compare", "old", later.id)
    assert (status, "Only runs from one computer" in err) == (2, True)
    assert cli("edit", "old", "--state", "")[0] == 0


def test_a_disturbed_run_is_not_accepted_and_is_pinned_with_a_warning(cli):
    RunStore().save(busy := make_run(conditions=Conditions(other_cpu_share=0.6)))
    status, _out, err = cli("edit", busy.id, "--accept", "--label", "new")
    assert (status, "disturbed" in err, load_library().notes) == (2, True, {})
    status, _out, err = cli("edit", busy.id, "--pin")
    assert (status, "can hide a slowdown" in err, load_library().pinned_id) == (0, True, busy.id)
