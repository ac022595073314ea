"""The warnings of a comparison: all that could make it mislead."""

from collections.abc import Callable, Iterator, Sequence

from patchtoll.analysis.circumstances import SETTLED_S, was_busy, was_starved
from patchtoll.analysis.pairing import Pair, different_computers
from patchtoll.analysis.uncertainty import rebuilt_between
from patchtoll.catalogue.tests import baseline_of
from patchtoll.model.comparison import Finding, Side
from patchtoll.model.run import Kind, Mode, Run

_HOT_C = 95
_DRIFT = 0.8  # speed at the end of a run over speed at its start

_OF_A_RUN: dict[str, Callable[[Run], object]] = {
    "busy": was_busy,
    "host-busy": was_starved,
    "suspended": lambda run: run.conditions.suspended,
    "power-changed": lambda run: run.conditions.power_changed,
    "hot": lambda run: run.conditions.throttled or (run.conditions.temperature_c or 0) >= _HOT_C,
    "drift": lambda run: not _DRIFT < (run.conditions.drift or 1) < 1 / _DRIFT,
    "memory-pressure": lambda run: run.conditions.memory_pressure,
    "just-started": lambda run: 0 < (run.conditions.uptime_s or 0) < SETTLED_S,
    "restart-pending": lambda run: run.system.restart_pending,
}


def cautions_about(
    before: Side, after: Side, pairs: Sequence[Pair], jumps: Sequence[tuple[Run, Run]]
) -> tuple[Finding, ...]:
    return (
        *_about_likeness(before, after, pairs),
        *_about_conditions(before, after),
        *_about_setup(before, after, pairs),
        *_about_pooling(before, after, jumps),
    )


def _about_likeness(before: Side, after: Side, pairs: Sequence[Pair]) -> Iterator[Finding]:
    if any(different_computers(run, after.latest) for run in (*before.runs, *after.runs)):
        yield Finding(code="different-computers")
    elif not (before.latest.machine.id and after.latest.machine.id):
        yield Finding(code="computer-unknown")
    obstacles = dict.fromkeys(pair.obstacle for pair in pairs if pair.obstacle)
    yield from (Finding(code=code) for code in obstacles if code.startswith("different-"))
    if failed := [pair.key.test for pair in pairs if (pair.obstacle or "").startswith("failed-")]:
        yield Finding(code="failed-tests", facts={"tests": tuple(dict.fromkeys(failed))})
    gaps = {pair.key.mode for pair in pairs if pair.obstacle and baseline_of(pair.key)}
    if gaps and any(p.key.mode in gaps and not p.obstacle and baseline_of(p.key) for p in pairs):
        yield Finding(code="partial-index")


def _about_conditions(before: Side, after: Side) -> Iterator[Finding]:
    for code, applies in _OF_A_RUN.items():
        sides = [
            name
            for name, side in (("before", before), ("after", after))
            if any(applies(run) for run in side.runs)
        ]
        if sides:
            yield Finding(code=code, facts={"side": sides[0] if len(sides) == 1 else "both"})
    states = [run.conditions for run in (*before.runs, *after.runs)]
    if any(
        len({getattr(state, setting) for state in states} - {None}) > 1
        for setting in ("power_source", "power_plan", "power_saver")
    ):
        yield Finding(code="power-differs")


def _about_setup(before: Side, after: Side, pairs: Sequence[Pair]) -> Iterator[Finding]:
    runs = (*before.runs, *after.runs)
    compared = [pair for pair in pairs if not pair.obstacle]
    for pair in compared:
        first, second = pair.before_results[-1][1].copies, pair.example.copies
        if first != second and first and second and pair.key.mode is Mode.ALL:
            yield Finding(code="threads-differ", facts={"before": first, "after": second})
            break
    if before.latest.cpus != after.latest.cpus:
        yield Finding(code="pinning-differs")
    if rebuilt_between(before, after):
        yield Finding(code="runner-changed")
    if {Kind.QUICK, Kind.NORMAL} <= {run.kind for run in runs}:
        yield Finding(code="quick-against-normal")
    if any(pair.example.details.get("cached") for pair in compared):
        yield Finding(code="cached")
    if {run.id for run in before.runs} & {run.id for run in after.runs}:
        yield Finding(code="same-run")


def _about_pooling(
    before: Side, after: Side, jumps: Sequence[tuple[Run, Run]]
) -> Iterator[Finding]:
    for side in (before, after):
        ids = {run.id for run in side.runs}
        if any({first.id, second.id} <= ids for first, second in jumps):
            yield Finding(code="runs-disagree")
            return
    # The speed moved at a time when the system did not, though the sides' systems differ.
    start, end = before.latest, after.runs[0]
    if start.system != end.system and any(
        start.started <= first.started < end.started
        for first, _second in jumps
        if start.started and first.started and end.started
    ):
        yield Finding(code="changed-between")
