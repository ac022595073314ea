"""Every recorded fact: how it is read from a run, shown, compared, and which way it is costly."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from patchtoll.catalogue.flaws import flaw
from patchtoll.catalogue.suite_tests import DATABASE_TESTS
from patchtoll.i18n import N_, _, counted
from patchtoll.model.facts import Direction, Fact, Topic, value_text
from patchtoll.model.run import Run
from patchtoll.model.system import (
    UNNAMED_HYPERVISOR,
    Os,
    OsFamily,
    Protection,
    ProtectionState,
    System,
)

_Value = TypeVar("_Value")
Names = tuple[str, ...]

_UPDATES_SHOWN = 5
_MEMORY_TOLERANCE = 0.1  # each kernel, and each size of graphics memory, leaves another total
_CLOCK_TOLERANCE = 0.05  # drivers round the same limit differently
_POWER_TOLERANCE = 0.2  # a laptop's firmware trims its limits as it warms
# Disks fill a little every day. It matters in big steps, or when they become nearly full.
_FULLNESS_STEP, _NEARLY_FULL, _NEARLY_FULL_STEP = 0.2, 0.9, 0.05
_ON_OFF = {"on": N_("on"), "off": N_("off")}
_OS_FAMILIES = {OsFamily.LINUX: "Linux", OsFamily.WINDOWS: "Windows", OsFamily.MACOS: "macOS"}
_PROTECTION_COSTS = {
    ProtectionState.OPT_IN: 1,
    ProtectionState.PARTIAL: 2,
    ProtectionState.MITIGATED: 3,
}
# Reading a timer chip takes microseconds, and the processor's own counter nanoseconds.
_CLOCK_COSTS = {
    **dict.fromkeys(("tsc", "kvm-clock", "arch_sys_counter", "standard"), 0),
    **dict.fromkeys(("hpet", "acpi_pm"), 1),
}
# Protection settings against the defaults, by the first pattern that fits.
_SWITCH_COSTS = {
    r"tsx=.*": None,
    r".*[=-]off|kpti=0|no(pti|spec.*|ibrs|ibpb)|FeatureSettingsOverride=3": -1,
    r".*(nosmt|[=-]on|=full|force)|kpti=1|no(inv)?pcid|cwae=2": 1,
    r".*=auto|FeatureSettingsOverrideMask=3": 0,
}
_DEFAULT_SWITCH = "mitigations=auto"
# A power plan's text lists several settings. Each is ranked by how much it holds speed back.
_PLAN_COSTS = {
    **dict.fromkeys(("performance", "high-performance", "ultimate-performance", "high-power"), 0),
    **dict.fromkeys(("best-performance", "better-performance", "balanced-performance"), 0),
    **dict.fromkeys(("balanced", "balance_performance", "automatic", "schedutil", "ondemand"), 1),
    **dict.fromkeys(("balance_power", "conservative", "powersave"), 2),
    **dict.fromkeys(("power", "power-saver", "low-power", "quiet", "cool", "best-efficiency"), 3),
}
_PLAN_WORDS = {
    "ultimate-performance": N_("Ultimate performance"),
    "best-performance": N_("Best performance"),
    "better-performance": N_("Better performance"),
    **dict.fromkeys(("performance", "high-performance", "high-power"), N_("High performance")),
    **dict.fromkeys(("balanced-performance", "balance_performance"), N_("Leaning to speed")),
    "balanced": N_("Balanced"),
    "automatic": N_("Automatic"),
    # Under the P-state drivers, the `powersave` governor also follows the load.
    **dict.fromkeys(("schedutil", "ondemand", "conservative", "powersave"), N_("Speed on demand")),
    "balance_power": N_("Leaning to battery life"),
    "best-efficiency": N_("Best power efficiency"),
    **dict.fromkeys(("power", "power-saver", "low-power"), N_("Power saving")),
    "quiet": N_("Quiet"),
    "cool": N_("Cool"),
    "custom": N_("Custom"),
}


def _costs(cost: Callable[[_Value], float | None]) -> Callable[[_Value, _Value], Direction]:
    """A fact's `direction`, from how costly each value is. None is a value of unknown cost."""

    def direction(before: _Value, after: _Value) -> Direction:
        old, new = cost(before), cost(after)
        if old is None or new is None:
            return Direction.UNKNOWN
        if old == new:
            return Direction.NEUTRAL
        return Direction.COSTLIER if new > old else Direction.CHEAPER

    return direction


