"""Which runs and results may be compared, pooled, or serve as a baseline. Nothing else decides."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import combinations, islice

from patchtoll.analysis.changes import cost_differs, same_state
from patchtoll.analysis.circumstances import host_is_busy, is_busy, is_hot
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.catalogue.facts import POWER_FACTS
from patchtoll.i18n import N_
from patchtoll.model.comparison import Side
from patchtoll.model.conditions import PowerSource
from patchtoll.model.diagnosis import WarningCode
from patchtoll.model.run import Kind, Result, Run
from patchtoll.model.system import OsFamily, Privilege, System
from patchtoll.model.unshown import unshown_settings

_CORE = frozenset(spec.id for spec in CORE_TESTS)
_SPARED = (Privilege.ADMINISTRATOR, Privilege.SYSTEM)
_MOST_POOLED = 10  # older runs say more of ageing than of the update
# Their runs are columns or systems that the author told apart, so never repeats of one state.
_SOURCES_OF_STATES = ("table", "phoronix")


# Comparing


def different_computers(first: Run, second: Run) -> bool:
    """Without ids, as in imports, only the processor can tell."""
    if first.machine.id and second.machine.id:
        return first.machine.id != second.machine.id
    a, b = first.system.cpu, second.system.cpu
    facts = (a.name, b.name), (a.architecture, b.architecture)
    fewer, more = sorted((a.threads or 0, b.threads or 0))
    unnamed_and_unlike = not (a.name and b.name) and 0 < fewer < more / 2  # SMT only halves them
    return first.source == second.source and (
        unnamed_and_unlike or any(all(pair) and pair[0] != pair[1] for pair in facts)
    )


def obstacle_between(run: Run, result: Result, other_run: Run, other: Result) -> WarningCode | None:
    """Why two results of one test get no verdict."""
    families = run.system.os.family, other_run.system.os.family
    if result.unit != other.unit or result.better != other.better:
        return WarningCode.DIFFERENT_UNIT
    if set(run.source.split("+")).isdisjoint(other_run.source.split("+")):
        return WarningCode.DIFFERENT_TOOL
    if all(families) and families[0] != families[1]:
        return WarningCode.DIFFERENT_OS
    if run.system.emulation != other_run.system.emulation:
        return WarningCode.DIFFERENT_EMULATION
    if _only_one_is_spared(run.system, other_run.system):
        return WarningCode.DIFFERENT_PRIVILEGE
    if _workload(result) != _workload(other) and "workload" not in unshown_settings(result, other):
        return WarningCode.DIFFERENT_WORKLOAD
    return WarningCode.DIFFERENT_CACHING if is_cached(result) != is_cached(other) else None


def platform_of(run: Run) -> Hashable:
    """Results of one test that share this and `task_of` have no obstacle between them."""
    system = run.system
    return run.source, system.os.family, system.emulation, spared_kva_shadow(system)


def task_of(result: Result) -> Hashable:
    return _workload(result), result.unit, result.better, is_cached(result)


def _workload(result: Result) -> Hashable:
    return result.workload, result.details.get("setup")


def spared_kva_shadow(system: System) -> bool:
    """Windows' Meltdown protection leaves out the processes of administrators and of SYSTEM."""
    return (
        system.privilege in _SPARED
        and system.os.family is OsFamily.WINDOWS
        and any("KVA shadow" in each.methods for each in system.protections)
    )


def _only_one_is_spared(first: System, second: System) -> bool:
    has_user = Privilege.USER in (first.privilege, second.privilege)
    return has_user and (spared_kva_shadow(first) or spared_kva_shadow(second))


def started_alike(first: System, second: System) -> bool:
    """With the same rights, as far as is known, and through the same emulator or none."""
    privileges = {first.privilege, second.privilege} - {None}
    return len(privileges) < 2 and first.emulation == second.emulation


def is_cached(result: Result) -> bool:
    """A disk test that could not get past the cache."""
    return bool(result.details.get("cached"))


def rebuilt_runners(first: Run, second: Run) -> list[str]:
    old, new = first.runners, second.runners
    return [] if old == new else [name for name in old if new.get(name, old[name]) != old[name]]


# Pooling


def one_computer(runs: Sequence[Run]) -> bool:
    """As far as can be told. The least that a side needs, even one that the user puts together."""
    distinct = {(run.machine.id, run.source, run.system.cpu): run for run in runs}
    return not any(different_computers(*pair) for pair in combinations(distinct.values(), 2))


def one_series(runs: Sequence[Run]) -> bool:
    """One tool's runs of one computer, which can be sorted into system states."""
    return len({(run.machine.id, run.source) for run in runs}) < 2 and one_computer(runs)


def are_repeats(runs: Sequence[Run]) -> bool:
    """Runs that may be pooled unasked. Mixing states would blur the very change in question."""
    first, *others = runs
    processors = {replace(run.system.cpu, microcode=None) for run in runs}
    return not others or (
        one_series(runs)
        and first.source not in _SOURCES_OF_STATES
        and len(processors) == 1
        and all(same_state(run.system, first.system) for run in others)
        and all(started_alike(a.system, b.system) for a, b in combinations(runs, 2))
    )


