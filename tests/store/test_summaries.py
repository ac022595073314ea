"""Summaries stand for whole runs, and their cache never changes an answer."""

import os
import shutil
from dataclasses import replace

import pytest
from msgspec import structs

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.analysis.compare import compare
from patchtoll.errors import InputError
from patchtoll.model.figures import figure_of
from patchtoll.model.run import Run
from patchtoll.model.steady import CoreFigures, Steady
from patchtoll.services import library
from patchtoll.services.compare import default_comparison
from patchtoll.services.library import load_library
from patchtoll.services.run_folder import read_folder
from patchtoll.store import cache, run_file
from patchtoll.store.run_file import encode_run
from patchtoll.store.runs import RunStore


def store(*runs):
    """Dated long ago, since the cache passes over files that have just been written."""
    for run in runs:
        RunStore().save(run)
        os.utime(RunStore().path_of(run.id), (1e9, 1e9))
    return runs


@pytest.fixture
def decoded(monkeypatch):
    """The ids of the run files that have been read."""
    ids, decode = [], run_file.decode_run

    def noting(content):
        run = decode(content)
        ids.append(run.id)
        return run

    monkeypatch.setattr(run_file, "decode_run", noting)
    return ids


def test_a_summary_equals_its_run_and_is_written_out_whole():
    [run] = store(make_run(sequence=7))
    for _cached in (False, True):
        [summary] = load_library().runs
        assert (summary, summary.measured) == (run, run.measured)
        assert summary != replace(run, results=run.results[1:])
        assert run_file.decode_run(encode_run(summary)) == run
        assert type(summary.whole()) is Run
        assert replace(summary, label="new") == replace(run, label="new")


def test_listing_reads_no_run_file_twice(decoded, cli):
    runs = store(*map(make_run, range(3)))
    library.edit(runs[0], "renamed")
    assert "renamed" in cli("list")[1]
    assert "renamed" in cli("list")[1]
    assert sorted(decoded) == [run.id for run in runs]


def test_a_comparison_reads_few_of_many_runs_and_judges_as_with_all(decoded):
    updated = make_system("6.2.0")
    runs = store(
        *map(make_run, range(80)),
        *(make_run(day, CALLS_HALVED, system=updated) for day in range(80, 160)),
    )
    load_library()
    decoded.clear()
    found = default_comparison(load_library()).main
    assert len(decoded) == len(set(decoded)) <= 64
    assert (found.before.runs, found.after.runs) == (runs[70:80], runs[150:])
    assert found == compare(found.before, found.after, runs)


def test_figures_are_those_of_the_whole_runs(decoded):
    runs = store(*map(make_run, range(3)))
    load_library()
    RunStore().figure_reader()
    decoded.clear()
    plotted = list(map(RunStore().figure_reader(), load_library().runs))
    assert not decoded
    assert [[figure_of(result) for result in run.results] for run in plotted] == [
        [figure_of(result) for result in run.results] for run in runs
    ]
    assert not any(result.samples for run in plotted for result in run.results)


def test_a_summary_knows_each_kind_of_cores_lowest_floor(decoded):
    def on(kind, floor):
        return CoreFigures(kind=kind, clock=1000, floor=floor, crowding=2)

    cores = (on("fast", 1.5), on("slow", 1.9)), (on("fast", 1.2),), (on("fast", 1.4),)
    results = tuple(
        structs.replace(result, steady=Steady(cores=own))
        for result, own in zip(make_run(0).results, cores, strict=False)
    )
    store(replace(make_run(0), results=results))
    load_library()
    decoded.clear()
    [summary] = load_library().runs
    assert summary.revised(label="named").floors == {"fast": 1.2, "slow": 1.9}
    assert not decoded


def test_the_cache_follows_files_that_change_or_go(home):
    first, second, third = store(*map(make_run, range(3)))
    load_library()
    RunStore().path_of(first.id).write_bytes(encode_run(replace(first, label="edited")))
    RunStore().path_of(second.id).write_bytes(encode_run(second)[:-500])
    RunStore().path_of(third.id).unlink()
    loaded = load_library()
    assert [run.label for run in loaded.runs] == ["edited"]
    assert [each.path for each in loaded.skipped] == [RunStore().path_of(second.id)]


def test_another_versions_cache_is_not_believed(decoded, monkeypatch):
    [run] = store(make_run())
    load_library()
    monkeypatch.setattr(cache, "_edition", lambda: "later")
    load_library()
    assert decoded == [run.id, run.id]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"",
        lambda content: b"junk" * 2000,
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b'"format"', b"{format}"),
        lambda content: content.replace(b'"cores":4', b'"cores":5'),
    ],
)
def test_a_damaged_cache_is_made_again(home, decoded, spoil):
    runs = store(*map(make_run, range(5)))
    load_library()
    kept = home / "cache" / "summaries.sqlite"
    kept.write_bytes(spoil(kept.read_bytes()))
    assert load_library().runs == runs
    load_library()
    decoded.clear()
    assert len(load_library().runs) == 5
    assert not decoded


def test_a_cache_that_cannot_be_written_costs_nothing_but_time(home):
    runs = store(make_run())
    load_library()
    shutil.rmtree(home / "cache")
    (home / "cache").write_bytes(b"in the way")
    assert load_library().runs == runs


def test_a_file_that_goes_after_listing_is_named():
    [run] = store(make_run())
    [summary] = load_library().runs
    RunStore().path_of(run.id).unlink()
    with pytest.raises(InputError, match=f"{run.id}.json has changed"):
        summary.whole()


def test_a_fleets_runs_are_whole_and_share_their_system(tmp_path):
    runs = [make_run(day) for day in range(2)]
    for run in runs:
        (tmp_path / f"{run.id}.json").write_bytes(encode_run(run))
    (first, second), _skipped = read_folder(tmp_path)
    for path in tmp_path.glob("*.json"):
        path.unlink()
    assert [first.whole(), second.whole()] == runs
    assert first.system is second.system
