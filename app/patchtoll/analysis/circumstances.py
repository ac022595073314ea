"""What a run's recorded conditions mean for using it as evidence."""

from collections.abc import Hashable, Sequence
from datetime import timedelta

from patchtoll.model.run import Run

BUSY_SHARE = 0.15  # of all threads together
STEAL_SHARE = 0.10
SETTLED_S = 300  # after starting
_ONE_SITTING = timedelta(hours=12)


def was_busy(run: Run) -> bool:
    return (run.conditions.other_cpu_share or 0) >= BUSY_SHARE


def was_starved(run: Run) -> bool:
    """A virtual machine whose host gave its processors to others."""
    return (run.conditions.steal_share or 0) >= STEAL_SHARE


def was_disturbed(run: Run) -> bool:
    state = run.conditions
    return bool(state.suspended or state.power_changed or was_busy(run) or was_starved(run))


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
