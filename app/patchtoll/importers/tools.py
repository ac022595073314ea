"""The tools whose reports are read, and how each is recognised."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from patchtoll.i18n import N_
from patchtoll.importers import (
    diskmark,
    fio,
    geekbench,
    hpl,
    hyperfine,
    iozone,
    iperf,
    netperf,
    perf_bench,
    stream,
    sysbench,
    timed_command,
)
from patchtoll.importers.draft import Draft
from patchtoll.importers.unixbench import csv_report, text_report

TITLES = {  # of each source that is not spelled as its tool is
    "unixbench": "UnixBench",
    "iozone": "IOzone",
    "phoronix": "Phoronix",
    "table": "Table",
    "stream": "STREAM",
    "hpl": "HPL",
    "geekbench": "Geekbench",
    "crystaldiskmark": "CrystalDiskMark",
    "kdiskmark": "KDiskMark",
    "perf-bench": "perf bench",
}
_CUT_SHORT = N_(
    "This {tool} output has no result that can be read. "
    "Send the whole report of a test that finished, with its headings."
)
_NO_INDEX_TESTS = N_(
    "This UnixBench report has no result for any of the 12 index tests. "
    "Graphics and other extra tests are not imported."
)


class Tool(NamedTuple):
    name: str
    read: Callable[[str], Iterator[Draft]]
    sign: str  # a pattern that only this tool's output holds
    row: str | None = None  # a pattern that a line of its results holds once
    why_empty: str = _CUT_SHORT


# Only tools of one family join into a run, so that a stored report keeps its id when a reader
# is added for something else that it holds.
FAMILIES = (
    (
        Tool("UnixBench", text_report.read, text_report.SIGN, text_report.ROW, _NO_INDEX_TESTS),
        Tool("UnixBench", csv_report.read, csv_report.SIGN, why_empty=_NO_INDEX_TESTS),
        Tool(
            "sysbench",
            sysbench.read,
            sysbench.SIGN,
            sysbench.ROW,
            N_("This sysbench output has no results. It failed, was cut short, or only prepared."),
        ),
        Tool(
            "IOzone",
            iozone.read,
            iozone.SIGN,
            iozone.ROW,
            N_(
                "This IOzone output has no row that can be matched to its columns. "
                "Include the whole report, with its spacing and its “Command line used”."
            ),
        ),
        Tool(
            "fio",
            fio.read,
            fio.SIGN,
            fio.ROW,
            N_("This fio output has no finished job that read or wrote anything."),
        ),
    ),
    (
        Tool("iperf", iperf.read, iperf.SIGN, iperf.ROW),
        Tool("iperf", iperf.read_json, iperf.JSON_SIGN),
        Tool(
            "netperf",
            netperf.read,
            netperf.SIGN,
            netperf.ROW,
            N_(
                "This netperf output has no throughput with its unit. "
                "Send its usual table, or run it with: -- -k THROUGHPUT,THROUGHPUT_UNITS"
            ),
        ),
        Tool("STREAM", stream.read, stream.SIGN, stream.ROW),
        Tool("HPL", hpl.read, hpl.SIGN, hpl.ROW),
        Tool("Geekbench", geekbench.read, geekbench.SIGN, geekbench.ROW),
        Tool("CrystalDiskMark/KDiskMark", diskmark.read, diskmark.SIGN, diskmark.ROW),
        Tool("hyperfine", hyperfine.read, hyperfine.SIGN),
        Tool(
            "perf bench",
            perf_bench.read,
            perf_bench.SIGN,
            perf_bench.ROW,
            N_(
                "This perf bench output has no result that can be read. "
                "Send a finished test of sched, syscall, mem, futex or epoll."
            ),
        ),
    ),
)
# Read only where nothing else is: beside a report, it gives how long that tool ran.
TIME = Tool(
    "time",
    timed_command.read,
    timed_command.SIGN,
    timed_command.ROW,
    N_("This output of time has no elapsed time that is long enough to compare."),
)