def setting_of(run: Run) -> Hashable:
    """What is not the system's state, yet moves the figures."""
    power = tuple(fact.read(run) for fact in POWER_FACTS)
    return power, run.cpus, run.system.cpu.threads, run.conditions.scratch.device


def measured_alike(first: Run, second: Run) -> bool:
    """Two runs of one state and setting, with nothing else on record that moves the figures."""
    return (
        started_alike(first.system, second.system)
        and not rebuilt_runners(first, second)
        and not cost_differs(first.system, second.system)
    )


def poolable(runs: Sequence[Run]) -> list[Run]:
    """Of one state's runs, oldest first: the latest that can stand for it together."""
    *earlier, latest = best_baselines(runs) or runs
    setting = setting_of(latest)
    alike = (r for r in reversed(earlier) if setting_of(r) == setting and measured_alike(r, latest))
    return [latest, *islice(alike, _MOST_POOLED - 1)][::-1]


def without_needless_quick(runs: Sequence[Run]) -> list[Run]:
    """A quick run adds more noise than evidence to full ones, unless it is the latest."""
    if runs[-1].kind is not Kind.NORMAL:
        return list(runs)
    covered = runs[-1].measured
    return [run for run in runs if run.kind is Kind.NORMAL or run.measured - covered]


# Baselines: the runs that later ones are held against


def is_own(run: Run, machine_id: str | None) -> bool:
    """Only these may become that computer's baseline, trend or noise."""
    return run.measured_by_us and run.machine.id == machine_id


def why_never_a_baseline(run: Run) -> str | None:
    """Of whichever computer, as in a fleet. The reason is marked for translation."""
    if not run.measured_by_us:
        return N_("It is an import or a lab run, which is never a computer's baseline.")
    if not run.machine.id:
        return N_("It does not say which computer it is from.")
    return None if run.measured or run.results else N_("The run {id} holds no results.")


def disturbance(run: Run) -> WarningCode | None:
    """What makes a run a poor baseline: it understates the computer, and so hides a slowdown."""
    state = run.conditions
    if state.suspended:
        return WarningCode.SUSPENDED
    if state.power_changed:
        return WarningCode.POWER_CHANGED
    if is_busy(state):
        return WarningCode.BUSY
    return WarningCode.HOST_BUSY if host_is_busy(state) else None


def disturbance_of(side: Side, other: Side) -> WarningCode | None:
    """For a fleet, which pools many computers and cannot weigh each one's warnings."""
    if on_battery(side.latest) and not on_battery(other.latest):
        return WarningCode.POWER_DIFFERS
    return next(filter(None, map(disturbance, side.runs)), None)


def is_held_back(run: Run, *others: Run) -> bool:
    """By something that none of the others met. It is no disturbance: some computers always are."""

    def handicaps(of: Run) -> tuple[bool | None, ...]:
        state = of.conditions
        hot = is_hot(state, under_load=True)
        return hot, state.power_saver, state.memory_pressure, on_battery(of)

    each_kind = zip(*map(handicaps, (run, *others)), strict=True)
    return any(own and not any(theirs) for own, *theirs in each_kind)


def best_baselines(runs: Sequence[Run]) -> list[Run]:
    """The undisturbed ones, or failing those any that did not sleep."""
    calm = [run for run in runs if not disturbance(run)]
    return calm or [run for run in runs if not run.conditions.suspended]


def baselines_for(later: Sequence[Run], runs: Sequence[Run]) -> list[Run]:
    """The best that share a test with the later ones, and if possible were started like them."""
    wanted = frozenset().union(*(run.measured for run in later))
    sharing = [run for run in runs if not wanted.isdisjoint(run.measured)]
    alike = [run for run in sharing if started_alike(run.system, later[-1].system)]
    return best_baselines(alike) or best_baselines(sharing)


def like_the_latest(runs: Sequence[Run]) -> list[Run]:
    """The undisturbed runs that show how one computer's speed went, on mains where possible."""
    calm = [run for run in runs if not disturbance(run)]
    on_mains = [run for run in calm if not on_battery(run)]
    usable = on_mains if len(on_mains) > 1 else [run for run in calm if on_battery(run)]
    return [
        run
        for run in usable
        if (run.cpus, run.system.cpu.name) == (usable[-1].cpus, usable[-1].system.cpu.name)
        and started_alike(run.system, usable[-1].system)
    ]


def on_battery(run: Run) -> bool:
    return run.conditions.power_source is PowerSource.BATTERY


def is_like_a_watch_run(run: Run) -> bool:
    """It has all the core tests, and was taken on mains power and on all processors."""
    if run.started is None or run.cpus or on_battery(run):
        return False
    # A test that always fails here has no figure, and only the run's file says that it was tried.
    return {key.test for key in run.measured} >= _CORE or {r.test for r in run.results} >= _CORE


def is_watch_baseline(run: Run) -> bool:
    return not disturbance(run) and is_like_a_watch_run(run)
