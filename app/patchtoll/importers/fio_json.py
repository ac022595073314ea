"""fio's JSON, which may follow warnings and may come several to a file."""

import json
import re
from collections import ChainMap
from collections.abc import Iterator

import msgspec

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.importers.dates import from_timestamp
from patchtoll.importers.draft import Draft, join_tests, nested_too_deeply
from patchtoll.importers.figures import tidy
from patchtoll.importers.fio_jobs import DIRECTIONS, Job, drafts_of, job_params

SIGN = '"fio version"'
_OBJECT = re.compile(r'\{\s*+"')
Options = dict[str, object]


class _Transfer(msgspec.Struct, frozen=True):
    iops: float = 0
    bw: float = 0  # KiB/s


class _Job(msgspec.Struct):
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
    jobs: tuple[_Job, ...] = ()
    client_stats: tuple[_Job, ...] = ()


def read(text: str) -> Iterator[Draft]:
    return join_tests(draft for output in _outputs(text) for draft in _drafts(output))


def _outputs(text: str) -> Iterator[_Output]:
    decoder, position = json.JSONDecoder(), 0
    while start := _OBJECT.search(text, position):
        try:
            document, position = decoder.raw_decode(text, start.start())
            if "fio version" in document:
                yield msgspec.convert(document, _Output, strict=False)
        except RecursionError:
            raise nested_too_deeply() from None
        except (ValueError, msgspec.MsgspecError) as error:
            raise InputError(
                _("This fio JSON is damaged or cut short ({cause}).").format(cause=error)
            ) from None


def _drafts(output: _Output) -> Iterator[Draft]:
    clients = (job for job in output.client_stats if job.jobname != "All clients")
    jobs = (_job(job, output.options) for job in (*output.jobs, *clients))
    version = tidy(output.version or "").removeprefix("fio-") or None
    return drafts_of(jobs, version, from_timestamp(output.timestamp))


def _job(reported: _Job, shared: Options | None) -> Job:
    job = Job(str(reported.jobname), reported.groupid, failed=reported.error != 0)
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
