"""sysbench 0.4, 0.5 and 1.x: cpu, memory, fileio, oltp, threads and mutex."""

import re
from collections.abc import Iterator
from dataclasses import replace

from patchtoll.errors import InputError
from patchtoll.importers.cleaning import at_line, single_spaced
from patchtoll.importers.draft import Draft, join_tests, on_line
from patchtoll.importers.figures import slug, tool_result
from patchtoll.importers.numbers import NUMBER, in_bytes, printed_number, read_number, size_text
from patchtoll.importers.reports import empty_section
from patchtoll.model.run import Better, Param, Result

SIGN = r"sysbench \d\.\d|Number of threads:|total number of events:|transactions: |CPU speed:"
ROW = r"total time:|transactions: |events per second:|iB/sec\)|Number of threads:"

_SIZE = r"\d[\d.]{0,12} ?[KMGT]?"
# Each starts with a plain word, which lets the scan skip ahead. The group names the field.
_FIELDS = re.compile(
    "|".join(
        (
            r"sysbench (?P<version>\d\.\d[\d.]{0,8})",
            r"Number of threads: (?P<threads>\d{1,7})",
            r"Prime numbers limit: (?P<primes>\d{1,18})",
            r"Maximum prime number checked in CPU test: (?P<primes_>\d{1,18})",
            r"Doing (?P<doing>CPU|memory|OLTP|mutex|thread)",
            r"Doing (?P<access>(?:random|sequential) [a-z/]{1,9})",
            rf"block size: (?P<block>{_SIZE})",
            rf"Block size (?P<block_>{_SIZE})",
            r"operation: (?P<operation>read|write|none)",
            r"operations type: (?P<operation_>read|write|none)",
            r"Extra file open flags: (?P<flags>[^\n]{1,30})",
            r"Time limit (?P<time_limit>exceeded)",
            rf"events per second: (?P<events_rate>{NUMBER})",
            rf"transferred \((?P<memory>{NUMBER}) Mi?B/sec",
            rf"transferred [\d.,]{{1,20}}\w{{1,2}} \((?P<transfer>{NUMBER}[KMGT]?)b/sec\)",
            rf"\n ?(?P<requests>{NUMBER}) Requests/sec",
            rf"reads/s: (?P<reads>{NUMBER})",
            rf"writes/s: (?P<writes>{NUMBER})",
            rf"read, MiB/s: (?P<read>{NUMBER})",
            rf"written, MiB/s: (?P<written>{NUMBER})",
            rf"read: IOPS=[\d.]{{1,20}} (?P<read_>{NUMBER}) MiB/s",
            rf"write: IOPS=[\d.]{{1,20}} (?P<written_>{NUMBER}) MiB/s",
            r"read: (?P<sql_reads>\d{1,18})\s",
            r"write: (?P<sql_writes>\d{1,18})\s",
            rf"transactions: \d{{1,18}} \((?P<transactions>{NUMBER}) per",
            rf"queries: \d{{1,18}} \((?P<queries>{NUMBER}) per",
            rf"read/write requests: \d{{1,18}} \((?P<queries_>{NUMBER}) per",
            rf"total time: (?P<time>{NUMBER}) ?s",
            rf"time elapsed: (?P<time_>{NUMBER}) ?s",
            rf"total number of events: (?P<events>{NUMBER})\s",
            rf"95th percentile: (?P<latency>{NUMBER})\s",
            rf"95 percentile: (?P<old_latency>{NUMBER})ms",
            r"Threads (?P<end>fairness)",
        )
    )
)
_MIB = 1024 * 1024
_FIGURES = {  # field: the result's metric, and its unit
    "events_rate": ("events", "per second"),
    "memory": ("transfer rate", "MiB/s"),
    "transfer": ("transfer rate", "MiB/s"),
    "requests": ("requests", "per second"),
    "read": ("read", "MiB/s"),
    "written": ("written", "MiB/s"),
    "reads": ("reads", "per second"),
    "writes": ("writes", "per second"),
    "transactions": ("transactions", "per second"),
    "queries": ("queries", "per second"),
}
_OLD_WORKLOAD = 4  # 1.0 rewrote the tests
Fields = dict[str, str]


def read(text: str) -> Iterator[Draft]:
    return join_tests(_drafts(single_spaced(text)))


