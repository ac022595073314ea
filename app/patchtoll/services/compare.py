"""Comparing, with this computer's history and notes at hand."""

from collections.abc import Sequence

from patchtoll.analysis.states import default_sides, group_by_state, oldest_first
from patchtoll.model.comparison import Series, Side
from patchtoll.model.conditions import BusyProgram
from patchtoll.model.run import Run
from patchtoll.services.library import Library

_MOST_PROGRAMS = 3


def side_of(runs: Sequence[Run], library: Library, name: str | None = None) -> Side:
    """Without a name, it takes that of the state which the user gave all its runs."""
    states = {library.notes_of(run).state for run in runs}
    if name is None and len(states) == 1:
        name = states.pop()
    return Side(runs=tuple(oldest_first(runs)), name=name, programs=_programs(runs, library))


def _programs(runs: Sequence[Run], library: Library) -> tuple[BusyProgram, ...]:
    programs = (program for run in runs for program in library.notes_of(run).programs)
    busiest: dict[str, BusyProgram] = {}
    for program in sorted(programs, key=lambda program: -program.cpu_share):
        busiest.setdefault(program.name, program)
    return tuple(busiest.values())[:_MOST_PROGRAMS]


def compare_sides(sides: Sequence[Side], library: Library) -> Series:
    """Each side against the first and the previous."""
    from patchtoll.analysis.compare import compare  # loads numpy

    history, states = library.own_runs, library.states
    wanted = {(first, later) for later in range(1, len(sides)) for first in (0, later - 1)}
    return Series(
        sides=tuple(sides),
        pairs={(a, b): compare(sides[a], sides[b], history, states) for a, b in sorted(wanted)},
    )


def default_comparison(library: Library) -> Series | None:
    runs = library.own_runs
    pinned = next((run.id for run in reversed(runs) if library.notes_of(run).pinned), None)
    sides = default_sides(runs, library.states, pinned)
    if sides is None:
        return None
    return compare_sides([_with_programs(side, library) for side in sides], library)


def own_states(library: Library) -> list[Side]:
    return [
        _with_programs(side, library) for side in group_by_state(library.own_runs, library.states)
    ]


def _with_programs(side: Side, library: Library) -> Side:
    return Side(runs=side.runs, name=side.name, programs=_programs(side.runs, library))
