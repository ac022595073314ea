import json

import pytest

from factories import make_run, make_system
from patchtoll.errors import InputError
from patchtoll.services.library import edit, load_library
from patchtoll.services.resolve import Files, resolve_runs, resolve_sides
from patchtoll.store.runs import RunStore

RUNS = [
    make_run(0, label="old"),
    make_run(1, label="old"),
    make_run(2, label="test"),
    make_run(30, label="test", system=make_system(kernel="6.2.0")),
]


@pytest.fixture
def library():
    for run in RUNS:
        RunStore().save(run)
    for run in RUNS[1:3]:
        edit(run, state="unpatched")
    return load_library()


def sizes(references):
    sides = resolve_sides([str(reference) for reference in references], load_library(), Files())
    return [len(side.runs) for side in sides]


def test_an_id_its_start_a_label_and_a_state(library):
    assert resolve_runs(RUNS[2].id, library) == [RUNS[2]]
    assert resolve_runs("202602", library) == [RUNS[3]]
    assert resolve_runs("old", library) == RUNS[:2]
    (side,) = resolve_sides(["unpatched"], library, Files())
    assert (side.name, side.runs) == ("unpatched", tuple(RUNS[1:3]))


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("test", "fits several"),
        ("202601", "fits several"),
        ("nothing", "No run, label or file"),
        ("", "No run, label or file"),
        ("x" * 5000 + "\0", "No run, label or file"),
        (".", "folder"),
    ],
    ids=lambda value: value[:8],
)
def test_a_reference_that_fits_none_or_several_is_refused(library, reference, message):
    with pytest.raises(InputError, match=message):
        resolve_runs(reference, library)


def test_repeats_in_a_file_are_pooled_unless_it_stands_alone(reports, write):
    text = reports["sysbench-1.txt"]
    file = write("repeats.txt", text + text.replace("1800.25", "1801.5"))
    assert sizes([file, file]) == [2, 2]
    assert sizes([file]) == [1, 1]
    assert resolve_runs(f"{file}#2", load_library())[0].results[0].value == 1801.5
    with pytest.raises(InputError, match="no run 3"):
        sizes([f"{file}#3"])


def test_different_states_in_a_file_are_never_pooled(reports, write):
    text = reports["unixbench.txt"]
    kernels = write("two.txt", text + text.replace("4.14.11", "4.15.0").replace("600000", "300000"))
    assert sizes([kernels, write("table.csv", reports["table.csv"])]) == [1, 1, 1, 1]


def test_two_reports_are_compared_with_no_import_step(cli, reports, write):
    old = write("old.txt", reports["unixbench.txt"])
    new = write("new.txt", reports["unixbench.txt"].replace("600000.0", "300000.0"))
    status, out, _err = cli("compare", old, new, "--json")
    ratios = {(item["test"], item["mode"]): item["ratio"] for item in json.loads(out)["items"]}
    assert (status, ratios["syscall", "single"], ratios["pipe", "all"]) == (
        0,
        pytest.approx(0.5),
        1,
    )
    assert not load_library().runs
