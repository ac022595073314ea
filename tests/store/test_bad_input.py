"""Whatever is in an argument, a run file or the data folder, the answer is never a traceback."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from msgspec import structs

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.i18n import format_number
from patchtoll.model.run import Usage
from patchtoll.plain_text import one_line
from patchtoll.services.library import load_library
from patchtoll.store.files import read_bytes
from patchtoll.store.run_file import encode_run
from patchtoll.store.runs import RunStore

NOT_UTF8 = "caf\udce9"  # as Python hands over such an argument
REVERSING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
SHORT_RUN = ("run", "--pace", "0.01", "--tests", "integer")


@pytest.fixture
def runs():
    stored = make_run(), make_run(1, CALLS_HALVED, system=make_system("6.2.0"))
    for run in stored:
        RunStore().save(run)
    return stored


@pytest.mark.parametrize("command", ["list", "show", "show 2026", "compare", "watch check"])
def test_an_unreadable_runs_folder_is_not_an_empty_one(cli, home, runs, forbid, command):
    forbid.add(home / "runs")
    status, output, errors = cli(*command.split())
    assert (status, output) == (3, "")
    assert f"Cannot read {home / 'runs'}: Permission denied" in errors


def test_nor_is_one_with_a_file_in_its_way(cli, tmp_path, monkeypatch):
    (tmp_path / "file").write_bytes(b"")
    monkeypatch.setenv("PATCHTOLL_HOME", str(tmp_path / "file"))
    status, _output, errors = cli("list")
    assert (status, "Cannot read" in errors) == (3, True)


def test_nor_is_one_that_can_only_be_listed(cli, home, runs):
    (home / "runs").chmod(0o400)
    try:
        if os.access(RunStore().path_of(runs[0].id), os.R_OK):
            pytest.skip("permissions do not hold for this user")
        assert cli("list")[:2] == (3, "")
    finally:
        (home / "runs").chmod(0o700)


def test_too_few_peers_names_the_files_that_could_not_be_read(cli, runs, tmp_path, forbid):
    (peer := tmp_path / "in" / "peer.json").parent.mkdir()
    peer.write_bytes(encode_run(runs[0]))
    forbid.add(peer)
    assert "peer.json: Permission denied" in cli("compare", "--peers", peer.parent)[2]


def test_a_check_up_that_cannot_be_saved_is_still_shown(cli, tmp_path):
    status, output, _errors = cli("check", "--pace", "0.01", "-o", tmp_path / "no" / "a.txt")
    assert status
    assert "Right now" in output


def test_a_file_in_place_of_the_runs_folder_is_named_and_other_files_still_open(cli, home):
    home.mkdir()
    (home / "runs").write_bytes(encode_run(make_run()))
    assert cli("list")[0] == 3
    assert cli("show", home / "runs")[0] == 0


@pytest.mark.parametrize("as_json", [False, True])
def test_a_full_disk_still_shows_and_copies_the_run(cli, home, tmp_path, monkeypatch, as_json):
    def full_at_home(source, target, move=os.replace):
        if home in target.parents:
            raise OSError(28, "No space left on device")
        move(source, target)

    monkeypatch.setattr("patchtoll.store.files.move_file", full_at_home)
    status, output, errors = cli(*SHORT_RUN, "--copy-to", tmp_path / "in", *["--json"] * as_json)
    [copy] = (tmp_path / "in").iterdir()
    assert (status, load_library().runs) == (3, ())
    assert re.search(r"could not be stored.*No space left.*It was copied to", errors)
    if as_json:
        assert json.loads(output)["error"]["code"] == "cannot-store"
        assert json.loads(output)["run"] == json.loads(copy.read_bytes())
    else:
        assert "Integer" in output


def test_bytes_that_are_not_text_are_marked_in_notes(cli, runs):
    options = [word for name in ("--label", "--note", "--state") for word in (name, NOT_UTF8)]
    assert cli("edit", runs[0].id, *options)[0] == 0
    notes = load_library().notes_of(runs[0])
    assert notes.label == notes.note == notes.state == "caf\ufffd"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such names")
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("show ?", 2),
        ("show ?/?.json", 0),
        ("compare --before ?/?.json --after ?/later.json", 0),
        ("edit ? --pin", 2),
        ("import ?/?.json ?/?.csv", 0),
        ("import ?/?.bad", 2),
        ("info --from ?/?.bad", 2),
        ("info --from ?/?.txt", 0),
        ("fleet ?", 0),
        ("fleet ? -o ?/report.html", 0),
        ("fleet ? -o ?/report.csv", 0),
        ("fleet ? --machine ?", 2),
        ("export -o ?/?.svg --title ?", 0),
        ("run --tests ?", 2),
        ("run --suite ?", 2),
        ("run --cpus ?", 2),
        ("run --pace 0.01 --tests integer --label ? --machine ? --dir ? --copy-to ?", 0),
        ("run --pace 0.01 --tests command --repeat 3 --command :&&#? --prepare :&&#?", 2),
        ("?", 2),
    ],
)
def test_bytes_that_are_not_text_in_any_argument(cli, runs, tmp_path, monkeypatch, line, expected):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / NOT_UTF8).mkdir()
    (folder / f"{NOT_UTF8}.json").write_bytes(encode_run(runs[0]))
    (folder / "later.json").write_bytes(encode_run(runs[1]))
    (folder / f"{NOT_UTF8}.csv").write_bytes(b"C-Ray, 37.62, lower\n")
    (folder / f"{NOT_UTF8}.bad").write_bytes(b"nothing")
    (folder / f"{NOT_UTF8}.txt").write_bytes(b"Vulnerability Meltdown: Mitigation; PTI\n")
    status, output, _errors = cli(*line.replace("?", NOT_UTF8).split(), "--json")
    assert (status, bool(json.loads(output))) == (expected, True)


def numbers_in(value, path=()):
    """The paths of the numbers and of what may be one, with one item of each list."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from numbers_in(inner, (*path, key))
    elif not isinstance(value, str | bool):
        yield path


