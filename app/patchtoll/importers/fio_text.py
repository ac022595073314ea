"""fio's normal output, versions 2 and 3."""

import re
from collections.abc import Iterator

from patchtoll.errors import InputError
from patchtoll.importers.cleaning import filled_lines
from patchtoll.importers.dates import read_date
from patchtoll.importers.draft import Draft, join_tests, on_line
from patchtoll.importers.fio_jobs import Job, drafts_of, job_params
from patchtoll.importers.numbers import NUMBER, in_bytes, read_number
from patchtoll.model.run import Param

SIGN = r"\(groupid=\d|\(g=\d+\): rw=|: IOPS=[^,\s]++, BW=|, iops=\d"

_DECLARED = re.compile(r": \(g=(\d{1,6})\): rw=(\w{1,20}), bs=(?:\(R\) )?([\w.]{1,20})")
_REPORTED = re.compile(r": \(groupid=(\d{1,6}), jobs=\d{1,9}\): err= ?(-?\d{1,9})")
_DIRECTION = re.compile(r"\b(read|write|trim|mixed) ?: (?:IOPS|io)=")
_IOPS = re.compile(rf"(?:IOPS|iops)= {{0,9}}({NUMBER})([kKM]?)")
_BANDWIDTH = re.compile(rf"(?:BW|bw)= {{0,9}}({NUMBER}) ?([kKMGT]?i?)B/s")
_VERSION = re.compile(r"^[\s>]*+fio[- ](\d\.\d[\w.-]{0,30})\s*+$")
_IOPS_SCALES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6}


def read(text: str) -> Iterator[Draft]:
    return join_tests(_Reader().drafts(text))


class _Reader:
    def __init__(self) -> None:
        self._version: str | None = None
        self._declared: dict[tuple[str, int], dict[str, Param]] = {}
        self._jobs: list[Job] = []
        self._printed_at = ""

    def drafts(self, text: str) -> Iterator[Draft]:
        for number, line in filled_lines(text):
            try:
                if "=" in line or "fio" in line or "Run status" in line:
                    yield from self._read_line(" ".join(line[:1000].split()))
            except InputError as error:
                raise on_line(number, error) from None
        yield from self._finish()

    def _read_line(self, line: str) -> Iterator[Draft]:
        if declared := _DECLARED.search(line):
            yield from self._finish()
            depth = re.search(r"iodepth=(\d+)", line)
            params = job_params(declared[2], declared[3], depth[1] if depth else "")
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
            params = self._declared.get((name, group), {})
            self._jobs.append(Job(name, group, failed=int(reported[2]) != 0, params=params))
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
            self._jobs.append(Job("job"))
        rate = round(_number(iops[1]) * _IOPS_SCALES[iops[2]], 6)
        self._jobs[-1].record(direction, rate, in_bytes(_number(bandwidth[1]), bandwidth[2]) / 1024)

    def _finish(self) -> Iterator[Draft]:
        if self._jobs:
            jobs, self._jobs = self._jobs, []
            yield from drafts_of(jobs, self._version, read_date(self._printed_at))


def _number(text: str) -> float:
    """Old versions group digits with commas, and none follows the locale."""
    return read_number(text.rstrip(","), ".")


def _job_name(line: str, match: re.Match[str]) -> str:
    return line[: match.start()].lstrip("> `")