def _drafts(text: str) -> Iterator[Draft]:
    version = None
    for position, fields in _invocations(text):
        version = fields.get("version", version)
        old = version.startswith("0.") if version else "old_latency" in fields
        try:
            results = list(_results(fields, _OLD_WORKLOAD if old else 1))
        except InputError as error:
            raise on_line(at_line(text, position), error) from None
        if results:
            yield Draft(source="sysbench", version=version).add(results)
        elif "threads" in fields:
            yield replace(empty_section("sysbench", f"sysbench {version or ''}"), version=version)


def _invocations(text: str) -> Iterator[tuple[int, Fields]]:
    """Pastes lose their first or last lines, so a field that repeats starts a new one too."""
    fields: Fields = {}
    start = 0
    for match in _FIELDS.finditer(text):
        group = match.lastgroup or ""
        name = group.rstrip("_")
        opens = name == "version" or (name == "threads" and fields.keys() - {"version"})
        if opens or name in fields or "end" in fields:
            yield start, fields
            fields, start = {}, match.start()
        fields[name] = match[group]
    yield start, fields


def _test(fields: Fields) -> str:
    for test, signs in (
        ("oltp", ("transactions",)),
        ("fileio", ("access", "transfer", "read", "written", "reads")),
        ("memory", ("memory", "operation")),
        ("cpu", ("primes", "events_rate")),
    ):
        if any(sign in fields for sign in signs):
            return test
    if doing := fields.get("doing"):
        return "threads" if doing == "thread" else doing.lower()
    # 1.x names neither its mutex nor its threads test. The first has one event per thread.
    return "mutex" if fields.get("events") == fields.get("threads") else "events"


def _setting(fields: Fields) -> dict[str, tuple[Param, str]]:
    """What must be equal for two results to pair, and how a name says it."""
    setting: dict[str, tuple[Param, str]] = {}
    for name in ("access", "operation"):
        if name in fields:
            setting[name] = fields[name], fields[name]
    if "sql_reads" in fields and "sql_writes" in fields:
        kinds = [kind for kind in ("read", "write") if int(fields[f"sql_{kind}s"])]
        mix = "-".join(kinds if len(kinds) == 2 else [*kinds, "only"])
        setting["mix"] = mix, mix
    if size := re.fullmatch(r"([\d.]+) ?(\w?)", fields.get("block", "")):
        block = round(in_bytes(printed_number(size[1]), size[2]))
        setting["block_bytes"] = block, size_text(block)
    if re.search(r"direct|4000|^3$", fields.get("flags", "").strip()):
        setting["direct"] = True, "direct"
    if "primes" in fields:
        setting["primes"] = int(fields["primes"]), f"primes to {fields['primes']}"
    if threads := int(fields.get("threads", 0)):
        setting["threads"] = threads, f"{threads} threads" if threads > 1 else "1 thread"
    return setting


def _results(fields: Fields, workload: int) -> Iterator[Result]:
    test, setting = _test(fields), _setting(fields)
    words = ", ".join(text for _value, text in setting.values())
    for metric, value, unit in _figures(test, fields):
        params = {name: param for name, (param, _text) in setting.items()}
        if metric == "total time":
            params["events"] = fields["events"]
        yield tool_result(
            f"sysbench:{test}",
            f"sysbench {test}: {metric}" + (f" ({words})" if words else ""),
            slug(metric),
            value,
            unit,
            params,
            workload=workload,
            # Repeats can print equal rates; their times keep them from being taken for one.
            details={"total_time": fields["time"]} if "time" in fields else {},
            better=Better.LOWER if unit in ("s", "ms") else Better.HIGHER,
        )


def _figures(test: str, fields: Fields) -> Iterator[tuple[str, float, str]]:
    printed = [name for name in _FIGURES if name in fields]
    for name in printed:
        metric, unit = _FIGURES[name]
        if name == "transfer":
            number = fields[name].rstrip("KMGT")
            value = in_bytes(printed_number(number), fields[name][len(number) :]) / _MIB
        else:
            value = printed_number(fields[name])
        if value:  # a test that only reads prints 0 written
            yield metric, value, unit
    latency = fields.get("latency") or fields.get("old_latency")
    if test == "oltp" and latency and (value := printed_number(latency)):
        yield "95th percentile latency", value, "ms"
    if not printed and "time" in fields and "events" in fields:
        seconds = read_number(fields["time"], ".")
        # With a time limit, the total time is only that limit, however slow the computer.
        fixed_work = test == "mutex" or ("doing" in fields and "time_limit" not in fields)
        if fixed_work or not seconds > 0:
            yield "total time", seconds, "s"
        else:
            yield "events", round(printed_number(fields["events"]) / seconds, 4), "per second"
