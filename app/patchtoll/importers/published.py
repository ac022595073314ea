"""The layout of a bundled study, and the runs that it stands for."""

import msgspec

from patchtoll.catalogue.tests import indexes_of
from patchtoll.importers.figures import named_result
from patchtoll.importers.unixbench.sections import Generation, unixbench_result
from patchtoll.model.run import Better, Kind, Result, Run
from patchtoll.model.system import Cpu, Machine, Os, System


class _Row(msgspec.Struct, kw_only=True):
    values: tuple[float, ...]  # one per state
    test: str | None = None  # one of UnixBench's; any other figure has a name
    copies: int = 1
    name: str = ""
    better: Better = Better.HIGHER


class _State(msgspec.Struct, kw_only=True):
    id: str
    label: str
    os: Os = Os()


class _Machine(msgspec.Struct, kw_only=True):
    id: str
    name: str = ""
    model: str | None = None
    cpu: Cpu
    figures: tuple[_Row, ...]


class _Study(msgspec.Struct, kw_only=True):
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
