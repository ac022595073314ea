"""Finds the likeliest reason for a verdict, from the pattern of tests and what changed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import exp, log

from patchtoll.analysis.priors import is_file_test
from patchtoll.analysis.verdicts import SMALLEST_CHANGE
from patchtoll.catalogue.core_tests import CALLS_PER_LOOP
from patchtoll.catalogue.flaws import flaw
from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import baseline_of, group_of
from patchtoll.model.comparison import Change, Fact, Finding, Item, Verdict
from patchtoll.model.run import Mode, ResultKey, Run
from patchtoll.model.system import ProtectionState

_STRENGTHS: dict[str | None, int] = {
    ProtectionState.VULNERABLE: 0,
    ProtectionState.NOT_AFFECTED: 0,
    ProtectionState.OPT_IN: 1,
    ProtectionState.PARTIAL: 2,
    ProtectionState.MITIGATED: 3,
}
_SECURITY = ("memory-integrity", "vbs", "security-software")
_FIRMWARE = ("microcode", "firmware")
_SYSTEM = ("os", "kernel", "boot-switches")
_STORAGE = ("file-system", "device", "medium", "scheduler", "disk-fullness", "storage-drivers")
_POWER = ("power-source", "power-plan", "power-saver")
_POWER_WARNINGS = ("power-differs", "power-changed", "hot")


@dataclass(frozen=True, slots=True, kw_only=True)
class _Case:
    """A loss is a shift in the verdict's direction, so a speed-up is diagnosed as its mirror."""

    direction: Verdict
    items: Sequence[Item]  # those with a verdict
    moved: Sequence[Item]  # those with this one
    changes: Sequence[Change]
    warnings: Sequence[Finding]

    def loss(self, items: Iterable[Item]) -> float:
        shifts = [log(item.ratio) for item in items if item.ratio]
        mean = sum(shifts) / len(shifts) if shifts else 0
        return mean if self.direction is Verdict.FASTER else -mean

    def group(self, group: Group) -> list[Item]:
        return [item for item in self.items if group_of(item.key.test) is group]

    def changed(self, *whats: str) -> tuple[str, ...]:
        return tuple(change.what for change in self.changes if change.what in whats)

    def warned(self, *codes: str) -> tuple[str, ...]:
        """Only what befell the slower side can explain a difference."""
        faster_side = "after" if self.direction is Verdict.FASTER else "before"
        return tuple(
            warning.code
            for warning in self.warnings
            if warning.code in codes and warning.facts.get("side") != faster_side
        )

    @property
    def only_files_moved(self) -> bool:
        return bool(self.moved) and all(is_file_test(item.key.test) for item in self.moved)


def diagnose(
    verdict: Verdict,
    items: Sequence[Item],
    changes: Sequence[Change],
    warnings: Sequence[Finding],
    latest: Run,
) -> Finding:
    if verdict is Verdict.NOT_COMPARABLE:
        return Finding(code="not-comparable")
    if verdict in (Verdict.UNCHANGED, Verdict.UNCLEAR):
        return Finding(code="no-change")
    direction = Verdict.FASTER if verdict is Verdict.FASTER else Verdict.SLOWER
    judged = [item for item in items if item.verdict is not Verdict.NOT_COMPARABLE]
    moved = [item for item in judged if item.verdict is direction]
    case = _Case(direction=direction, items=judged, moved=moved, changes=changes, warnings=warnings)
    found = next((finding for rule in _RULES if (finding := rule(case))), None)
    if found is None:
        found = Finding(code="nothing-found" if latest.measured_by_us else "not-recorded")
    facts: dict[str, Fact] = {"direction": direction, **found.facts}
    if compute := case.group(Group.COMPUTE):
        facts["compute"] = exp(sum(log(item.ratio or 1) for item in compute) / len(compute))
    if found.code not in ("busy", "interrupted", "power-or-heat"):
        facts["added_ns"] = _added_ns_per_call(moved)
    return Finding(code=found.code, facts=facts)


def _disturbed(case: _Case) -> Finding | None:
    if causes := case.warned("busy", "host-busy"):
        return Finding(code="busy", facts={"warnings": causes})
    if case.warned("suspended"):
        return Finding(code="interrupted")
    return None


def _threads(case: _Case) -> Finding | None:
    counts = next((w.facts for w in case.warnings if w.code == "threads-differ"), None)
    if counts is None:
        return None
    fewer = int(str(counts["after"])) < int(str(counts["before"]))
    # Eight scripts at once use several threads even as one copy.
    on_one_thread = [i for i in case.moved if i.key.mode is Mode.SINGLE and i.key.test != "shell-8"]
    if on_one_thread or fewer != (case.direction is Verdict.SLOWER):
        return None
    return Finding(code="fewer-threads" if fewer else "more-threads", facts=dict(counts))


