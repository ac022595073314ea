"""fio's text, versions 2 and 3, and its JSON, which may follow warnings or come several at once."""

import math
import re
from collections import ChainMap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain

import msgspec

from patchtoll.importers.cleaning import filled_lines
from patchtoll.importers.draft import Draft, errors_on_line, join_tests
from patchtoll.importers.figures import measured, slug, tidy, tool_result
from patchtoll.importers.numbers import (
    NUMBER,
    from_timestamp,
    in_bytes,
    read_date,
    read_number,
    size_text,
)
from patchtoll.importers.reports import empty_section, json_documents
from patchtoll.model.run import Param, Result

DIRECTIONS = ("read", "write", "trim", "mixed")
_SAME_PATTERN = {"readwrite": "rw"}

_JSON_SIGN = '"fio version"'
Options = dict[str, object]

SIGN = rf"{_JSON_SIGN}|\(groupid=\d|\(g=\d+\): rw=|: IOPS=[^,\s]++, BW=|, iops=\d"
ROW = r"(?:read|write|trim|mixed) ?: (?:IOPS|io)="

_DECLARED = re.compile(r": \(g=(\d{1,6})\): rw=(\w{1,20}), bs=(?:\(R\) )?([\w.]{1,20})")
_REPORTED = re.compile(r": \(groupid=(\d{1,6}), jobs=\d{1,9}\): err= ?(-?\d{1,9})")
_DIRECTION = re.compile(r"\b(read|write|trim|mixed) ?: (?:IOPS|io)=")
_IOPS = re.compile(rf"(?:IOPS|iops)= {{0,9}}({NUMBER})([kKM]?)")
_BANDWIDTH = re.compile(rf"(?:BW|bw)= {{0,9}}({NUMBER}) ?([kKMGT]?i?)B/s")
_VERSION = re.compile(r"^[\s>]*+fio[- ](\d\.\d[\w.-]{0,30})\s*+$")
_LEAST_TELLING_IOPS = 10  # they are printed whole
_IOPS_SCALES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6}


@dataclass
class _Job:
    name: str
    group: int = 0
    failed: bool = False
    params: dict[str, Param] = field(default_factory=dict)
    # By direction and metric (IOPS, or bandwidth in KiB/s).
    figures: dict[tuple[str, str], float] = field(default_factory=dict)

    def record(self, direction: str, iops: float, kib_per_s: float) -> None:
        for metric, value in (("IOPS", iops), ("bandwidth", kib_per_s)):
            if measured(value, test=f"{_title(self.name)} {direction} {metric}").ok:
                self.figures[direction, metric] = value


def job_params(pattern: str, block: str, depth: str) -> dict[str, Param]:
    """Spelled alike whichever version and output format gave them."""
    params: dict[str, Param] = {"pattern": tidy(_SAME_PATTERN.get(pattern, pattern))}
    if size := re.match(r"(\d{1,12}(?:\.\d{1,3})?)([kKmMgG]?)", block):
        params["block_bytes"] = round(in_bytes(float(size[1]), size[2]))
    if re.fullmatch(r"\d{1,9}", depth):
        params["queue_depth"] = int(depth)
    return params


def drafts_of(
    jobs: Iterable[_Job], version: str | None, started: datetime | None
) -> Iterator[Draft]:
    """One invocation's jobs. Without group_reporting, each clone of a job has its own figures."""
    totals: dict[object, _Job] = {}
    for job in jobs:
        total = totals.setdefault((job.name, job.group, *job.params.items()), job)
        if total is not job:
            total.failed |= job.failed
            for key, value in job.figures.items():
                total.figures[key] = round(total.figures.get(key, 0) + value, 6)
    for job in totals.values():
        yield Draft(source="fio", version=version, started=started).add(_results(job))


def _title(job_name: str) -> str:
    """A job is often named after its file or device."""
    return tidy(re.split(r"[\\/]", job_name.rstrip("/\\"))[-1]) or "job"


def _results(job: _Job) -> Iterator[Result]:
    title, block = _title(job.name), job.params.get("block_bytes")
    words = [
        job.params.get("pattern"),
        size_text(block) if isinstance(block, int) else None,
        f"depth {job.params['queue_depth']}" if "queue_depth" in job.params else None,
    ]
    setting = ", ".join(str(word) for word in words if word)
    for (direction, metric), value in job.figures.items():
        yield tool_result(
            f"fio:{slug(title)}",
            f"fio {title}: {direction} {metric}" + (f" ({setting})" if setting else ""),
            slug(f"{direction} {metric}"),
            None if job.failed else value,
            "per second" if metric == "IOPS" else "KiB/s",
            job.params,
        )


class _Transfer(msgspec.Struct, frozen=True):
    iops: float = 0
    bw: float = 0  # KiB/s


class _JsonJob(msgspec.Struct):
    jobname: str | int = "job"
    groupid: int = 0
    error: int = 0
    options: Options | None = msgspec.field(name="job options", default=None)
    read: _Transfer = _Transfer()
    write: _Transfer = _Transfer()
    trim: _Transfer = _Transfer()
    mixed: _Transfer = _Transfer()


