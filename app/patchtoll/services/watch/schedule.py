"""Whether a run is due, and whether now is a good time. The first must be quick."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from patchtoll import textfile
from patchtoll.analysis.changes import same_state
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.detect.identity import machine_id
from patchtoll.detect.system import detect_system
from patchtoll.errors import InputError
from patchtoll.model.conditions import Conditions, PowerSource
from patchtoll.model.order import in_time_order, start_of
from patchtoll.model.run import Run
from patchtoll.services.scheduler.presence import seconds_since_input
from patchtoll.store.run_file import is_from_another_machine
from patchtoll.store.runs import RunStore, read_run_file

BASELINE_LIFE = timedelta(days=30)
SETTLED_S = 15 * 60  # start-up programs, and the work that follows an update, come first
AWAY_S = 3 * 60
IDLE_CPU_SHARE = 0.10
_IDLE_IOWAIT_SHARE = 0.10
_LISTEN_S = 3
_DATED_NAME = re.compile(r"\d{8}-\d{6}-")


def is_baseline(run: Run) -> bool:
    """A run of this computer that a later watch run can be held against."""
    return (
        run.measured_by_us
        and run.machine.id == machine_id()
        and run.started is not None
        and not (run.cpus or run.conditions.suspended)
        and run.conditions.power_source is not PowerSource.BATTERY
        and {spec.id for spec in CORE_TESTS} <= {result.test for result in run.results}
    )


def newest_baseline() -> Run | None:
    """Reads as few files as it can: our own are named by their dates."""
    try:
        with os.scandir(RunStore().folder) as entries:
            files = [entry for entry in entries if entry.name.endswith(".json")]
        dated = [entry.path for entry in files if _DATED_NAME.match(entry.name)]
        others = [entry for entry in files if not _DATED_NAME.match(entry.name)]
    except OSError:
        return None
    others.sort(key=_modified, reverse=True)
    found = (_first_baseline(sorted(dated, reverse=True)), _first_baseline(e.path for e in others))
    return max(filter(None, found), key=in_time_order, default=None)


def _modified(entry: os.DirEntry[str]) -> float:
    with suppress(OSError):
        return entry.stat().st_mtime
    return 0


def _first_baseline(paths: Iterable[str]) -> Run | None:
    ours = machine_id()
    tomorrow = datetime.now(UTC) + timedelta(days=1)  # a wrong clock must not stop the watch
    for path in (Path(each) for each in paths if not is_from_another_machine(each, ours)):
        with suppress(InputError):
            if ours.encode() in textfile.read_bytes(path):
                run = read_run_file(path)
                if is_baseline(run) and start_of(run) < tomorrow:
                    return run
    return None


def reason_to_run(baseline: Run | None) -> str | None:
    if baseline is None:
        return "no-baseline"
    if not same_state(baseline.system, detect_system(quick=True)):
        return "system-changed"
    if datetime.now(UTC) - start_of(baseline) >= BASELINE_LIFE:
        return "baseline-old"
    return None


def user_is_there() -> bool | None:
    seconds = seconds_since_input()
    return None if seconds is None else seconds < AWAY_S


def reason_to_wait(scheduled: bool) -> str | None:
    """Whoever types the command is at the keyboard, so only a scheduled check minds that."""
    from patchtoll.detect.conditions.monitor import observe_now

    if scheduled and user_is_there():
        return "in-use"
    at_a_glance = obstacle_in(observe_now(0).conditions)
    if at_a_glance not in (None, "busy"):
        return at_a_glance
    return obstacle_in(observe_now(_LISTEN_S).conditions)


def obstacle_in(conditions: Conditions) -> str | None:
    """What the system does not say is no obstacle: a desktop reports no battery."""
    if conditions.power_source is PowerSource.BATTERY:
        return "on-battery"
    if conditions.uptime_s is not None and conditions.uptime_s < SETTLED_S:
        return "just-started"
    if (conditions.other_cpu_share or 0) > IDLE_CPU_SHARE:
        return "busy"
    return "busy" if (conditions.iowait_share or 0) > _IDLE_IOWAIT_SHARE else None
