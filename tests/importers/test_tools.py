import re

import pytest

from patchtoll.catalogue.tests import TESTS
from patchtoll.errors import InputError
from reading import read_pasted

IOZONE = [
    ("iozone:write", "rate", 31000, "higher"),
    ("iozone:rewrite", "rate", 32000, "higher"),
    ("iozone:random-read", "rate", 8000, "higher"),
    ("iozone:random-write", "rate", 4000, "higher"),
]


def figures(text):
    (run,) = read_pasted(text)
    assert not {result.test for result in run.results} & set(TESTS)
    return [(result.test, result.metric, result.value, result.better) for result in run.results]


def test_sysbench_tests_in_a_row_are_one_run(reports):
    assert figures(reports["sysbench-1.txt"]) == [
        ("sysbench:cpu", "events", 1800.25, "higher"),
        ("sysbench:oltp", "transactions", 100, "higher"),
        ("sysbench:oltp", "queries", 2000, "higher"),
        ("sysbench:oltp", "95th-percentile-latency", 91.5, "lower"),
        ("sysbench:events", "events", 2500, "higher"),
    ]


def test_old_sysbench_gives_time_for_fixed_work_and_rates_in_one_unit(reports):
    assert figures(reports["sysbench-0.4.txt"]) == [
        ("sysbench:cpu", "total-time", 25.5, "lower"),
        ("sysbench:fileio", "transfer-rate", 0.5, "higher"),
        ("sysbench:fileio", "requests", 32, "higher"),
    ]


@pytest.mark.parametrize(
    ("doing", "test"),
    [("thread subsystem", "threads"), ("mutex", "mutex"), ("CPU", "cpu")],
)
def test_old_sysbench_says_which_test_it_is_doing(doing, test):
    text = (
        f"Number of threads: 6\nDoing {doing} performance test\n"
        "    total time: 7.2500s\n    total number of events: 3000\n"
    )
    assert figures(text) == [(f"sysbench:{test}", "total-time", 7.25, "lower")]


def test_a_time_limit_is_never_taken_for_a_result(reports):
    limited = reports["sysbench-0.4.txt"].replace("Maximum", "Time limit exceeded\nMaximum")
    assert figures(limited)[0] == ("sysbench:cpu", "events", pytest.approx(10000 / 25.5), "higher")


def test_sysbench_repeats_are_runs_that_pair(reports):
    text = reports["sysbench-1.txt"]
    first, second = read_pasted(text + text.replace("1800.25", "900.5"))
    assert [r.key for r in first.results] == [r.key for r in second.results]
    assert second.results[0].value == 900.5


def test_other_settings_do_not_pair(reports):
    text = reports["sysbench-1.txt"]
    (one,), (other,) = read_pasted(text), read_pasted(text.replace("10000", "20000"))
    assert one.results[0].key != other.results[0].key


def test_iozone_blanks_are_placed_by_command_line_or_by_alignment(reports):
    text = reports["iozone.txt"]
    assert figures(re.sub(" +", " ", text)) == IOZONE
    assert figures(re.sub("Command.*", "", text)) == IOZONE
    with pytest.raises(InputError, match="matched to its columns"):
        read_pasted(re.sub(" +", " ", re.sub("Command.*", "", text)))


def test_iozone_in_microseconds_is_lower_is_better(reports):
    text = reports["iozone.txt"].replace("kBytes/sec", "microseconds per operation.")
    assert figures(text)[0] == ("iozone:write", "time", 31000, "lower")


def test_iozone_throughput():
    text = "Children see throughput for  2 re-readers \t=   5000.25 kB/sec\n"
    assert figures(text) == [("iozone:re-readers", "rate", 5000.25, "higher")]


def test_iozone_throughput_has_the_sizes_stated_above_it(reports):
    ((result,),) = (run.results for run in read_pasted(reports["iozone-throughput.txt"]))
    assert result.name == "IOzone initial writers, 3 MiB file, 16 KiB records, 3 at once"
    assert result.params == {"file_kib": 3072, "record_kib": 16, "processes": 3}
    assert result.value == 7500.5


