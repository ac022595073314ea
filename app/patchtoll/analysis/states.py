"""Groups one computer's runs by system state, and chooses what to compare by default."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from patchtoll.analysis.changes import same_state
from patchtoll.analysis.eligibility import (
    baselines_for,
    best_baselines,
    is_held_back,
    like_the_latest,
    poolable,
    without_needless_quick,
)
from patchtoll.analysis.learning import since_last_jump
from patchtoll.analysis.standing import is_sure, lasting_drops, narrowed
from patchtoll.model.comparison import Side
from patchtoll.model.order import oldest_first, sequence_of
from patchtoll.model.run import Run

_NO_STATES: Mapping[str, str] = MappingProxyType({})
_MOST_DROPS = 4  # each costs a comparison


def group_by_state(runs: Sequence[Run], states: Mapping[str, str] = _NO_STATES) -> list[Side]:
    """Oldest first, by each state's latest run. A state that the user named holds just its runs."""
    groups: list[tuple[str | None, list[Run]]] = []
    named: dict[str, list[Run]] = {}
    current: list[Run] = []
    for run in oldest_first(runs):
        if name := states.get(run.id):
            if name not in named:
                groups.append((name, named.setdefault(name, [])))
            named[name].append(run)
            current = []
        elif current and _same_system(current[0], run) and _same_system(current[-1], run):
            current.append(run)
        else:
            current = [run]
            groups.append((None, current))
    groups.sort(key=lambda group: sequence_of(group[1][-1]))
    return [Side(runs=tuple(members), name=name) for name, members in groups]


def default_sides(
    runs: Sequence[Run],
    states: Mapping[str, str] = _NO_STATES,
    pinned: str | None = None,
    accepted: str | None = None,
) -> tuple[Side, Side] | None:
    """As `sides_in_time`, but for a visit to an older kernel or a slowdown that still stands.

    Runs from before the accepted one take no part. A pin overrules all three.
    """
    runs = oldest_first(run for run in runs if run.measured_by_us)
    if any(run.id == pinned for run in runs[:-1]):
        return sides_in_time(runs, states, pinned)
    runs = since_accepted(runs, accepted)
    groups = group_by_state(runs, states)
    if not (sides := _sides_among(groups, states, None)):
        return None
    earlier, later = (side.latest.system for side in sides)
    if earlier.os.kernel in (later.skipped_kernels or ()):
        return sides[1], sides[0]
    return _standing_slowdown(runs, groups, sides, states) or sides


def since_accepted(runs: Sequence[Run], accepted: str | None) -> Sequence[Run]:
    return runs[next((at for at, run in enumerate(runs) if run.id == accepted), 0) :]


def _standing_slowdown(
    runs: Sequence[Run], groups: Sequence[Side], usual: tuple[Side, Side], states: Mapping[str, str]
) -> tuple[Side, Side] | None:
    """The last good level against the present, where the usual baseline is already slow."""
    alike = like_the_latest(runs)
    drops = lasting_drops(alike) if len(alike) > 1 and len(runs) > 2 else []
    place = {run.id: at for at, run in enumerate(alike)}

    def side_among(first: int, last: int) -> Side:
        """Of the runs between those places that have the last one's state."""
        state = next(of for of in reversed(groups) if any(r is alike[last] for r in of.runs))
        own = [run for run in state.runs if first <= place.get(run.id, -1) <= last]
        return _representative(own, state.name)

    for drop in drops[:_MOST_DROPS]:
        between = alike[place[drop.last_good.id] + 1 : place[drop.first_slow.id]]
        good, slow = narrowed(drop, between)
        if sequence_of(good) >= sequence_of(usual[0].latest):
            break
        before, after = side_among(0, place[good.id]), side_among(place[slow.id], len(alike) - 1)
        if not is_sure(before, after, runs, states):
            continue
        if usual[1].latest is not after.latest:  # a newer run, disturbed or on battery
            return before, usual[1]
        fell_again = place[drops[-1].last_good.id] >= place[slow.id]
        # A run that was only hot, say, must not clear the update that came after it.
        onset = next(r for r in alike[place[slow.id] :] if not is_held_back(r, good, alike[-1]))
        return before, replace(after, onset=None if fell_again else onset)
    return None


def sides_in_time(
    runs: Sequence[Run], states: Mapping[str, str] = _NO_STATES, pinned: str | None = None
) -> tuple[Side, Side] | None:
    """The present state against the pinned run, the state before it, or else the run before."""
    groups = group_by_state([run for run in runs if run.measured_by_us], states)
    return _sides_among(groups, states, pinned)


def _sides_among(
    groups: Sequence[Side], states: Mapping[str, str], pinned: str | None
) -> tuple[Side, Side] | None:
    if not groups:
        return None
    present = groups[-1]
    baseline = next((run for side in groups for run in side.runs if run.id == pinned), None)
    if baseline and baseline is not present.latest:
        ids = [run.id for run in present.runs]
        since = present.runs[ids.index(baseline.id) + 1 :] if baseline.id in ids else present.runs
        before = Side(runs=(baseline,), name=states.get(baseline.id))
        name = None if baseline.id in ids else present.name
        return before, _representative(since, name)
    after = _representative(present.runs, present.name)
    for earlier in reversed(groups[:-1]):
        if usable := baselines_for(after.runs, earlier.runs):
            return _representative(usable, earlier.name), after
    earlier_runs = [run for side in groups for run in side.runs][:-1]
    usable = baselines_for([present.latest], earlier_runs) or best_baselines(earlier_runs)
    return (Side(runs=(usable[-1],)), Side(runs=(present.latest,))) if usable else None


def _same_system(first: Run, second: Run) -> bool:
    return same_state(first.system, second.system)


def _representative(runs: Sequence[Run], name: str | None) -> Side:
    return Side(runs=tuple(without_needless_quick(since_last_jump(poolable(runs)))), name=name)
