"""Whether a run is due, and whether now is a good time. The first must be quick."""

from datetime import UTC, datetime, timedelta

from patchtoll.analysis.changes import same_state
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.detect.identity import machine_id
from patchtoll.detect.system import detect_system
from patchtoll.model.conditions import Conditions, PowerSource
from patchtoll.model.order import start_of
from patchtoll.model.run import Run
from patchtoll.services.library import load_library
from patchtoll.services.scheduler.presence import seconds_since_input

BASELINE_LIFE = timedelta(days=30)
SETTLED_S = 15 * 60  # start-up programs, and the work that follows an update, come first
AWAY_S = 3 * 60
IDLE_CPU_SHARE = 0.10
_IDLE_IOWAIT_SHARE = 0.10
_LISTEN_S = 3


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
    tomorrow = datetime.now(UTC) + timedelta(days=1)  # a wrong clock must not stop the watch
    newest_first = reversed(load_library().own_runs)
    return next(
        (run for run in newest_first if start_of(run) < tomorrow and is_baseline(run)), None
    )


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
