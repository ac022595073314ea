"""What the computer's present state says: before a run, and with no earlier run."""

from patchtoll.detect.conditions.monitor import observe_now
from patchtoll.detect.system import detect_system
from patchtoll.model.figures import figure_of
from patchtoll.model.run import Mode, ResultKey
from patchtoll.model.system import System
from patchtoll.report.checkup_text import Advice, Checkup, checkup_of, preflight_advice
from patchtoll.services.library import Library
from patchtoll.store.files import data_folder

_CALLS_PER_LOOP = 5


def preflight(library: Library) -> tuple[Advice, ...]:
    """What would spoil a run started now. Blocks for half a second."""
    runs = library.own_runs
    return preflight_advice(observe_now(0.5), runs[-1].conditions if runs else None)


def checkup(library: Library, system: System | None = None) -> Checkup:
    """Blocks for a second."""
    now = observe_now(1.0, data_folder())
    return checkup_of(now, system or detect_system(), _call_ns(library), len(library.own_runs))


def _call_ns(library: Library) -> float | None:
    for run in reversed(library.own_runs):
        for result in run.results:
            if result.key == ResultKey("syscall", Mode.SINGLE) and (rate := figure_of(result)):
                return 1e9 / (rate * _CALLS_PER_LOOP)
    return None
