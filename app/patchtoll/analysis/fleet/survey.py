"""Holds each computer against its own baseline, and sums them up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from patchtoll.analysis.compare import Prepared, conclude, prepare
from patchtoll.analysis.eligibility import disturbance, disturbance_of
from patchtoll.analysis.estimates import estimate
from patchtoll.analysis.fleet.chance import median_estimate, shared_rate
from patchtoll.analysis.fleet.computers import Computer, computers_of
from patchtoll.analysis.fleet.machine import FleetMachine
from patchtoll.analysis.fleet.noise import ENOUGH_COMPUTERS, excess_noise, with_excess
from patchtoll.analysis.fleet.rings import Ring, rings_of
from patchtoll.analysis.fleet.steps import Step, step_between
from patchtoll.analysis.fleet.twins import GroupLevels, below_peers, group_levels
from patchtoll.analysis.fleet.updates import NO_UPDATE, FleetUpdate, update_between
from patchtoll.analysis.learning import Learned
from patchtoll.analysis.noise import FALSE_ALARM_RATE
from patchtoll.analysis.pairing import pair_results
from patchtoll.analysis.states import default_sides
from patchtoll.model.comparison import LOSSES, Estimate, Side, Verdict
from patchtoll.model.order import is_stale, sequence_of
from patchtoll.model.run import Run

Key = TypeVar("Key")
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


@dataclass(frozen=True, slots=True, kw_only=True)
class FleetGroup(Generic[Key]):
    key: Key
    machines: tuple[FleetMachine, ...]
    median: Estimate
    counts: Counter[Verdict]


@dataclass(frozen=True, slots=True, kw_only=True)
class Fleet:
    machines: tuple[FleetMachine, ...]  # the worst first, as are the rings and groups
    rings: tuple[Ring, ...]
    everyone: tuple[FleetMachine, ...]  # also those that a filter left out

    def only(self, wanted: Callable[[FleetMachine], bool]) -> "Fleet":
        """The others still serve as controls, and no machine's verdict changes."""
        chosen = tuple(filter(wanted, self.everyone))
        return replace(self, machines=chosen, rings=rings_of(chosen, self.everyone))

    @property
    def by_update(self) -> tuple[FleetGroup[FleetUpdate], ...]:
        return _groups(self.machines, lambda each: each.update)

    @property
    def by_cpu(self) -> tuple[FleetGroup[str | None], ...]:
        return _groups(self.machines, lambda each: each.computer.latest.system.cpu.name)


class _Worked(NamedTuple):
    """What a worker sends back of a computer with a baseline."""

    sides: list[set[str]]  # their runs' ids
    onset: str | None
    prepared: Prepared
    quiet_step: Step | None  # within the later side


class _Pending(NamedTuple):
    machine: FleetMachine  # still without its comparison
    before: Side
    after: Side
    prepared: Prepared


def survey(runs: Iterable[Run], now: datetime, mapper: Mapper = map) -> Fleet:
    """`runs` are PatchToll's own, oldest first, each with a machine id.

    `mapper` does each computer's own work, which is most of it, and may use other processes.
    """
    computers = computers_of(runs)
    by_update: dict[FleetUpdate, list[_Pending]] = defaultdict(list)
    lone, levels = {}, {}
    for computer, (level, worked) in zip(computers, mapper(_work, computers), strict=True):
        levels[computer.id] = level
        machine = FleetMachine(computer=computer, stale=is_stale(computer.latest.started, now))
        if worked is None:
            lone[computer.id] = replace(machine, disturbed=disturbance(computer.latest))
        else:
            pending = _pending(machine, worked)
            by_update[pending.machine.update].append(pending)
    for computer_id, comparison in below_peers(computers, levels, set(lone)).items():
        lone[computer_id] = replace(lone[computer_id], below_peers=comparison)
    everyone = tuple(sorted([*lone.values(), *_judged(by_update)], key=_urgency))
    return Fleet(machines=everyone, rings=rings_of(everyone, everyone), everyone=everyone)


def _work(computer: Computer) -> tuple[GroupLevels, _Worked | None]:
    return group_levels(computer.latest), _prepare(computer)


