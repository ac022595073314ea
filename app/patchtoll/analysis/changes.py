"""What differs in meaning between two runs' systems and circumstances."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from patchtoll.model.comparison import Change
from patchtoll.model.conditions import Conditions
from patchtoll.model.run import Run
from patchtoll.model.system import (
    UNNAMED_HYPERVISOR,
    Os,
    Protection,
    ProtectionState,
    Reason,
    System,
)

# These follow what KVM is doing, or the kernel's list of microcode, and not any protection.
_NO_MEANING = frozenset({"itlb_multihit", "old_microcode"})
# Gaps that a kernel starts or stops mentioning while the same code runs.
_ONLY_A_REMARK = frozenset(
    {
        Reason.VARIANT_OPEN,
        Reason.VARIANT_OFF,
        Reason.MODULE_LOADED,
        Reason.VM_HOSTING,
        Reason.HOST_SMT_UNKNOWN,
        Reason.WEAK_METHOD,
    }
)
# Each kernel, and each size of graphics memory, leaves a slightly different total.
_MEMORY_TOLERANCE = 0.1
# Disks fill a little every day. It matters in big steps, or when they become nearly full.
_FULLNESS_STEP, _NEARLY_FULL, _NEARLY_FULL_STEP = 0.2, 0.9, 0.05

_Value = str | int | bool | tuple[str, ...] | None


class _Meaning(NamedTuple):
    state: ProtectionState
    methods: tuple[str, ...]


def changes_between(before: Run, after: Run) -> tuple[Change, ...]:
    return (
        *system_changes(before.system, after.system),
        *_condition_changes(before.conditions, after.conditions),
        *_differing([("sqlite", _sqlite_version(before), _sqlite_version(after))]),
    )


def system_changes(before: System, after: System) -> tuple[Change, ...]:
    return (
        *_state_changes(before, after),
        *_differing(
            [
                ("firmware", before.firmware, after.firmware),
                ("cpu", before.cpu.name, after.cpu.name),
                ("threads", before.cpu.threads, after.cpu.threads),
                ("memory", *_memory_texts(before.memory_bytes, after.memory_bytes)),
                ("model", before.model, after.model),
                ("hypervisor", _named_hypervisor(before), _named_hypervisor(after)),
                ("vbs", before.vbs, after.vbs),
                ("security-software", before.security_software, after.security_software),
                ("storage-drivers", before.storage_drivers, after.storage_drivers),
                ("graphics-drivers", before.graphics_drivers, after.graphics_drivers),
                ("boot-switches", before.boot_switches, after.boot_switches),
                ("restart-pending", before.restart_pending, after.restart_pending),
            ]
        ),
    )


def state_key(system: System) -> Hashable:
    """Equal for two readings of one patch state."""
    os = system.os
    meanings = ((protection.id, _meaning(protection)) for protection in system.protections)
    return (
        os.version,
        os.build,
        os.kernel,
        os.kernel_build,
        system.cpu.microcode,
        system.memory_integrity,
        tuple(sorted((key, meaning) for key, meaning in meanings if meaning)),
    )


def same_state(a: System, b: System) -> bool:
    """Like equal `state_key`s, except that unknown equals anything."""
    return a == b or next(_state_changes(a, b), None) is None


def _state_changes(before: System, after: System) -> Iterator[Change]:
    if before.protections != after.protections:
        yield from _protection_changes(before, after)
    yield from _os_changes(before.os, after.os)
    yield from _differing(
        [
            ("microcode", before.cpu.microcode, after.cpu.microcode),
            ("memory-integrity", before.memory_integrity, after.memory_integrity),
        ]
    )


def _meaning(protection: Protection) -> _Meaning | None:
    # With unprivileged eBPF on, the kernel prints a warning in place of its methods.
    hidden = protection.state is ProtectionState.UNKNOWN or protection.reason == Reason.EBPF
    if hidden or protection.id in _NO_MEANING:
        return None
    remark = protection.reason in _ONLY_A_REMARK and protection.methods
    methods = sorted("".join(filter(str.isalnum, name)).lower() for name in protection.methods)
    return _Meaning(ProtectionState.MITIGATED if remark else protection.state, tuple(methods))


def _protection_changes(before: System, after: System) -> Iterator[Change]:
    earlier = {protection.id: protection for protection in before.protections}
    # Each system has its own names for the same methods.
    same_family = before.os.family == after.os.family
    for new in after.protections:
        old = earlier.get(new.id)
        if old and old != new and (change := _protection_change(old, new, same_family)):
            yield change


def _protection_change(old: Protection, new: Protection, same_family: bool) -> Change | None:
    was, now = _meaning(old), _meaning(new)
    if was is None or now is None or was == now:
        return None
    what, inferred = f"protection:{new.id}", old.inferred or new.inferred
    if was.state is not now.state and old.state is not new.state:
        return Change(
            what=what,
            kind="state",
            before=old.state.value,
            after=new.state.value,
            inferred=inferred,
        )
    unnamed = any(
        side.state is ProtectionState.MITIGATED and not side.methods for side in (was, now)
    )
    if unnamed or not same_family or was.methods == now.methods:
        return None
    return Change(
        what=what,
        kind="method",
        before=_text(old.methods),
        after=_text(new.methods),
        inferred=inferred,
    )


def _os_changes(before: Os, after: Os) -> Iterator[Change]:
    # Apple has called one system by several names, and some outputs give only "Linux".
    names = {before.name, after.name}
    renamed = len(names) > 1 and not names & {None, "Mac OS X", "Linux", "Windows"}
    if renamed or _differ(before.version, after.version) or _differ(before.build, after.build):
        yield _change("os", _os_text(before), _os_text(after))
    if _differ(before.kernel, after.kernel):
        yield _change("kernel", before.kernel, after.kernel)
    elif _differ(before.kernel_build, after.kernel_build):
        old, new = (f"{os.kernel or ''} {os.kernel_build}".strip() for os in (before, after))
        yield _change("kernel", old, new)


def _os_text(os: Os) -> str:
    return " ".join(filter(None, (os.name, os.version, os.build and f"({os.build})")))


def _condition_changes(before: Conditions, after: Conditions) -> Iterator[Change]:
    old, new = before.scratch, after.scratch
    return _differing(
        [
            ("power-source", before.power_source, after.power_source),
            ("power-plan", before.power_plan, after.power_plan),
            ("power-saver", before.power_saver, after.power_saver),
            ("file-system", old.file_system, new.file_system),
            ("device", old.device, new.device),
            ("medium", old.medium, new.medium),
            ("scheduler", old.scheduler, new.scheduler),
            ("disk-fullness", *_fullness_texts(old.used_share, new.used_share)),
        ]
    )


def _memory_texts(before: int | None, after: int | None) -> tuple[str | None, str | None]:
    if not before or not after or abs(after - before) <= _MEMORY_TOLERANCE * max(before, after):
        return None, None
    return f"{before / 2**30:.1f} GiB", f"{after / 2**30:.1f} GiB"


def _fullness_texts(before: float | None, after: float | None) -> tuple[str | None, str | None]:
    if before is None or after is None:
        return None, None
    step = _NEARLY_FULL_STEP if max(before, after) >= _NEARLY_FULL else _FULLNESS_STEP
    return (f"{before:.0%}", f"{after:.0%}") if abs(after - before) >= step else (None, None)


def _named_hypervisor(system: System) -> str | None:
    return None if system.hypervisor == UNNAMED_HYPERVISOR else system.hypervisor


def _sqlite_version(run: Run) -> str | None:
    for result in run.results:
        if version := result.details.get("sqlite"):
            return str(version)
    return None


def _differing(rows: Iterable[tuple[str, _Value, _Value]]) -> Iterator[Change]:
    return (_change(what, old, new) for what, old, new in rows if _differ(old, new))


def _differ(before: _Value, after: _Value) -> bool:
    if isinstance(before, tuple) and isinstance(after, tuple):
        return set(before) != set(after)
    return before is not None and after is not None and before != after


def _change(what: str, before: _Value, after: _Value) -> Change:
    return Change(what=what, kind="state", before=_text(before), after=_text(after))


def _text(value: _Value) -> str | None:
    """None stands for an empty list."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ", ".join(value) or None
    return None if value is None else str(value)