_more_costs: Callable[[float, float], Direction] = _costs(lambda value: value)  # True is more
_less_costs: Callable[[float, float], Direction] = _costs(lambda value: -value)


def _additions_cost(before: Names, after: Names) -> Direction:
    if set(before) < set(after):
        return Direction.COSTLIER
    return Direction.CHEAPER if set(after) < set(before) else Direction.UNKNOWN


def _switches_direction(before: Names, after: Names) -> Direction:
    def cost(switch: str) -> int | None:
        return next((own for of, own in _SWITCH_COSTS.items() if re.fullmatch(of, switch)), None)

    direction = _costs(cost)
    ways = {direction(_DEFAULT_SWITCH, added) for added in set(after) - set(before)}
    ways |= {direction(dropped, _DEFAULT_SWITCH) for dropped in set(before) - set(after)}
    ways.discard(Direction.NEUTRAL)
    return ways.pop() if len(ways) == 1 else Direction.UNKNOWN


def _methods_direction(before: Protection, after: Protection) -> Direction:
    return _additions_cost(before.methods, after.methods)


def _plan_direction(before: str, after: str) -> Direction:
    old, new = (set(plan.split(", ")) for plan in (before, after))
    # A setting that only one plan has is set against the other's default.
    dropped, added = old - new or {"balanced"}, new - old or {"balanced"}
    if not dropped | added <= _PLAN_COSTS.keys():
        return Direction.UNKNOWN
    was, now = (max(_PLAN_COSTS[name] for name in names) for names in (dropped, added))
    return Direction.UNKNOWN if was == now else _more_costs(was, now)


def _protection_cost(protection: Protection) -> int:
    return _PROTECTION_COSTS.get(protection.state, 0)


def _never(_before: object, _after: object) -> bool:
    """For a fact that is only shown."""
    return False


def _no_line(_system: System) -> None:
    return None


def _as_sets(before: Names, after: Names) -> bool:
    return set(before) != set(after)


def _known_differ(before: str | None, after: str | None) -> bool:
    return before is not None and after is not None and before != after


def _os_differs(before: Os, after: Os) -> bool:
    if before.family is OsFamily.MACOS and before.build and after.build:
        return before.build != after.build  # the version can depend on how PatchToll was built
    # Apple has called one system by several names, and some outputs give only "Linux".
    names = {before.name, after.name}
    return (
        (len(names) > 1 and not names & {None, "Mac OS X", "Linux", "Windows"})
        or _known_differ(before.version, after.version)
        or _known_differ(before.build, after.build)
    )


def _only_build_differs(before: Os, after: Os) -> bool:
    rebuilt = _known_differ(before.kernel_build, after.kernel_build)
    return rebuilt and not _known_differ(before.kernel, after.kernel)


def _beyond(tolerance: float) -> Callable[[float, float], bool]:
    return lambda before, after: abs(after - before) > tolerance * max(before, after)