@pytest.mark.parametrize("absurd", [10**400, 2**63 - 1, 1e308, 1e30, -1e30, -1, 0], ids=range(7))
def test_an_absurd_number_anywhere_is_shown_or_refused(cli, tmp_path, absurd):
    def small(run):
        first = structs.replace(run.results[0], usage=Usage(), params={"bytes": 1})
        return replace(run, results=(first, *run.results[1:4]), cpus=(0,))

    before = small(make_run(system=make_system(memory_bytes=2**33)))
    (tmp_path / "before.json").write_bytes(encode_run(before))
    content = encode_run(small(make_run(1, CALLS_HALVED)))
    for *parents, last in numbers_in(json.loads(content)):
        place = changed = json.loads(content)
        for key in parents:
            place = place[key]
        place[last] = absurd
        (tmp_path / "after.json").write_text(json.dumps(changed), encoding="utf-8")
        status, _output, errors = cli("show", tmp_path / "after.json")
        if status:
            assert re.search("damaged|newer", errors), (parents, last)
        else:
            assert cli("compare", tmp_path / "before.json", tmp_path / "after.json")[0] == 0


def test_an_absurd_number_is_written_briefly():
    assert (format_number(1e30), format_number(1e9)) == ("1e+30", "1,000,000,000")


def test_no_name_can_reverse_the_text_after_it(cli, home, tmp_path):
    name = f"a{REVERSING}b"
    system = make_system(name, model=name, security_software=(name,))
    system = replace(system, cpu=replace(system.cpu, name=name), os=replace(system.os, name=name))
    for day, run in enumerate((make_run(), make_run(1, CALLS_HALVED, system=system))):
        odd = structs.replace(run.results[0], test=name, name=name, unit=name)
        machine = replace(run.machine, name=name)
        RunStore().save(
            replace(
                run, id=f"{day}{name}", label=name, machine=machine, results=(*run.results, odd)
            )
        )
    lines = (["list"], ["show"], ["compare", "--figures"], ["fleet", home / "runs"], ["show", name])
    texts = [text for line in lines for text in cli(*line)[1:]]
    for suffix in (".txt", ".md", ".html", ".csv", ".svg"):
        assert cli("export", "-o", tmp_path / f"out{suffix}")[0] == 0
        texts.append((tmp_path / f"out{suffix}").read_text(encoding="utf-8"))
    assert [text for text in texts if set(text) & set(REVERSING)] == []
    assert one_line("שלום\u200f עולם") == "שלום\u200f עולם"


def test_nor_can_an_argument_that_is_refused(cli):
    status, _output, errors = cli("list", f"a{REVERSING}b")
    assert (status, set(errors) & set(REVERSING)) == (2, set())


def test_the_log_has_a_line_for_each_run_and_error(home):
    for arguments in (SHORT_RUN, ("show", "nothing")):
        subprocess.run([sys.executable, "-m", "patchtoll", *arguments], capture_output=True)
    log = (home / "patchtoll.log").read_text(encoding="utf-8")
    assert f"Run {load_library().runs[0].id} (normal): 2 of 2 results" in log
    assert "Exit status 2, bad-input: No run, label or file is called" in log


@pytest.mark.parametrize("size", [0, 2**16 - 1, 2**16, 2**16 + 1, 20_000_000])
def test_a_file_up_to_the_size_limit_is_read_whole(tmp_path, size):
    (path := tmp_path / "report").write_bytes(b"x" * size)
    assert len(read_bytes(path)) == size
