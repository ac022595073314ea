import os

import pytest

from factories import make_run
from patchtoll.errors import InputError, StoreError
from patchtoll.services import library
from patchtoll.services.library import load_library
from patchtoll.store.run_file import encode_run
from patchtoll.store.runs import RunStore


@pytest.fixture
def run():
    stored = make_run()
    RunStore().save(stored)
    return stored


def test_runs_are_listed_oldest_first():
    for day in (3, 1, 2):
        RunStore().save(make_run(day, id=f"run-{9 - day}"))
    assert [run.id for run in load_library().runs] == ["run-8", "run-7", "run-6"]


def test_bad_files_are_named_and_kept_and_the_rest_open(home, run):
    (home / "runs/cut.json").write_bytes(encode_run(make_run(1))[:500])
    (home / "runs/future.json").write_text('{"format": 99}', encoding="utf-8")
    loaded = load_library()
    assert loaded.runs == (run,)
    assert [skipped.path.name for skipped in loaded.skipped] == ["cut.json", "future.json"]
    assert all(skipped.path.exists() for skipped in loaded.skipped)


def test_a_stored_run_is_never_overwritten(run):
    assert RunStore().save(run) is False
    with pytest.raises(InputError, match="different run"):
        RunStore().save(make_run(5, id=run.id))
    assert load_library().runs == (run,)


@pytest.mark.parametrize("run_id", ["../../escape", "CON", "a/b", "업데이트", "x" * 400])
def test_an_id_cannot_choose_the_path(home, run_id):
    RunStore().save(make_run(id=run_id))
    assert len(list((home / "runs").iterdir())) == 1
    assert load_library().runs[0].id == run_id


def test_a_failed_write_leaves_nothing_behind(home, run, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StoreError, match="No space left"):
        RunStore().save(make_run(1))
    assert [path.name for path in (home / "runs").iterdir()] == [f"{run.id}.json"]


def test_notes_never_touch_the_run_file(run):
    library.edit(run, "after")
    library.edit(run, note="fan was loud")
    library.edit(run, state="new driver")
    loaded = load_library()
    assert loaded.runs[0].label == "after"
    assert loaded.notes_of(run).note == "fan was loud"
    assert loaded.states == {run.id: "new driver"}
    assert RunStore().path_of(run.id).read_bytes() == encode_run(run)


def test_only_one_run_is_pinned(run):
    later = make_run(1)
    RunStore().save(later)
    library.edit(run, pinned=True)
    library.edit(later, pinned=True)
    loaded = load_library()
    assert [loaded.notes_of(each).pinned for each in loaded.runs] == [False, True]


def test_delete_can_be_undone_with_its_notes(run):
    library.edit(run, "keep me")
    RunStore().delete(run.id)
    assert load_library().runs == ()
    RunStore().restore(run.id)
    assert load_library().runs[0].label == "keep me"


def test_a_file_copied_in_by_hand_can_be_deleted(home, run):
    RunStore().path_of(run.id).rename(home / "runs/copy.json")
    RunStore().delete(run.id)
    assert load_library().runs == ()


def test_other_computers_runs_are_not_our_own(run):
    RunStore().save(make_run(1, machine="elsewhere"))
    assert load_library().own_runs == (run,)
