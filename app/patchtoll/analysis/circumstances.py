"""What a run's recorded conditions mean for using it as evidence."""

from collections.abc import Hashable, Sequence
from datetime import timedelta

from patchtoll.model.conditions import Conditions
from patchtoll.model.run import Run

_BUSY_SHARE = 0.15  # of all threads together
_STEAL_SHARE = 0.10
_SETTLED_S = 300  # after starting
# A processor works hard in a test, so it may get hotter there than before one.
_HOT_IDLE_C, _HOT_LOADED_C = 90, 95
_ONE_SITTING = timedelta(hours=12)


def is_busy(state: Conditions) -> bool:
    return (state.other_cpu_share or 0) >= _BUSY_SHARE


def host_is_busy(state: Conditions) -> bool:
    """A virtual machine whose host gives its processors to others."""
    return (state.steal_share or 0) >= _STEAL_SHARE


def is_hot(state: Conditions, under_load: bool) -> bool:
    limit = _HOT_LOADED_C if under_load else _HOT_IDLE_C
    return bool(state.throttled) or (state.temperature_c or 0) >= limit


def just_started(state: Conditions) -> bool:
    return state.uptime_s is not None and state.uptime_s < _SETTLED_S


def was_disturbed(run: Run) -> bool:
    state = run.conditions
    return bool(state.suspended or state.power_changed or is_busy(state) or host_is_busy(state))


def setting_of(run: Run) -> Hashable:
    """What is not the system's state, yet moves the figures."""
    state = run.conditions
    return state.power_source, state.power_plan, state.power_saver, run.cpus, run.system.cpu.threads


def same_sitting(first: Run, second: Run) -> bool:
    """On one boot and one day. What is unknown counts as the same, which is the cautious answer."""
    if first.machine.boot and second.machine.boot and first.machine.boot != second.machine.boot:
        return False
    if first.started and second.started:
        return abs(second.started - first.started) < _ONE_SITTING
    return True


def sittings(runs: Sequence[Run]) -> list[list[int]]:
    """The places of the runs that share each boot and day."""
    found: list[list[int]] = []
    for place, run in enumerate(runs):
        sitting = next((known for known in found if same_sitting(runs[known[0]], run)), None)
        if sitting is None:
            found.append([place])
        else:
            sitting.append(place)
    return found


def rebuilt_runners(first: Run, second: Run) -> set[str]:
    return {
        name for name, build in first.runners.items() if second.runners.get(name, build) != build
    }
