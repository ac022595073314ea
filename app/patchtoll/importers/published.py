"""The layout of a bundled study, and the runs that it stands for."""

from dataclasses import dataclass, field

import msgspec

from patchtoll.catalogue.tests import indexes_of
from patchtoll.importers.figures import named_result
from patchtoll.importers.unixbench.sections import Generation, unixbench_result
from patchtoll.model.run import Better, Kind, Result, Run
from patchtoll.model.system import Cpu, Machine, Os, System


@dataclass(frozen=True, kw_only=True)
class _Row:
    values: tuple[float, ...]  # one per state
    test: str | None = None  # one of UnixBench's; any other figure has a name
    copies: int = 1
    name: str = ""
    better: Better = Better.HIGHER


@dataclass(frozen=True, kw_only=True)
class _State:
    id: str
    label: str
    os: Os = field(default_factory=Os)


@dataclass(frozen=True, kw_only=True)
class _Machine:
    id: str
    name: str = ""
    model: str | None = None
    cpu: Cpu
    figures: tuple[_Row, ...]


@dataclass(frozen=True, kw_only=True)
class _Study:
    source: str
    credit: str
    stated_error: float | None = None
    states: tuple[_State, ...]
    machines: tuple[_Machine, ...]


def read_study(prefix: str, content: bytes) -> dict[str, list[Run]]:
    """Each machine's runs in the order of the states, by its name. Ids start with `prefix`."""
    study = msgspec.toml.decode(content, type=_Study)
    several = len(study.machines) > 1
    return {
        machine.name: _runs(f"{prefix}-{machine.id}" if several else prefix, study, machine)
        for machine in study.machines
    }


def _runs(prefix: str, study: _Study, machine: _Machine) -> list[Run]:
    runs = []
    for position, state in enumerate(study.states):
        results = tuple(_result(row, row.values[position]) for row in machine.figures)
        runs.append(
            Run(
                id=f"{prefix}-{state.id}",
                label=state.label,
                source=study.source,
                kind=Kind.IMPORT,
                credit=study.credit,
                stated_error=study.stated_error,
                machine=Machine(id=prefix),
                system=System(cpu=machine.cpu, os=state.os, model=machine.model),
                results=results,
                indexes=indexes_of(results),
            )
        )
    return runs


def _result(row: _Row, value: float) -> Result:
    if row.test:
        return unixbench_result(row.test, value, row.copies, Generation.CURRENT)
    return named_result(row.name, value, row.better)
