"""The watch's runs: one, and after a rest a second if the first looks slower."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime

from patchtoll.analysis.watch import next_step
from patchtoll.model.comparison import Comparison, Series
from patchtoll.model.watch import CheckCode
from patchtoll.report.explain import explain
from patchtoll.services.compare import default_comparison
from patchtoll.services.library import Library, load_library
from patchtoll.services.measuring import awake
from patchtoll.services.run import RunRequest, perform_run
from patchtoll.services.support import support_file
from patchtoll.services.watch.switch import Slowdown, load_state, slowdown_file, update_state
from patchtoll.store.files import write_atomically

_COOL_DOWN_S = 60  # the first run's heat must not confirm its own slowdown
_log = logging.getLogger(__name__)


@awake()  # through the rest between two runs too
def measure(
    machine_name: str | None, must_wait: Callable[[], object], taken: list[str]
) -> CheckCode:
    """Adds each run's id to `taken` as soon as it is stored."""

    def take_and_judge() -> CheckCode:
        run = perform_run(RunRequest(machine_name=machine_name))
        taken.append(run.id)
        library, state = load_library(), load_state()
        step = next_step(
            run,
            state.suspect,
            library.own_runs,
            library.states,
            library.pinned_id,
            library.accepted_id,
        )
        _log.info("Watch run %s: %s", run.id, step.code)
        slowdown = _kept(step.slowdown, library) if step.slowdown else state.slowdown
        update_state(suspect=step.suspect, slowdown=slowdown)
        return step.code

    code = take_and_judge()
    if code is CheckCode.UNCONFIRMED:
        time.sleep(_COOL_DOWN_S)
        if not (obstacle := must_wait()):
            return take_and_judge()
        _log.info("The watch's second run waits: %s", obstacle)
    return code


def _kept(comparison: Comparison, library: Library) -> Slowdown:
    """Saves the comparison, unless it is the one that the window shows by default."""
    sides = (comparison.before, comparison.after)
    default = default_comparison(library)
    is_default = default is not None and (
        default.main.verdict == comparison.verdict
        and [side.latest.id for side in default.sides] == [side.latest.id for side in sides]
    )
    if not is_default:
        write_atomically(slowdown_file(), support_file(Series.of(comparison), programs=False))
    return Slowdown(
        found=datetime.now(UTC),
        headline=explain(comparison).headline,
        is_default_comparison=is_default,
    )
