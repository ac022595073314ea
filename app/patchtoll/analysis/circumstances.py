"""When a computer counts as busy, hot or just started, and which runs share a session."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from patchtoll.catalogue.tests import is_index_test
from patchtoll.model.conditions import Conditions
from patchtoll.model.run import Kind, Mode, Run

# Among many threads, one busy core is a small share, yet it takes the others' turbo and power.
_BUSY_SHARE, _BUSY_CORES = 0.15, 0.75
_DISK_WAIT_SHARE = 0.25
_STEAL_SHARE = 0.10
_SETTLED_S = 300  # after starting
# A processor works hard in a test, so it may get hotter there than before one.
_HOT_IDLE_C, _HOT_LOADED_C = 90, 95
_LONG_STALL_MS, _STALLED_TESTS = 100, 2  # a freeze that anyone notices, and not just once
_ONE_SESSION = timedelta(hours=12)


def is_busy(state: Conditions, margin: float = 1) -> bool:
    """A `margin` under 1 lowers the limits."""
    share, cores = state.other_cpu_share or 0, state.other_cores or 0
    return share >= margin * _BUSY_SHARE or cores >= margin * _BUSY_CORES


def disk_is_busy(state: Conditions) -> bool:
    return (state.disk_wait_share or 0) >= _DISK_WAIT_SHARE


def host_is_busy(state: Conditions) -> bool:
    """A virtual machine whose host gives its processors to others."""
    return (state.steal_share or 0) >= _STEAL_SHARE


def is_hot(state: Conditions, under_load: bool) -> bool:
    limit = _HOT_LOADED_C if under_load else _HOT_IDLE_C
    return bool(state.throttled) or (state.temperature_c or 0) >= limit


def without_own_heat(of_run: Conditions) -> Conditions:
    """A run's conditions, less a temperature that only its own tests explain."""
    warmed = is_hot(of_run, under_load=False) and not is_hot(of_run, under_load=True)
    return replace(of_run, temperature_c=None) if warmed else of_run


def just_started(state: Conditions, settled_s: float = _SETTLED_S) -> bool:
    return any(age is not None and age < settled_s for age in (state.uptime_s, state.signed_in_s))


def kept_stalling(run: Run) -> bool:
    stalls_ms = (result.steady.longest_stall_ms for result in run.results if result.steady)
    return sum(ms >= _LONG_STALL_MS for ms in stalls_ms) >= _STALLED_TESTS


def unsettled_tests(run: Run) -> list[str]:
    """Those that more time would help. Only a full run's core tests wait long, with one copy."""
    return [
        result.test
        for result in (run.results if run.kind is Kind.NORMAL else ())
        if result.mode is Mode.SINGLE and is_index_test(result.key)
        if result.steady and not result.steady.settled
    ]


def same_session(first: Run, second: Run) -> bool:
    """On one boot and one day. What is unknown counts as the same, which is the cautious answer."""
    if first.machine.boot and second.machine.boot and first.machine.boot != second.machine.boot:
        return False
    if first.started and second.started:
        return abs(second.started - first.started) < _ONE_SESSION
    return True


def on_one_boot(runs: Sequence[Run]) -> bool:
    """Known to be, and on one day."""
    return all(run.machine.boot and same_session(runs[0], run) for run in runs)


def sessions(runs: Sequence[Run]) -> list[list[int]]:
    """The places of the runs that share each boot and day."""
    found: list[list[int]] = []
    for place, run in enumerate(runs):
        session = next((known for known in found if same_session(runs[known[0]], run)), None)
        if session is None:
            found.append([place])
        else:
            session.append(place)
    return found
