"""Sorting a heap of runs into the computers that made them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from patchtoll.model.run import Run
from patchtoll.model.system import ProtectionState


@dataclass(frozen=True, slots=True)
class Computer:
    id: str  # the runs' machine id, with a suffix where clones share one
    runs: tuple[Run, ...]  # oldest first

    @property
    def latest(self) -> Run:
        return self.runs[-1]

    @property
    def name(self) -> str | None:
        return next((run.machine.name for run in reversed(self.runs) if run.machine.name), None)

    @property
    def open_flaws(self) -> tuple[str, ...]:
        protections = self.latest.system.protections
        return tuple(each.id for each in protections if each.state is ProtectionState.VULNERABLE)


def computers_of(runs: Iterable[Run]) -> list[Computer]:
    """`runs` are oldest first, and each has a machine id."""
    by_id = defaultdict(list)
    for run in runs:
        by_id[run.machine.id or ""].append(run)
    return [each for shared, own in by_id.items() for each in _clones(shared, own)]


def _clones(machine_id: str, runs: list[Run]) -> Iterator[Computer]:
    """Computers made from one disk image share an id. Names tell them apart, or else CPUs."""
    by_mark = defaultdict(list)
    for run, mark in zip(runs, _marks(runs), strict=True):
        by_mark[mark].append(run)
    for mark, own in by_mark.items():
        yield Computer(f"{machine_id}/{mark}" if len(by_mark) > 1 else machine_id, tuple(own))


def _marks(runs: list[Run]) -> list[str]:
    names = [(run.machine.name or "").casefold() for run in runs]
    if len(set(names) - {""}) > 1:
        return [name or _name_on_boot(run, runs) for run, name in zip(runs, names, strict=True)]
    cpus = [run.system.cpu.name or "" for run in runs]
    return cpus if len(set(cpus) - {""}) > 1 else [""] * len(runs)


def _name_on_boot(run: Run, runs: list[Run]) -> str:
    """A nameless run belongs to a clone only if no other reported the same boot."""
    names = {
        other.machine.name.casefold()
        for other in runs
        if other.machine.name and other.machine.boot == run.machine.boot
    }
    return names.pop() if run.machine.boot and len(names) == 1 else ""