def _limits_differ(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    return any(map(_beyond(_POWER_TOLERANCE), before, after))


def _limits_direction(before: tuple[int, ...], after: tuple[int, ...]) -> Direction:
    moved = (pair for pair in zip(before, after, strict=False) if _beyond(_POWER_TOLERANCE)(*pair))
    ways = {_less_costs(*pair) for pair in moved}
    return ways.pop() if len(ways) == 1 else Direction.UNKNOWN


def _fullness_differs(before: float, after: float) -> bool:
    step = _NEARLY_FULL_STEP if max(before, after) >= _NEARLY_FULL else _FULLNESS_STEP
    return abs(after - before) >= step


def _os_text(os: Os, unnamed: Mapping[OsFamily, str] | None = None) -> str:
    name = os.name or (unnamed and os.family and unnamed.get(os.family))
    return " ".join(part for part in (name, os.version, os.build and f"({os.build})") if part)


def _gib(size_bytes: int) -> str:
    return f"{size_bytes / 2**30:.1f} GiB"


def _memory_line(system: System) -> str | None:
    return _gib(system.memory_bytes).replace(".0 ", " ") if system.memory_bytes else None


def _cores_text(system: System) -> str:
    parts = []
    if cores := system.cpu.cores:
        parts.append(counted("{count} core", "{count} cores", cores))
    if threads := system.cpu.threads:
        parts.append(counted("{count} thread", "{count} threads", threads))
    return ", ".join(parts)


def _core_types(system: System) -> Names:
    kinds = system.cpu.core_types
    return tuple(f"{kind.cores} × {kind.name}" if kind.cores else kind.name for kind in kinds)


def _emulation(system: System) -> str | None:
    """Whatever names the architecture has also looked for an emulator."""
    return system.emulation or ("off" if system.cpu.architecture else None)


def _recent_updates(system: System) -> str:
    updates = system.updates[:_UPDATES_SHOWN]
    return "; ".join(f"{each.name} ({each.date})" if each.date else each.name for each in updates)


def _listed_or(names: Names | None, empty: str) -> str | None:
    return None if names is None else value_text(names) or empty


def _sqlite_version(run: Run) -> str | None:
    if {key.test for key in run.measured}.isdisjoint(spec.id for spec in DATABASE_TESTS):
        return None  # which spares reading a summary's results
    versions = (result.details.get("sqlite") for result in run.results)
    return next((str(version) for version in versions if version), None)


# Each is an id, a title and where a run has it. The system's are in the facts card's order.
# fmt: off
SYSTEM_FACTS: tuple[Fact[System, Any], ...] = (
    Fact("model", N_("Computer"), lambda system: system.model),
    Fact("cpu", N_("Processor"), lambda system: system.cpu.name,
         card=lambda system: system.cpu.name or system.cpu.vendor),
    Fact("cores", N_("Cores"), _cores_text, differs=_never),
    Fact("threads", N_("Threads"), lambda system: system.cpu.threads,
         direction=_less_costs, card=_no_line),
    Fact("core-types", N_("Core types"), _core_types, differs=_never),
    Fact("architecture", N_("Architecture"), lambda system: system.cpu.architecture,
         differs=_never),
    Fact("smt", N_("Hyper-Threading (SMT)"), lambda system: system.cpu.smt,
         differs=_never, words=_ON_OFF),  # it shows as a change of threads
    Fact("rated-clock", N_("Base clock"), lambda system: system.cpu.rated_mhz,
         differs=_never, text="{} MHz".format),
    Fact("highest-clock", N_("Highest clock"), lambda system: system.highest_mhz,
         topic=Topic.FREQUENCY, differs=_beyond(_CLOCK_TOLERANCE), direction=_less_costs,
         text="{} MHz".format),
    Fact("clock-limit", N_("Clock limit"), lambda system: system.clock_limit_percent,
         topic=Topic.FREQUENCY, direction=_less_costs, text="{}%".format),
    Fact("boost", N_("Clock boost"), lambda system: system.boost,
         topic=Topic.FREQUENCY, direction=_less_costs, words=_ON_OFF),
    Fact("power-limits", N_("Power limits"), lambda system: system.power_limits_w or None,
         topic=Topic.FREQUENCY, differs=_limits_differ, direction=_limits_direction,
         text=lambda limits: ", ".join(f"{watts} W" for watts in limits)),
    Fact("frequency-driver", N_("Frequency driver"), lambda system: system.frequency_driver,
         topic=Topic.FREQUENCY),
    Fact("clock-source", N_("Clock source"), lambda system: system.clock_source,
         topic=Topic.TIME, direction=_costs(_CLOCK_COSTS.get), words={"standard": N_("standard")}),
    Fact("memory", N_("Memory"), lambda system: system.memory_bytes or None,
         differs=_beyond(_MEMORY_TOLERANCE), direction=_less_costs, text=_gib,
         card=_memory_line),
    Fact("huge-pages", N_("Huge pages"), lambda system: system.huge_pages, topic=Topic.MEMORY),
    Fact("os", N_("Operating system"), lambda system: system.os,
         topic=Topic.OS, differs=_os_differs, text=_os_text, mark=N_("System update"),
         card=lambda system: _os_text(system.os, _OS_FAMILIES)),
    Fact("kernel", N_("Kernel"), lambda system: system.os.kernel,
         topic=Topic.OS, mark=N_("System update")),
    Fact("kernel", N_("Kernel"), lambda system: system.os,  # patched under the same release
         topic=Topic.OS, differs=_only_build_differs, mark=N_("System update"), card=_no_line,
         text=lambda os: f"{os.kernel or ''} {os.kernel_build}".strip()),
    Fact("microcode", N_("Microcode"), lambda system: system.cpu.microcode,
         topic=Topic.FIRMWARE, mark=N_("Microcode")),
    Fact("firmware", N_("Firmware"), lambda system: system.firmware, topic=Topic.FIRMWARE),
    Fact("hypervisor", N_("Virtual machine"), lambda system: system.hypervisor,
         differs=lambda old, new: old != new and UNNAMED_HYPERVISOR not in (old, new),
         words={UNNAMED_HYPERVISOR: N_("yes")}),
    Fact("container", N_("Container"), lambda system: system.container, differs=_never),
    Fact("emulation", N_("Emulation"), _emulation,
         direction=_costs(lambda name: name != "off"), words=_ON_OFF,
         card=lambda system: system.emulation),
    Fact("privilege", N_("PatchToll's rights"), lambda system: system.privilege,
         words={"user": N_("ordinary user"), "administrator": N_("administrator"),
                "system": N_("SYSTEM account")}),
    Fact("vbs", N_("Virtualization-based security"), lambda system: system.vbs,
         topic=Topic.SECURITY, direction=_more_costs, words=_ON_OFF),
    Fact("memory-integrity", N_("Memory integrity"), lambda system: system.memory_integrity,
         topic=Topic.SECURITY, direction=_more_costs, words=_ON_OFF, mark=N_("Protection")),
    Fact("boot-switches", N_("Protection settings"), lambda system: system.boot_switches,
         topic=Topic.OS, differs=_as_sets, direction=_switches_direction,
         card=lambda system: _listed_or(system.boot_switches, _("defaults"))),
    Fact("security-software", N_("Security software"), lambda system: system.security_software,
         topic=Topic.SECURITY, differs=_as_sets, direction=_additions_cost,
         card=lambda system: _listed_or(system.security_software, _("none found"))),
    Fact("scanner-version", N_("Scanner version"), lambda system: system.scanner_versions,
         topic=Topic.SECURITY, differs=_as_sets, direction=_additions_cost),
    Fact("smart-app-control", N_("Smart App Control"), lambda system: system.smart_app_control,
         topic=Topic.SECURITY, direction=_costs({"off": 0, "evaluation": 1, "on": 1}.get),
         words=_ON_OFF | {"evaluation": N_("being evaluated")}),
    Fact("call-filters", N_("System-call filters"), lambda system: system.call_filters,
         topic=Topic.SECURITY, direction=_more_costs,
         card=lambda system: str(system.call_filters or "")),
    Fact("process-protections", N_("Process protections"),
         lambda system: system.process_protections,
         topic=Topic.SECURITY, differs=_as_sets, direction=_additions_cost),
    Fact("memory-hardening", N_("Memory hardening"), lambda system: system.memory_hardening,
         topic=Topic.MEMORY, differs=_as_sets, direction=_additions_cost),
    Fact("split-lock", N_("Split-lock penalty"), lambda system: system.split_lock_penalty,
         topic=Topic.SECURITY, direction=_more_costs, words=_ON_OFF,
         card=lambda system: _("on") if system.split_lock_penalty else None),
    Fact("encryption", N_("Disk encryption"), lambda system: system.encrypted,
         topic=Topic.STORAGE, direction=_more_costs, words=_ON_OFF),
    Fact("storage-drivers", N_("Storage drivers"), lambda system: system.storage_drivers,
         topic=Topic.STORAGE, differs=_as_sets),
    Fact("graphics-drivers", N_("Graphics drivers"), lambda system: system.graphics_drivers,
         topic=Topic.GRAPHICS, differs=_as_sets),
    Fact("renderer", N_("Renderer"), lambda system: system.renderer, topic=Topic.GRAPHICS),
    Fact("renderer-driver", N_("Renderer's driver"), lambda system: system.renderer_driver,
         topic=Topic.GRAPHICS),
    Fact("software-rendering", N_("Software rendering"), lambda system: system.software_rendering,
         topic=Topic.GRAPHICS, direction=_more_costs, words=_ON_OFF,
         card=lambda system: _("on") if system.software_rendering else None),
    Fact("restart-pending", N_("Restart pending"), lambda system: system.restart_pending,
         words={"on": N_("yes"), "off": N_("no")}),
    Fact("skipped-kernels", N_("Newer kernel, not in use"), lambda system: system.skipped_kernels,
         differs=_never),
    Fact("updates", N_("Recent updates"), _recent_updates, differs=_never),
)
# What a run records of its own circumstances. These are not on the facts card.
RUN_FACTS: tuple[Fact[Run, Any], ...] = (
    Fact("power-source", N_("Power"), lambda run: run.conditions.power_source,
         topic=Topic.POWER, direction=_costs({"mains": 0, "battery": 1}.get),
         words={"mains": N_("plugged in"), "battery": N_("on battery")}),
    Fact("power-plan", N_("Power plan"), lambda run: run.conditions.power_plan,
         topic=Topic.POWER, direction=_plan_direction,
         words=_PLAN_WORDS),
    Fact("power-saver", N_("Power saver"), lambda run: run.conditions.power_saver,
         topic=Topic.POWER, direction=_more_costs, words=_ON_OFF),
    Fact("file-system", N_("File system"), lambda run: run.conditions.scratch.file_system,
         topic=Topic.STORAGE),
    Fact("device", N_("Disk"), lambda run: run.conditions.scratch.device, topic=Topic.STORAGE),
    Fact("medium", N_("Kind of disk"), lambda run: run.conditions.scratch.medium,
         topic=Topic.STORAGE, direction=_costs({"memory": 0, "ssd": 1, "hdd": 2}.get),
         words={"ssd": N_("SSD"), "hdd": N_("hard disk"), "memory": N_("memory")}),
    Fact("scheduler", N_("I/O scheduler"), lambda run: run.conditions.scratch.scheduler,
         topic=Topic.STORAGE),
    Fact("disk-fullness", N_("Disk space used"), lambda run: run.conditions.scratch.used_share,
         topic=Topic.STORAGE, differs=_fullness_differs, direction=_more_costs,
         text=lambda share: f"{share:.0%}"),
    Fact("sqlite", N_("SQLite version"), _sqlite_version),
)
# fmt: on
POWER_FACTS = tuple(fact for fact in RUN_FACTS if fact.topic is Topic.POWER)


def protection_fact(flaw_id: str, of_method: bool) -> Fact[System, Protection]:
    """One for each flaw that a system reports: its state, or else its method."""
    return Fact[System, Protection](
        id=f"protection:{flaw_id}",
        title=flaw(flaw_id).name,
        read=lambda system: next((each for each in system.protections if each.id == flaw_id), None),
        topic=Topic.PROTECTION,
        direction=_methods_direction if of_method else _costs(_protection_cost),
        text=lambda each: value_text(each.methods) if of_method else each.state.value,
        mark=N_("Protection"),
    )
