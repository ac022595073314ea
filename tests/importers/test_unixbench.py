import re

import pytest

from patchtoll.catalogue.tests import is_index_test
from patchtoll.errors import InputError
from patchtoll.model.system import Os, OsFamily
from patchtoll.services.importing import read_paste
from reading import read_pasted

FIGURES = [
    ("syscall", "single", 1, 600000),
    ("pipe", "single", 1, 1244000),
    ("syscall", "all", 4, 1500000),
    ("pipe", "all", 4, 4976000),
]
WHT = """TEST BASELINE RESULT INDEX
File Read 4096 bufsize 8000 maxblocks 15382.0 1538200.0 1000.0
Pipe Throughput 111814.6 111814.6 10.0
FINAL SCORE 100.0"""
VERSION_4 = """Pipe Throughput 124400.0 lps (10.0 secs, 10 samples)
Shell Scripts (1 concurrent) 680.0lpm (60.0
secs, 3 samples)"""


def figures(run):
    return [(result.test, result.mode, result.copies, result.value) for result in run.results]


def test_text_gives_figures_indexes_and_system(reports):
    (run,) = read_pasted(reports["unixbench.txt"])
    assert figures(run) == FIGURES
    assert [index.value for index in run.indexes] == pytest.approx([632.5, 2000], abs=0.05)
    assert (run.source, run.source_version, run.kind) == ("unixbench", "5.1.3", "import")
    assert (run.system.os.kernel, run.system.cpu.name) == ("4.14.11", "Example CPU 3000")
    assert f"{run.started.astimezone():%F %T}" == "2018-01-09 12:00:00"


@pytest.mark.parametrize("name", ["unixbench.html", "unixbench.csv", "unixbench-passes.txt"])
def test_every_form_of_one_report_is_the_same_run(reports, name):
    (run,) = read_pasted(reports[name])
    assert figures(run) == FIGURES
    assert run.id == read_pasted(reports["unixbench.txt"])[0].id


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: re.sub(r"(?m)^", ">> ", text),
        lambda text: re.sub(r" +", " ", text),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: re.sub(r"(\d)\.(\d)\b(?!\.)", r"\1,\2", text),
        lambda text: re.sub(r"(?m).$", "", text),
        lambda text: re.sub(r"(?m)^(\w.*?)  +(\S+) +(\S+) +(\S+)$", r"| \1 | \2 | \3 | \4 |", text),
        lambda text: re.sub(r"(?m)^.*samples\)$", "", text),
        lambda text: re.sub(r"(?m)^.*\d\.\d$", "", text),
        lambda text: "<p>" + text.replace("\n", "<br>").replace(" ", "&nbsp;") + "</p>",
        lambda text: text.replace("Pipe", "\x1b[1mPipe\x1b[0m"),
        lambda text: text.replace("\n", " "),
        lambda text: text + text,
    ],
)
def test_what_pasting_does_changes_nothing(reports, damage):
    (run,) = read_pasted(damage(reports["unixbench.txt"]))
    assert figures(run) == FIGURES


def test_a_figure_cut_short_is_not_read():
    text = "Pipe Throughput 12440.0 1244000.0 1000.0\nSystem Call Overhead 15000.0 600"
    (run,) = read_pasted("BASELINE RESULT INDEX\n" + text)
    assert figures(run) == [("pipe", "single", None, 1244000)]


def test_a_list_that_contradicts_its_table_is_refused(reports):
    with pytest.raises(InputError, match=r"Line 20: System Call Overhead is 700000.0 in the list"):
        read_pasted(reports["unixbench.txt"].replace("600000.0 lps", "700000.0 lps"))


def test_the_most_copies_stand_for_all_threads():
    (run,) = read_pasted("Concurrency,Pipe Throughput\n1,100\n16,900\n4,400\n")
    assert [(r.mode, r.params) for r in run.results] == [
        ("single", {}),
        ("all", {}),
        ("fixed", {"copies": 4}),
    ]


def test_wht_keeps_its_own_index_and_stays_out_of_ours():
    (run,) = read_pasted(WHT)
    assert run.indexes[0].value == pytest.approx(100)
    assert {result.workload for result in run.results} == {41}
    assert not any(is_index_test(result.key) for result in run.results)


def test_version_4_is_another_workload_and_does_not_index_one_shell():
    (run,) = read_pasted(VERSION_4)
    assert [(r.test, r.workload) for r in run.results] == [("pipe", 4), ("shell-1", 4)]
    assert [r.test for r in run.results if is_index_test(r.key)] == ["pipe"]


def test_version_4_gives_its_start_and_not_its_end(reports):
    (run,) = read_pasted(reports["unixbench-4.txt"])
    assert figures(run) == [("syscall", "single", None, 120000), ("pipe", "single", None, 248800)]
    assert run.indexes[0].value == pytest.approx(126.5, abs=0.05)
    assert (run.source_version, run.started.isoformat()) == ("4.1.0", "2010-03-03T08:15:00+00:00")


@pytest.mark.parametrize(
    ("uname", "expected"),
    [
        ("Linux alices-box 2.6.30-7", Os(name="Linux", family=OsFamily.LINUX, kernel="2.6.30-7")),
        ("Linux 2.6.30-7", Os(name="Linux", family=OsFamily.LINUX, kernel="2.6.30-7")),
        ("Linux 192.0.2.7 2.6.30-7", Os(name="Linux", family=OsFamily.LINUX, kernel="2.6.30-7")),
        ("Linux alices-box", Os(name="Linux", family=OsFamily.LINUX)),
        ("NetBSD alices-box 5.0.9", Os(name="NetBSD", version="5.0.9", kernel="5.0.9")),
        (
            "Darwin alices-box 9.1.0",
            Os(name="Darwin", version="9.1.0", family=OsFamily.MACOS, kernel="9.1.0"),
        ),
    ],
)
def test_version_4_gives_the_system_but_not_the_host(reports, uname, expected):
    text = reports["unixbench-4.txt"].replace("Linux alices-box 2.6.30-7-example", uname)
    assert read_pasted(text)[0].system.os == expected


def test_a_test_with_an_index_of_zero_failed(reports):
    text = reports["unixbench.txt"].replace("600000.0    400.0", "3.0 0.0")
    contents = read_paste(text.replace("600000.0 lps", "3.0 lps"))
    assert figures(contents.runs[0]) == [("syscall", "single", 1, None), *FIGURES[1:]]
    assert "System Call Overhead has an index of 0.0, so it probably failed." in contents.notes


def test_graphics_alone_is_no_result():
    with pytest.raises(InputError, match="12 index tests"):
        read_pasted(
            "3D graphics: gears 33.4 3207.0 960.2\n3D Graphics Benchmarks Index Score 960.2"
        )