def test_a_full_iozone_row_needs_no_alignment(reports):
    (run,) = read_pasted(reports["iozone-all-tests.txt"])
    assert {result.test.removeprefix("iozone:"): result.value for result in run.results} == {
        "write": 101,
        "rewrite": 102,
        "read": 103,
        "reread": 104,
        "random-read": 105,
        "random-write": 106,
        "backward-read": 107,
        "record-rewrite": 108,
        "stride-read": 109,
        "fwrite": 110,
        "frewrite": 111,
        "fread": 112,
        "freread": 113,
    }
    assert run.results[0].params == {"file_kib": 2048, "record_kib": 8, "direct": True}
    assert f"{run.started.astimezone():%F %T}" == "2021-03-03 08:15:00"


def test_fio_clones_add_up_and_text_equals_json(reports):
    assert figures(reports["fio.txt"]) == [
        ("fio:disk", "read-iops", 19200, "higher"),
        ("fio:disk", "read-bandwidth", 76800, "higher"),
    ]
    assert read_pasted(reports["fio.txt"])[0].id == read_pasted(reports["fio.json"])[0].id


def test_fio_jobs_from_different_moments_do_not_add_up(reports):
    runs = read_pasted(reports["fio.txt"].replace("12: Tue Jan  9", "12: Wed Jan 10"))
    assert [run.results[0].value for run in runs] == [12800, 6400]


def test_old_fio_json_lists_no_options_so_none_are_assumed(reports):
    bare = re.sub(r'"(global|job) options": \{.*?\},', "", reports["fio.json"])
    assert figures(bare) == figures(reports["fio.json"])
    (known,), (unknown,) = read_pasted(reports["fio.json"]), read_pasted(bare)
    lost = known.results[0].params.keys() - unknown.results[0].params.keys()
    assert lost == {"pattern", "block_bytes", "queue_depth"}


def test_old_fio_lines_pasted_alone():
    text = "  write: io=1,024MB, bw=12,344KB/s, iops=3,086, runt= 84946msec"
    assert [value for _test, _metric, value, _better in figures(text)] == [3086, 12344]


def test_a_fio_job_that_failed_gives_no_figure(reports):
    with pytest.raises(InputError, match="test that failed"):
        read_pasted(reports["fio.json"].replace('"error": 0', '"error": 28'))


def test_phoronix_gives_a_run_for_each_system(reports):
    old, new = read_pasted(reports["phoronix.xml"])
    assert (old.label, old.system.os.kernel, old.system.cpu.threads) == ("old kernel", "4.4.0", 4)
    (before,), (after,) = old.results, new.results
    assert (before.value, after.value, after.better) == (20.125, 40.25, "lower")
    assert before.key == after.key


@pytest.mark.parametrize(
    ("name", "family"),
    [("Microsoft Windows 11", "windows"), ("macOS 14", "macos"), ("FreeBSD", None)],
)
def test_phoronix_names_the_kind_of_system(reports, name, family):
    old, _new = read_pasted(reports["phoronix.xml"].replace("Ubuntu 16.04", name))
    assert (old.system.os.name, old.system.os.family) == (name, family)


def test_phoronix_results_that_differ_only_in_arguments_are_both_kept(reports):
    first = re.search(r"<Result>.*?</Result>", reports["phoronix.xml"], re.DOTALL)[0]
    second = first.replace("-o ", "-s 2 -o ").replace("20.125", "7.5")
    old, _new = read_pasted(reports["phoronix.xml"].replace(first, first + second))
    assert [result.value for result in old.results] == [20.125, 7.5]


def test_a_phoronix_profile_that_changed_is_another_workload(reports):
    def workload(version):
        return read_pasted(reports["phoronix.xml"].replace("1.2.0", version))[0].results[0].workload

    assert workload("1.2.0") == workload("1.2.5") != workload("1.3.0")


def test_several_tools_run_once_each_are_one_run(reports):
    (run,) = read_pasted(reports["iozone.txt"] + reports["fio.txt"])
    assert (run.source, len(run.results)) == ("iozone+fio", 6)
