"""Settings, notes and the watch's state: nothing in them is lost."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factories import make_run
from patchtoll.errors import StoreError
from patchtoll.model.notes import RunNotes, Settings, UserCommand
from patchtoll.services import library
from patchtoll.services.commands import save_command, saved_commands
from patchtoll.services.library import load_library
from patchtoll.services.watch.switch import WatchState
from patchtoll.store.local_file import load_local, load_settings, update_local
from patchtoll.store.runs import RunStore


@dataclass
class Case:
    kind: type
    kept: str  # three fields that hold text
    spoiled: str
    changed: str


@pytest.fixture(
    params=[
        Case(Settings, "language", "classic_names", "theme"),
        Case(RunNotes, "note", "pinned", "label"),
        Case(WatchState, "copy_to", "last_check", "machine_name"),
    ],
    ids=lambda case: case.kind.__name__,
)
def case(request):
    return request.param


@pytest.fixture
def path(tmp_path):
    return tmp_path / "local.json"


def change(path, case):
    update_local(path, case.kind, **{case.changed: "new"})
    loaded = load_local(path, case.kind)
    assert (getattr(loaded.value, case.changed), loaded.problem) == ("new", None)
    return loaded.value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_keeps_everything(path, case, encoding):
    fields = {case.kept: "업데이트 전", "from_a_later_version": 1}
    path.write_bytes(json.dumps(fields, ensure_ascii=False).encode(encoding))
    assert getattr(change(path, case), case.kept) == "업데이트 전"
    assert json.loads(path.read_bytes())["from_a_later_version"] == 1
    assert not list(path.parent.glob("*.damaged"))


def test_one_bad_value_is_named_and_costs_only_itself(path, case):
    content = json.dumps({case.kept: "old", case.spoiled: "yes"}).encode()
    path.write_bytes(content)
    loaded = load_local(path, case.kind)
    assert getattr(loaded.value, case.kept) == "old"
    assert case.spoiled in loaded.problem
    assert getattr(change(path, case), case.kept) == "old"
    assert path.with_suffix(".damaged").read_bytes() == content


def test_one_stray_byte_costs_nothing(path, case):
    path.write_bytes(f'{{"{case.kept}": "old", "later": "café"}}'.encode("cp1252"))
    assert getattr(change(path, case), case.kept) == "old"


def test_one_bad_command_costs_only_itself(path):
    path.write_text('{"commands": [{"command": "make"}, {"command": 7}]}', encoding="utf-8")
    assert load_local(path, Settings).value.commands == (UserCommand(command="make"),)


def test_one_bad_lab_result_costs_only_itself(path):
    path.write_text('{"lab": {"good": {"pipe": 0.9}, "bad": {"pipe": "x"}}}', encoding="utf-8")
    assert load_local(path, Settings).value.lab == {"good": {"pipe": 0.9}}


@pytest.mark.parametrize("name", ["settings.json", "watch.json", "notes/a.json"])
def test_a_damaged_files_copy_is_named_until_it_is_deleted(cli, home, name):
    (home / "notes").mkdir(parents=True)
    (home / name).write_bytes(b"{,}")
    update_local(home / name, Settings, theme="dark")
    copy = (home / name).with_suffix(".damaged")
    assert f"{copy}: It is a copy of a damaged file" in cli("list")[2]
    copy.unlink()
    assert "damaged" not in cli("list")[2].replace(str(home), "")


def test_every_damaged_file_gets_a_copy_of_its_own(path, case):
    damages = [b'{"a": "cut', b"[]", b"", b"\0" * 50, b"[" * 100_000]
    for content in damages:
        path.write_bytes(content)
        assert "damaged" in load_local(path, case.kind).problem
        change(path, case)
    assert sorted(each.read_bytes() for each in path.parent.glob("*.damaged")) == sorted(damages)


def test_an_unreadable_file_is_never_replaced(path, case, forbid):
    path.write_bytes(content := json.dumps({case.kept: "old"}).encode())
    forbid.add(path)
    assert "Permission denied" in load_local(path, case.kind).problem
    with pytest.raises(StoreError, match=r"Cannot read .*Permission denied"):
        change(path, case)
    forbid.clear()
    assert path.read_bytes() == content


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("command"), inner),
)


@given(st.data(), VALUES)
def test_no_value_in_one_field_disturbs_another(path, case, data, value):
    name = data.draw(st.sampled_from(sorted(set(case.kind.__annotations__) - {case.kept})))
    path.write_text(json.dumps({case.kept: "old", name: value}), encoding="utf-8")
    assert getattr(change(path, case), case.kept) == "old"


def test_a_path_that_is_not_text_comes_back_as_it_was(path):
    update_local(path, RunNotes, folder="/mnt/caf\udce9")
    assert load_local(path, RunNotes).value.folder == "/mnt/caf\udce9"


def test_what_cannot_be_read_is_named(cli, home, forbid):
    RunStore().save(run := make_run())
    library.edit(run, pinned=True)
    (home / "settings.json").write_bytes(b'{"theme": 1}')
    for unreadable in (home / "notes" / f"{run.id}.json", home / "notes"):
        forbid.add(unreadable)
        status, output, errors = cli("list")
        assert (status, run.id in output) == (0, True)
        assert f"Cannot read {unreadable}: Permission denied" in errors
        assert "left out of: theme" in errors


def at_once(calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        for done in [pool.submit(call) for call in calls]:
            done.result()


def test_pins_at_once_leave_one():
    runs = [make_run(day) for day in range(8)]
    for run in runs:
        RunStore().save(run)
    at_once([partial(library.edit, run, pinned=True) for run in runs])
    assert sum(notes.pinned for notes in load_library().notes.values()) == 1


def test_commands_saved_at_once_are_all_kept():
    commands = [UserCommand(command=f"echo {number}") for number in range(8)]
    at_once([partial(save_command, command) for command in commands])
    assert set(saved_commands()) == set(commands)


COUNTING = """
from patchtoll.store.local_file import editing, load_settings, update_settings
for _turn in range(25):
    with editing():
        update_settings(theme=(load_settings().theme or "") + "x")
"""


def test_processes_take_turns():
    at_once([partial(subprocess.run, [sys.executable, "-c", COUNTING], check=True)] * 2)
    assert load_settings().theme == "x" * 50


def test_edits_at_once_keep_every_field():
    RunStore().save(run := make_run())
    for text in "abcde":
        at_once([partial(library.edit, run, **{name: text}) for name in ("label", "note", "state")])
        assert load_library().notes_of(run) == RunNotes(label=text, note=text, state=text)


def test_one_damage_is_logged_once(home, caplog):
    home.mkdir()
    (home / "settings.json").write_bytes(b"{")
    assert load_settings() == load_settings() == Settings()
    assert len(caplog.records) == 1
