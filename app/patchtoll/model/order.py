"""Runs in order of time. Those without a date come first."""

from collections.abc import Iterable
from datetime import UTC, datetime

from patchtoll.model.run import Run

_UNDATED = datetime.min.replace(tzinfo=UTC)


def start_of(run: Run) -> datetime:
    return run.started or _UNDATED


def oldest_first(runs: Iterable[Run]) -> list[Run]:
    """Ties keep their order, which for an import is its report's."""
    return sorted(runs, key=start_of)


def in_time_order(run: Run) -> tuple[datetime, str]:
    """A key for runs that come in no order of their own, such as a folder's."""
    return start_of(run), run.id
