"""This computer's history, and comparing any runs picked from it."""

from collections.abc import Sequence
from dataclasses import replace

from patchtoll.analysis.changes import same_state, system_changes
from patchtoll.analysis.eligibility import one_series
from patchtoll.analysis.states import group_by_state
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.comparison import Side
from patchtoll.model.order import oldest_first
from patchtoll.model.run import Run
from patchtoll.model.system import System
from patchtoll.report.history import SCORE, Timeline
from patchtoll.report.wording.system import describe_change
from patchtoll.services.compare import side_of
from patchtoll.services.library import Library, with_figures

MOST_SIDES = 8


def timeline_of(library: Library) -> "Timeline":

    timeline = Timeline(with_figures(library.own_runs), library.pinned_id, library.states)
    for measure in timeline.measures()[:1]:
        for key in measure.keys:
            if key.test == SCORE:
                timeline.readings(key)  # here, off the window's thread
    return timeline


def changes_since_last_run(library: Library, system: System | None) -> tuple[str, ...]:
    runs = library.own_runs
    if not runs or system is None or same_state(runs[-1].system, system):
        return ()
    return tuple(map(describe_change, system_changes(runs[-1].system, system)))


def sides_of(runs: Sequence[Run], library: Library, pooled: bool = False) -> list[Side]:
    """Each run is a side, or with `pooled` each state. Oldest first, where all have dates."""
    if all(run.started for run in runs):
        runs = oldest_first(runs)
    if not pooled and len(runs) <= MOST_SIDES:
        named = [side_of([run], library) for run in runs]
        # A state's name would hide which of its runs is which.
        distinct = len({side.name for side in named}) == len(named)
        return named if distinct else [replace(side, name=None) for side in named]
    if not one_series(runs):
        raise InputError(_("Only runs from one computer can be pooled. Pick fewer runs."))
    states = group_by_state(runs, library.states)
    if len(states) < 2:
        raise InputError(
            _("These runs are all of one system state. Pick two runs, or name their states.")
        )
    if len(states) > MOST_SIDES:
        raise InputError(_("Pick runs from at most {count} states.").format(count=MOST_SIDES))
    return [side_of(state.runs, library, state.name) for state in states]
