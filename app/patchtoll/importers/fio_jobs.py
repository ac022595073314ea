"""What fio's text and JSON have in common: jobs, and the results that they become."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from patchtoll.importers.draft import Draft
from patchtoll.importers.figures import measured, slug, tidy, tool_result
from patchtoll.importers.numbers import in_bytes, size_text
from patchtoll.model.run import Param, Result

DIRECTIONS = ("read", "write", "trim", "mixed")
_SAME_PATTERN = {"readwrite": "rw"}


@dataclass
class Job:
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
    jobs: Iterable[Job], version: str | None, started: datetime | None
) -> Iterator[Draft]:
    """One invocation's jobs. Without group_reporting, each clone of a job has its own figures."""
    totals: dict[object, Job] = {}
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


def _results(job: Job) -> Iterator[Result]:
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