def _prepare(computer: Computer) -> _Worked | None:
    """None with no baseline."""
    sides = default_sides(computer.runs)
    if sides is None:
        return None
    ids, onset = [{run.id for run in side.runs} for side in sides], sides[1].onset
    prepared = prepare(*sides, computer.runs, {})
    return _Worked(ids, onset.id if onset else None, prepared, _quiet_step(sides[1].runs[-2:]))


def _quiet_step(runs: Sequence[Run]) -> Step | None:
    """A computer that took last month's update, but not this month's, is a control for it."""
    if len(runs) < 2 or any(map(disturbance, runs)):
        return None
    pairs = pair_results(Side(runs=(runs[0],)), Side(runs=(runs[1],)))
    return step_between(runs[0], runs[1], estimate(pairs, Learned()))


def _pending(machine: FleetMachine, worked: _Worked) -> _Pending:
    runs = machine.computer.runs
    before, after = (Side(runs=tuple(run for run in runs if run.id in ids)) for ids in worked.sides)
    after = replace(after, onset=next((run for run in runs if run.id == worked.onset), None))
    old, new = before.latest.system, (after.onset or after.latest).system
    # A computer that booted its older kernel again is compared as if it had just left it.
    went_back = sequence_of(before.latest) > sequence_of(after.latest)
    update = update_between(old, new, () if went_back else runs)
    undone = update_between(new, old) if update.kind == "rollback" else None
    machine = replace(
        machine,
        update=update,
        undone=update if went_back else undone,
        disturbed=disturbance_of(after, before),
        disturbed_baseline=bool(disturbance_of(before, after)),
        quiet_step=worked.quiet_step,
    )
    return _Pending(machine, before, after, worked.prepared)


def _judged(groups: Mapping[FleetUpdate, Sequence[_Pending]]) -> Iterator[FleetMachine]:
    """Groups too small to show their own noise are pooled for that. The disturbed have no say."""
    size = sum(map(len, groups.values()))
    calm = {
        update: [each.prepared.estimates for each in own if not each.machine.disturbed]
        for update, own in groups.items()
    }
    few = (each for own in calm.values() if len(own) < ENOUGH_COMPUTERS for each in own)
    pooled = excess_noise(few)
    for update, own in groups.items():
        excess = pooled if len(calm[update]) < ENOUGH_COMPUTERS else excess_noise(calm[update])
        widened = [with_excess(each.prepared.estimates, excess) for each in own]
        pairs = list(zip(own, widened, strict=True))
        rate = shared_rate([of.p_value for each, of in pairs if not each.machine.disturbed], size)
        for (machine, before, after, prepared), estimates in pairs:
            comparison = conclude(before, after, prepared._replace(estimates=estimates), rate)
            judged = replace(machine, comparison=comparison)
            if judged.verdict is Verdict.NOT_COMPARABLE or judged.disturbed_baseline:
                yield judged
                continue
            step = step_between(before.latest, after.onset or after.runs[0], estimates)
            if update == NO_UPDATE:
                yield replace(judged, quiet_step=judged.quiet_step or step)
            else:
                yield replace(judged, update_step=step)


def _urgency(machine: FleetMachine) -> tuple[bool, bool, bool, float, str]:
    ratio, fine = machine.ratio, machine.verdict not in LOSSES
    return fine, not machine.below_peers, ratio is None, ratio or 1, machine.computer.id


def _groups(
    machines: Sequence[FleetMachine], key_of: Callable[[FleetMachine], Key]
) -> tuple[FleetGroup[Key], ...]:
    members = defaultdict(list)
    for machine in machines:
        members[key_of(machine)].append(machine)
    groups = [
        FleetGroup(
            key=key,
            machines=tuple(own),
            median=median_estimate(
                [ratio for each in own if (ratio := each.ratio)],
                # Half for the groups by update and half for those by CPU, shared by size.
                FALSE_ALARM_RATE / 2 * len(own) / len(machines),
            ),
            counts=Counter(each.verdict for each in own),
        )
        for key, own in members.items()
    ]
    return tuple(sorted(groups, key=_group_urgency))


def _group_urgency(group: FleetGroup[Key]) -> tuple[bool, int, bool, int]:
    hurt = group.median.verdict is Verdict.SLOWER
    return not hurt, -group.counts[Verdict.SLOWER], group.median.ratio is None, -len(group.machines)