def _everything_alike(case: _Case) -> Finding | None:
    """Computing is the control: no update of the system slows it as much as the system's work."""
    compute = case.loss(case.group(Group.COMPUTE))
    indexed = [item for item in case.items if baseline_of(item.key)]
    groups = {group_of(item.key.test) for item in indexed} - {Group.COMPUTE}
    losses = [case.loss(case.group(group)) for group in groups]
    if compute < SMALLEST_CHANGE or not losses:
        return None
    if not case.moved or any(baseline_of(item.key) for item in case.moved):
        slack = 0.12 if case.warned(*_POWER_WARNINGS) else 0.04
        if compute / 3 < min(losses) and max(losses) < 1.6 * compute + slack:
            return _power_finding(case, alike=True)
    return None


def _power_finding(case: _Case, alike: bool) -> Finding:
    facts: dict[str, Fact] = {
        "alike": alike,
        "changes": case.changed(*_POWER),
        "warnings": case.warned(*_POWER_WARNINGS),
    }
    return Finding(code="power-or-heat", facts=facts)


def _protection(case: _Case) -> Finding | None:
    if case.only_files_moved:
        return None
    fits: dict[str, tuple[bool, bool, float]] = {}
    for change in case.changes:
        if not change.what.startswith("protection:") or not _points_this_way(change, case):
            continue
        known = flaw(change.what.removeprefix("protection:"))
        hit = [item for item in case.moved if item.key.test in known.hits]
        loss = case.loss(item for item in case.items if item.key.test in known.hits)
        control = max(case.loss(_control_for(known.hits, case)), 0)
        if hit and loss > control + SMALLEST_CHANGE / 2 and case.loss(hit) > 1.6 * control:
            # Page-table isolation costs several times what any other protection does.
            fits[change.what] = (known.id == "meltdown", known.costly, loss)
    if not fits:
        return None
    likeliest = tuple(sorted(fits, key=fits.__getitem__, reverse=True))
    return Finding(code="protection-changed", facts={"changes": likeliest})


def _control_for(hits: Sequence[str], case: _Case) -> list[Item]:
    """Computing, or the other index tests for a protection that slows computing itself."""
    spared = [item for item in case.items if baseline_of(item.key) and item.key.test not in hits]
    return [item for item in spared if group_of(item.key.test) is Group.COMPUTE] or spared


def _points_this_way(change: Change, case: _Case) -> bool:
    """A protection that came on cannot explain a gain, nor one that went off a loss."""
    if change.kind == "method":
        return True
    gained = _STRENGTHS.get(change.after, 0) - _STRENGTHS.get(change.before, 0)
    return gained > 0 if case.direction is Verdict.SLOWER else gained < 0


def _security(case: _Case) -> Finding | None:
    switched_off = "off" if case.direction is Verdict.SLOWER else "on"
    changes = tuple(c.what for c in case.changes if c.what in _SECURITY and c.after != switched_off)
    return Finding(code="security-changed", facts={"changes": changes}) if changes else None


def _only_files(case: _Case) -> Finding | None:
    others_held = any(not is_file_test(item.key.test) for item in case.items)
    if case.only_files_moved and (others_held or case.changed(*_STORAGE)):
        return Finding(code="files-only", facts={"changes": case.changed(*_STORAGE)})
    return None


def _power(case: _Case) -> Finding | None:
    return _power_finding(case, alike=False) if case.warned(*_POWER_WARNINGS) else None


def _update(case: _Case) -> Finding | None:
    protections = tuple(c.what for c in case.changes if c.what.startswith("protection:"))
    for code, whats in (("os-changed", _SYSTEM), ("firmware-changed", _FIRMWARE)):
        if case.changed(*whats):
            changes = case.changed(*_SYSTEM, *_FIRMWARE)
            return Finding(code=code, facts={"changes": changes, "unfitting": protections})
    return None


def _memory(case: _Case) -> Finding | None:
    if causes := case.warned("memory-pressure"):
        return Finding(code="busy", facts={"warnings": causes})
    return None


_RULES: tuple[Callable[[_Case], Finding | None], ...] = (
    _disturbed,
    _threads,
    _everything_alike,
    _protection,
    _security,
    _only_files,
    _power,
    _memory,
    _update,
)


def _added_ns_per_call(moved: Sequence[Item]) -> float | None:
    """Negative where calls became cheaper."""
    items = {item.key: item for item in moved}
    bare = items.get(ResultKey("null-call", Mode.SINGLE, metric="time"))
    if bare and bare.before and bare.after:
        return bare.after - bare.before
    loop = items.get(ResultKey("syscall", Mode.SINGLE))
    if loop and loop.before and loop.after:
        return (1e9 / loop.after - 1e9 / loop.before) / CALLS_PER_LOOP
    return None
