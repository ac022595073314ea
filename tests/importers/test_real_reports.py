"""Real outputs, against figures that a script took from them."""

import json

import pytest

from patchtoll.errors import InputError
from reading import read_pasted, read_runs

KIB_PER_UNIT = {"MiB/s": 1024}


def expectations(folder, field):
    listed = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    del listed["about"]
    found = {name: entry for name, entry in listed.get("files", listed).items() if field in entry}
    assert len(found) == len(list(folder.iterdir())) - 2
    return found.items()


def sections_of(runs):
    for run in runs:
        for index in run.indexes:
            results = {r.test: r.value for r in run.results if r.copies == index.copies}
            yield index, results


def test_unixbench(shared):
    folder = shared / "samples/unixbench"
    for name, entry in expectations(folder, "sections"):
        if not entry["sections"]:
            with pytest.raises(InputError, match="12 index tests"):
                read_runs(folder / name)
            continue
        found = list(sections_of(read_runs(folder / name)))
        assert len(found) == len(entry["sections"]), name
        for (index, results), expected in zip(found, entry["sections"], strict=True):
            # That page's Process Creation is 1.0, with an index of 0.0.
            failed = {"process-creation": None} if name == "wht-blog-page.html" else {}
            assert index.copies == expected["copies"], name
            assert results == expected["results"] | failed, name
            assert set(index.tests) == set(expected.get("indexed", results)), name
            if expected["index"]:
                assert index.value == pytest.approx(expected["index_recomputed"], abs=0.06), name


def test_other_tools(shared):
    folder = shared / "samples/other-tools"
    for name, entry in expectations(folder, "runs"):
        runs = read_runs(folder / name)
        assert {run.source for run in runs} == {entry["tool"]}
        found = [(result.value, result.better) for run in runs for result in run.results]
        for expected in entry["runs"]:
            assert expected.get("version") in (runs[0].source_version, None), name
            for figure in expected["figures"]:
                scale = KIB_PER_UNIT.get(figure["unit"], 1) if entry["tool"] == "fio" else 1
                wanted = (pytest.approx(figure["value"] * scale), figure["better"])
                assert wanted in found, (name, figure)
                found.remove(wanted)


@pytest.mark.parametrize(
    "pair",
    [
        ("sysbench-1.0-oltp-meltdown-before.txt", "sysbench-1.0-oltp-meltdown-after.txt"),
        ("phoronix-10.8-a-composite.xml", "phoronix-10.8-b-composite.xml"),
    ],
)
def test_two_reports_of_one_tool_pair(shared, pair):
    (before,), (after,) = (read_runs(shared / "samples/other-tools" / name) for name in pair)
    assert {result.key for result in before.results} == {result.key for result in after.results}


@pytest.mark.parametrize(
    ("name", "figure", "other"),
    [
        ("unixbench.txt", "600000.0", "300000.0"),
        ("sysbench-1.txt", "1800.25", "900.25"),
        ("sysbench-0.4.txt", "25.5000", "51.0000"),
        ("iozone.txt", "32000", "16000"),
        ("fio.txt", "6400", "3200"),
        ("phoronix.xml", "40.25", "80.5"),
    ],
)
def test_two_made_up_reports_of_one_tool_pair(reports, name, figure, other):
    before, after = (
        {result.key: result.value for run in read_pasted(text)[-1:] for result in run.results}
        for text in (reports[name], reports[name].replace(figure, other))
    )
    assert before.keys() == after.keys()
    assert before != after
