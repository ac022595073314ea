"""What the watch remembers between checks."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from patchtoll.store.files import data_folder
from patchtoll.store.local_file import read_local, update_local

Moment = Annotated[datetime, Meta(tz=True)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Slowdown:
    """One that a second run confirmed."""

    found: Moment
    headline: str
    is_default_comparison: bool  # otherwise `slowdown_file` holds it
    announced: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchState:
    program: str | None = None
    copy_to: str | None = None
    machine_name: str | None = None
    last_check: Moment | None = None
    last_code: str | None = None
    failed: Moment | None = None  # when a run last failed or was spoiled
    suspect: str | None = None  # a slower run that no second run has confirmed yet
    slowdown: Slowdown | None = None
    uncopied: tuple[str, ...] = ()
    copied: str | None = None  # the newest baseline that `copy_to` has


def _state_file() -> Path:
    return data_folder() / "watch.json"


def slowdown_file() -> Path:
    return data_folder() / "slowdown.patchtoll"


def watch_files() -> tuple[Path, ...]:
    return _state_file(), *data_folder().glob("watch*.damaged"), slowdown_file()


def load_state() -> WatchState:
    return read_local(_state_file(), WatchState)


def update_state(**changes: object) -> None:
    update_local(_state_file(), WatchState, **changes)
