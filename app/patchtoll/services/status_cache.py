"""The status for monitoring tools. They ask every minute, so it is kept until a run changes.

What works it out is slow to import, and is loaded only then.
"""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime

import msgspec

from patchtoll import i18n
from patchtoll.detect.identity import machine_id
from patchtoll.errors import PatchTollError, StoreError
from patchtoll.model.order import is_stale
from patchtoll.model.status import MonitoredStatus
from patchtoll.services.watch.switch import slowdown_file
from patchtoll.store.cache import EDITION, stamp_of
from patchtoll.store.files import data_folder, json_files, write_atomically
from patchtoll.store.local_file import load_settings


def stored_status() -> MonitoredStatus:
    path, stamp, now = data_folder() / "cache" / "status.json", _stamp(), datetime.now(UTC)
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        kept_stamp, was_stale, kept = msgspec.json.decode(
            path.read_bytes(), type=tuple[str, bool, MonitoredStatus]
        )
        if (kept_stamp, was_stale) == (stamp, is_stale(kept.last_run, now)):
            return kept
    from patchtoll.services.status import status_now

    status = status_now(now)
    with suppress(StoreError):
        if status.runs:
            write_atomically(
                path, msgspec.json.encode((stamp, is_stale(status.last_run, now), status))
            )
    return status


def prepare_status() -> None:
    """After a run, so that the next question is answered at once."""
    with suppress(PatchTollError):
        stored_status()


def _stamp() -> str:
    """Of all that the status depends on, except the time."""
    parts = [EDITION, i18n.language(), str(load_settings().ratio_form), machine_id()]
    for folder in (data_folder() / "runs", data_folder() / "notes"):
        for entry in json_files(folder):
            with suppress(OSError):  # loading the runs reports it
                parts.append(f"{entry.path} {stamp_of(entry.stat())}")
    with suppress(OSError):
        parts.append(stamp_of(slowdown_file().stat()))
    return hashlib.sha256(ascii(sorted(parts)).encode()).hexdigest()
