"""Keeps the disk tests from filling or wearing a disk."""

import math
import shutil
from dataclasses import replace
from pathlib import Path

from patchtoll.catalogue.suites import WRITE_LIMIT_BYTES
from patchtoll.errors import MeasureError
from patchtoll.i18n import _, format_number
from patchtoll.measure.jobs import Sample, SampleError, Sampler, Turn
from patchtoll.model.run import Param

_MB = 10**6
_SPARE_BYTES = 250 * _MB  # left free for other programs
_LARGEST_SET_UP_BYTES = 128 * 2**20  # the data file that a first sample lays out


def require_space(folder: Path, held_bytes: int) -> None:
    """Refuses a run whose files would crowd the disk that holds `folder`."""
    free_bytes = _free_bytes(folder)
    if held_bytes and free_bytes < held_bytes + _SPARE_BYTES:
        message = _(
            "These tests need {needed} MB free in {folder}, which has {free} MB. Free some space, "
            "or choose another folder."
        )
        needed, free = (held_bytes + _SPARE_BYTES) // _MB, free_bytes // _MB
        raise MeasureError(
            message.format(needed=format_number(needed), folder=folder, free=format_number(free))
        )


def _free_bytes(folder: Path) -> float:
    """The folder need not exist yet. A system that will not say refuses nothing."""
    for place in (folder.absolute(), *folder.absolute().parents):
        try:
            return shutil.disk_usage(place).free
        except OSError:
            continue
    return math.inf


class WriteBudget:
    """Counts what one run writes, and starts no sample that could take it over the limit."""

    def __init__(self, limit_bytes: int = WRITE_LIMIT_BYTES) -> None:
        self.written_bytes = 0
        self._limit_bytes = limit_bytes
        self._has_room: bool | None = None

    def guard(self, sampler: Sampler, disk_bytes: int) -> Sampler:
        return lambda turn: self._take(sampler, disk_bytes, turn)

    def _take(self, sampler: Sampler, disk_bytes: int, turn: Turn) -> Sample:
        if self._has_room is None:  # asked once, since later our own files take the space
            self._has_room = _free_bytes(turn.bench.scratch) >= disk_bytes + _SPARE_BYTES
        if not self._has_room:
            needed = (disk_bytes + _SPARE_BYTES) // _MB
            raise SampleError("no-space", f"it needs {needed} MB of free disk space")
        allowed = turn.job.spec.write_bytes
        if self.written_bytes + allowed + _LARGEST_SET_UP_BYTES > self._limit_bytes:
            limit = self._limit_bytes // _MB
            raise SampleError("write-limit", f"a run may write at most {limit} MB")

        job = replace(turn.job, arguments=turn.job.arguments | {"write_bytes": allowed})
        self.written_bytes += allowed  # stands if the sample fails without saying what it wrote
        sample = sampler(replace(turn, job=job))
        self.written_bytes += int(sample.metrics["written_bytes"]) - allowed
        return replace(sample, details=sample.details | _details(sample, turn.previous))


def _details(sample: Sample, previous: Sample | None) -> dict[str, Param]:
    """A result keeps its last sample's details, so these carry over from round to round."""
    details = dict(previous.details) if previous else {}
    earlier_bytes = int(details.get("written_bytes") or 0)
    details["written_bytes"] = earlier_bytes + int(sample.metrics["written_bytes"])
    if sample.metrics.get("cached"):
        details["cached"] = True
    if sample.metrics.get("threads"):
        details["queue"] = "threads"
    return details