class _Output(msgspec.Struct):
    version: str | None = msgspec.field(name="fio version", default=None)
    timestamp: float | None = None
    options: Options | None = msgspec.field(name="global options", default=None)
    jobs: tuple[_JsonJob, ...] = ()
    client_stats: tuple[_JsonJob, ...] = ()


def _drafts(output: _Output) -> Iterator[Draft]:
    clients = (job for job in output.client_stats if job.jobname != "All clients")
    jobs = (_job(job, output.options) for job in (*output.jobs, *clients))
    version = tidy(output.version or "").removeprefix("fio-") or None
    return drafts_of(jobs, version, from_timestamp(output.timestamp))


def _job(reported: _JsonJob, shared: Options | None) -> _Job:
    job = _Job(str(reported.jobname), reported.groupid, failed=reported.error != 0)
    if reported.options is not None or shared is not None:  # fio 2.1 lists none
        options = ChainMap(reported.options or {}, shared or {})
        job.params = job_params(
            str(options.get("rw") or options.get("readwrite") or "read").partition(":")[0],
            str(options.get("bs") or options.get("blocksize") or options.get("bsrange") or "4k"),
            str(options.get("iodepth") or 1),
        )
    for direction in DIRECTIONS:
        transfer = getattr(reported, direction)
        job.record(direction, transfer.iops, transfer.bw)
    return job


def read(text: str) -> Iterator[Draft]:
    """`--output-format=normal,json` prints each figure twice, and JSON has more digits."""
    if _JSON_SIGN in text:
        outputs = json_documents(text, "fio version", _Output, "fio")
        return join_tests(draft for output in outputs for draft in _drafts(output))
    reader = _TextReader()
    return chain(join_tests(reader.drafts(text)), reader.unreported())


class _TextReader:
    def __init__(self) -> None:
        self._version: str | None = None
        self._declared: dict[tuple[str, int], dict[str, Param]] = {}
        self._jobs: list[_Job] = []
        self._printed_at = ""
        self._awaited: set[str] = set()
        self._first_blocks: dict[str, float] = {}  # by direction, of lines with no job

    def drafts(self, text: str) -> Iterator[Draft]:
        for number, line in filled_lines(text):
            if "=" in line or "fio" in line or "Run status" in line:
                with errors_on_line(number):
                    yield from self._read_line(" ".join(line[:1000].split()))
        yield from self._finish()

    def unreported(self) -> Iterator[Draft]:
        """Jobs that were started after the last report."""
        yield from (empty_section("fio", f"fio {_title(name)}") for name in self._awaited)

    def _read_line(self, line: str) -> Iterator[Draft]:
        if declared := _DECLARED.search(line):
            yield from self._finish()
            depth = re.search(r"iodepth=(\d+)", line)
            params = job_params(declared[2], declared[3], depth[1] if depth else "")
            self._awaited.add(_job_name(line, declared))
            self._declared[_job_name(line, declared), int(declared[1])] = params
        elif version := _VERSION.match(line):
            yield from self._finish()
            self._version = version[1]
        elif reported := _REPORTED.search(line):
            printed_at = re.sub(r"^.*pid=\d+:?", "", line[reported.end() :])
            if printed_at != self._printed_at:  # clones of one invocation share their time
                yield from self._finish()
            self._printed_at = printed_at
            name, group = _job_name(line, reported), int(reported[1])
            self._awaited.clear()
            params = self._declared.get((name, group), {})
            self._jobs.append(_Job(name, group, failed=int(reported[2]) != 0, params=params))
        elif direction := _DIRECTION.search(line):
            yield from self._read_figures(direction[1], line)
        elif "Run status group" in line:
            yield from self._finish()

    def _read_figures(self, direction: str, line: str) -> Iterator[Draft]:
        iops, bandwidth = _IOPS.search(line), _BANDWIDTH.search(line)
        if not (iops and bandwidth):
            return
        # People often paste only these lines, with no job above them.
        if not self._jobs or (direction, "bandwidth") in self._jobs[-1].figures:
            yield from self._finish()
            self._jobs.append(_Job("job"))
        rate = round(_number(iops[1]) * _IOPS_SCALES[iops[2]], 6)
        job, bytes_per_s = self._jobs[-1], in_bytes(_number(bandwidth[1]), bandwidth[2])
        job.record(direction, rate, bytes_per_s / 1024)
        if (
            not job.params
            and (direction, "IOPS") in job.figures
            and rate >= _LEAST_TELLING_IOPS
            and bytes_per_s
        ):
            # Where no job is declared, a line's block size can still show that it is another's.
            block = 2 ** round(math.log2(bytes_per_s / rate))
            if self._first_blocks.setdefault(direction, block) != block:
                job.params = {"block_bytes": round(block)}

    def _finish(self) -> Iterator[Draft]:
        if self._jobs:
            jobs, self._jobs = self._jobs, []
            yield from drafts_of(jobs, self._version, read_date(self._printed_at))


def _number(text: str) -> float:
    """Old versions group digits with commas, and none follows the locale."""
    return read_number(text.rstrip(","), ".")


def _job_name(line: str, match: re.Match[str]) -> str:
    return line[: match.start()].lstrip("> `")
