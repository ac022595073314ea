"""Every cause of a change in speed: its words, its next step and its rule, likeliest first."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from patchtoll.analysis.case import Case
from patchtoll.analysis.changes import changes_of
from patchtoll.analysis.eligibility import on_battery
from patchtoll.analysis.mechanisms import MECHANISMS, Mechanism
from patchtoll.analysis.noise import SMALLEST_CHANGE
from patchtoll.catalogue.facts import POWER_FACTS
from patchtoll.catalogue.flaws import flaw
from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import CLOCK, group_of, is_file_test, is_index_test
from patchtoll.i18n import N_
from patchtoll.model.comparison import Item
from patchtoll.model.diagnosis import (
    Action,
    CauseCode,
    CauseSpec,
    Evidence,
    WarningCode,
)
from patchtoll.model.facts import Change, Direction, Topic
from patchtoll.model.run import Mode
from patchtoll.model.system import Protection, Reason

Rule = Callable[[Case], Evidence | None]
CAUSES: list[tuple[CauseSpec, Rule]] = []


def cause(spec: CauseSpec) -> Callable[[Rule], Rule]:
    """Enters the rule below it. Its place in this file is its rank."""

    def enter(rule: Rule) -> Rule:
        CAUSES.append((spec, rule))
        return rule

    return enter


NOTHING_TO_DO = N_("Nothing needs doing. This run is the baseline for the next update.")
_RETAKE_BASELINE = N_("Make a calm run the baseline: the earlier one understates this computer.")
_KEEP_PROTECTION = N_(
    "Keep the protection: it closes a real hole. Later updates often win some speed back."
)
CHECK_PROTECTION = N_("Check the protections: speed gained by losing one is not worth it.")

_WORSE_FACTOR = 2  # less could be one level on either side of a limit
_NOTABLE_SEVERITY = 0.2  # under its limit, a mechanism counts only if its own row moved too
_SCANNER_CORES = 0.1
# By the test that shows it, or by its name among a process's protections.
_LAB_FLAWS = {
    "indirect-branch": "spectre_v2",
    "store-load": "spec_store_bypass",
    "store-bypass": "spec_store_bypass",
}
_SINCE = {
    Topic.FIRMWARE: N_("Since the firmware update, {clause}"),
    Topic.OS: N_("Since the system update, {clause}"),
}


def _mechanism(mechanism: Mechanism, case: Case) -> Evidence | None:
    """What slowed, by which mechanism, and the changes that go with it."""
    rows = [item.key.test for item in case.moved if item.key.test in mechanism.tests]
    others = [item.key for item in case.moved if item.key.test not in mechanism.tests]
    is_partial = any(is_index_test(key) or key.test == CLOCK for key in others)
    value = 0.0
    if mechanism.read:
        faster, slower = case.levels[:: 1 if case.is_loss else -1]
        worse = slower.get(mechanism.spec.code)
        if not worse or worse.severity < (_NOTABLE_SEVERITY if rows else 1):
            return None
        better = faster.get(mechanism.spec.code)
        if not better or worse.severity < _WORSE_FACTOR * better.severity:
            return None
        value = worse.value
    elif is_partial or not rows:  # whatever slows the core tests slows these rows too
        return None
    fills_the_machine = mechanism.spec.resource and case.warned(WarningCode.BUSY)
    topics = dict.fromkeys((*mechanism.topics, Topic.OS, Topic.FIRMWARE))
    changes = tuple(change for topic in topics for change in case.changed(topic))
    since = (_SINCE[each.fact.topic] for each in changes if each.fact.topic in _SINCE)
    return Evidence(
        tests=mechanism.tests if rows else (),
        flaws=tuple(_LAB_FLAWS[test] for test in rows if test in _LAB_FLAWS),
        changes=changes,
        value=value,
        since=next(since, None),
        is_partial=is_partial and not (mechanism.slows_everything or fills_the_machine),
    )


def _enter(mechanisms: Iterable[Mechanism]) -> None:
    CAUSES.extend((each.spec, partial(_mechanism, each)) for each in mechanisms)


_enter(each for each in MECHANISMS if each.read)

BUSY = CauseSpec(
    code=CauseCode.BUSY,
    reason=N_(
        "Something else was using the computer during a test, such as indexing after an update. "
        "That alone can explain the difference."
    ),
    next_step=N_("Close other programs, or wait for them to finish, and test again."),
    step_after_gain=_RETAKE_BASELINE,
    short=N_("Busy: test again"),
    headlines=(
        N_("Slower, but the computer was busy with other work"),
        N_("Faster, but the computer was busy in the earlier run"),
    ),
    lasting=False,
)


@cause(BUSY)
def _busy(case: Case) -> Evidence | None:
    warnings = case.warned(WarningCode.BUSY, WarningCode.HOST_BUSY, or_both=True)
    return Evidence(warnings=warnings) if warnings else None


@cause(
    CauseSpec(
        code=CauseCode.INTERRUPTED,
        reason=N_("The computer slept during a test, so its figures cannot be trusted."),
        next_step=N_("Test again with the lid open."),
        step_after_gain=_RETAKE_BASELINE,
        short=N_("Slept: test again"),
        lasting=False,
    )
)
def _interrupted(case: Case) -> Evidence | None:
    return Evidence() if case.warned(WarningCode.SUSPENDED, or_both=True) else None


@cause(
    CauseSpec(
        code=CauseCode.FEWER_THREADS,
        reason=N_(
            "The tests had {after} threads in place of {before}. That is consistent with a loss "
            "only when all are in use."
        ),
        next_step=N_(
            "Some protections halve the threads on purpose. If you did not expect this, ask "
            "whoever manages the computer."
        ),
        actions=(Action.SAVE_FOR_HELP_DESK,),
        short=N_("Fewer threads"),
        headlines=(N_("Slower when all threads are in use"), None),
    )
)
def _fewer_threads(case: Case) -> Evidence | None:
    return _threads(case) if case.is_loss else None


@cause(
    CauseSpec(
        code=CauseCode.MORE_THREADS,
        reason=N_(
            "The tests had {after} threads in place of {before}. That is consistent with a gain "
            "only when all are in use."
        ),
        next_step=NOTHING_TO_DO,
        headlines=(None, N_("Faster when all threads are in use")),
    )
)
def _more_threads(case: Case) -> Evidence | None:
    return None if case.is_loss else _threads(case)


def _threads(case: Case) -> Evidence | None:
    counts = next((w.evidence.counts for w in case.warned(WarningCode.THREADS_DIFFER)), None)
    # Eight scripts at once use several threads even as one copy.
    on_one_thread = any(i.key.mode is Mode.SINGLE and i.key.test != "shell-8" for i in case.moved)
    if counts is None or on_one_thread or (counts[1] < counts[0]) != case.is_loss:
        return None
    return Evidence(counts=counts)


@cause(
    CauseSpec(
        code=CauseCode.EMULATOR_CHANGED,
        reason=N_(
            "The tests ran through an emulator, which is updated with the system. This is "
            "consistent with a change in it, and says little about native programs."
        ),
        next_step=N_("Use the PatchToll that is built for this processor, for the next update."),
        actions=(),
        short=N_("Emulator"),
        lasting=False,
    )
)
def _emulator(case: Case) -> Evidence | None:
    """Under an emulator computing is no control, since an update can move it."""
    if not case.after.latest.system.emulation or _power_evidence(case).warnings:
        return None
    changes = case.changed(Topic.OS)
    moved = case.loss(case.group(Group.COMPUTE)) >= SMALLEST_CHANGE or _clock_moved(case)
    return Evidence(changes=changes) if changes and moved else None


def _clock_moved(case: Case) -> bool:
    return any(item.key.test in (CLOCK, "clock-under-load") for item in case.moved)


_POWER = CauseSpec(
    code=CauseCode.POWER_OR_HEAT,
    reason=N_("Power or heat differed between the runs, which is consistent with this."),
    next_step=N_("Use the same power plan as before, let the computer cool, and test again."),
    short=N_("Power or heat"),
    lasting=False,
)


@cause(
    replace(
        _POWER,
        reason=N_(
            "The processor's clock ran at another speed, which moves every test. That is "
            "consistent with power settings, firmware or heat, not with a protection."
        ),
        headlines=(
            N_("Slower: the processor ran at a lower clock speed"),
            N_("Faster: the processor ran at a higher clock speed"),
        ),
    )
)
def _clock(case: Case) -> Evidence | None:
    if not _clock_moved(case) or _emulator(case):
        return None
    power = _power_evidence(case)
    return replace(power, changes=(*power.changes, *case.changed(Topic.FREQUENCY)))


@cause(
    replace(
        _POWER,
        reason=N_(
            "Plain computing moved as much as the rest. That is consistent with power settings or "
            "heat, not with a protection."
        ),
        headlines=(N_("Slower at everything alike"), N_("Faster at everything alike")),
    )
)
def _everything_alike(case: Case) -> Evidence | None:
    """Computing is the control: no update of the system slows it as much as the system's work."""
    compute = case.loss(case.group(Group.COMPUTE))
    index_moved = not case.moved or any(is_index_test(item.key) for item in case.moved)
    if compute < SMALLEST_CHANGE or not index_moved or _emulator(case):
        return None
    groups = {group_of(item.key.test) for item in case.items if is_index_test(item.key)}
    losses = [case.loss(case.group(group)) for group in groups - {Group.COMPUTE}]
    if not losses:
        return None
    power = _power_evidence(case)
    slack = 0.12 if power.warnings else 0.04
    return power if compute / 3 < min(losses) and max(losses) < 1.6 * compute + slack else None


def _power_evidence(case: Case) -> Evidence:
    """From every pair of runs, since one run on battery pulls its whole side down."""
    changes: dict[str, Change] = {}
    for before, after in product(case.before.runs, case.after.runs):
        found = list(changes_of(POWER_FACTS, before, after))
        # Plugging in also switches the plan, so a plan of unknown cost goes with the rest.
        opposed = not all(map(case.fits, found))
        for change in filter(case.fits, found):
            if not (opposed and change.direction is Direction.UNKNOWN):
                changes[change.what] = change
    warnings = (
        *case.warned(WarningCode.POWER_CHANGED, or_both=True),
        *case.warned(WarningCode.HOT),
        *(case.warned(WarningCode.POWER_DIFFERS) if changes else ()),
    )
    unplugged = any(map(on_battery, case.after.runs))
    plug_in = N_(
        "Plug in, use the same power plan as before, let the computer cool, and test again."
    )
    step = plug_in if unplugged and case.is_loss else None
    if warnings and not case.is_loss:
        step = N_(
            "Runs with different power or heat say nothing about an update. Keep this one as the "
            "baseline, and test in the same way next time."
        )
    return Evidence(changes=tuple(changes.values()), warnings=warnings, next_step=step)


@cause(
    CauseSpec(
        code=CauseCode.PROTECTION_CHANGED,
        reason=N_(
            "The pattern is consistent with the change in the protection against {flaws}: the "
            "tests that it should affect are the ones that moved."
        ),
        next_step=_KEEP_PROTECTION,
        actions=(Action.OPEN_PROTECTION,),
        short=N_("A protection"),
    )
)
def _protection(case: Case) -> Evidence | None:
    changes = {
        change.after.id: change
        for change in case.changed(Topic.PROTECTION)
        if isinstance(change.after, Protection)
    }
    flaws = _fitting_flaws(changes, case)
    if not flaws:
        return None
    fitting = tuple(changes[each] for each in flaws)
    lost_one = not case.is_loss and any(change.kind == "state" for change in fitting)
    return Evidence(
        changes=fitting,
        flaws=flaws,
        tests=flaw(flaws[0]).hits,
        next_step=CHECK_PROTECTION if lost_one else None,
    )


def _fitting_flaws(suspects: Iterable[str], case: Case) -> tuple[str, ...]:
    """Those whose protection slows the very tests that moved, the likeliest first."""
    if case.only_files_moved or _emulator(case):
        return ()
    ranks = {}
    for name in suspects:
        known = flaw(name)
        hit = [item for item in case.moved if item.key.test in known.hits]
        loss = case.loss(item for item in case.items if item.key.test in known.hits)
        control = max(case.loss(_control_for(known.hits, case)), 0)
        if hit and loss > control + SMALLEST_CHANGE / 2 and case.loss(hit) > 1.6 * control:
            # Page-table isolation costs several times what any other protection does.
            ranks[name] = name == "meltdown", known.costly, loss
    return tuple(sorted(ranks, key=ranks.__getitem__, reverse=True))


def _control_for(hits: Sequence[str], case: Case) -> list[Item]:
    """Computing, or the other index tests for a protection that slows computing itself."""
    spared = [item for item in case.items if is_index_test(item.key) and item.key.test not in hits]
    return [item for item in spared if group_of(item.key.test) is Group.COMPUTE] or spared


@cause(
    CauseSpec(
        code=CauseCode.SECURITY_CHANGED,
        reason=N_(
            "This is consistent with the change in the filters that check each of PatchToll's "
            "system calls. Sandboxes, containers and security software add them."
        ),
        next_step=N_(
            "Start PatchToll in the same way as before, and test again. If the filter is still "
            "there, other programs probably pay for it too."
        ),
        short=N_("Security feature"),
    )
)
def _call_filter(case: Case) -> Evidence | None:
    changes = tuple(each for each in case.changed(Topic.SECURITY) if each.what == "call-filters")
    return Evidence(changes=changes) if changes and case.calls_moved else None


@cause(
    CauseSpec(
        code=CauseCode.SECURITY_CHANGED,
        reason=N_(
            "This is consistent with the protection against {flaws}, which was on for PatchToll's "
            "tests in only one run. A sandbox or a policy can ask for it, program by program."
        ),
        next_step=N_(
            "Start PatchToll in the same way as before, and test again. The lab, on the Protection "
            "page or as `patchtoll lab`, shows what that protection costs here."
        ),
        actions=(Action.TEST_AGAIN, Action.OPEN_LAB),
        short=N_("A protection"),
    )
)
def _own_protection(case: Case) -> Evidence | None:
    changes = tuple(c for c in case.changed(Topic.SECURITY) if c.what == "process-protections")
    old, new = (set(s.latest.system.process_protections or ()) for s in (case.before, case.after))
    switched = sorted((new - old if case.is_loss else old - new) & _LAB_FLAWS.keys())
    if not (changes and switched) or case.only_files_moved:
        return None
    return Evidence(changes=changes, flaws=tuple(_LAB_FLAWS[name] for name in switched))


@cause(
    CauseSpec(
        code=CauseCode.SECURITY_CHANGED,
        reason=N_(
            "This is consistent with the change in memory integrity or security software, which "
            "checks programs and files as they are used."
        ),
        next_step=N_(
            "Keep it on. Update it and your drivers, and check that only one antivirus is running."
        ),
        step_after_gain=CHECK_PROTECTION,
        short=N_("Security feature"),
    )
)
def _security(case: Case) -> Evidence | None:
    # Scanners get a new version every month, and do not look at bare system calls.
    changes = case.changed(Topic.SECURITY)
    beside_the_point = ("scanner-version", "smart-app-control") if case.calls_moved else ()
    changes = tuple(each for each in changes if each.what not in beside_the_point)
    return Evidence(changes=changes) if changes else None


@cause(
    CauseSpec(
        code=CauseCode.SCANNER_LOAD,
        clause=N_("security software uses {percent} of a core to check the tests' work"),
        reason=N_("It does the same for other programs."),
        next_step=N_("Keep the scanner on. Update it, and check that only one is running."),
        short=N_("Security feature"),
    )
)
def _scanner(case: Case) -> Evidence | None:
    cores = [side.latest.conditions.scanner_cores for side in (case.before, case.after)]
    better, worse = cores if case.is_loss else cores[::-1]
    if not case.moved or better is None or worse is None:
        return None
    if worse < max(_SCANNER_CORES, _WORSE_FACTOR * better):
        return None
    return Evidence(value=worse, changes=case.changed(Topic.SECURITY, Topic.OS))


_enter(each for each in MECHANISMS if not each.read)


@cause(
    CauseSpec(
        code=CauseCode.FILES_ONLY,
        reason=N_(
            "Only work with files moved. That is consistent with a change in the disk, its driver "
            "or a program that scans files, not in the processor."
        ),
        next_step=N_(
            "Check free disk space, let any backup or scan finish, and test again in the same "
            "folder."
        ),
        short=N_("Disk or scanner"),
    )
)
def _only_files(case: Case) -> Evidence | None:
    changes = case.changed(Topic.STORAGE)
    others_held = any(not is_file_test(item.key.test) for item in case.items)
    return Evidence(changes=changes) if case.only_files_moved and (others_held or changes) else None


@cause(_POWER)
def _power_differed(case: Case) -> Evidence | None:
    power = _power_evidence(case)
    return power if power.warnings else None


@cause(BUSY)
def _short_of_memory(case: Case) -> Evidence | None:
    warnings = case.warned(WarningCode.MEMORY_PRESSURE)
    return Evidence(warnings=warnings) if warnings else None


@cause(
    CauseSpec(
        code=CauseCode.OS_CHANGED,
        reason=N_(
            "The update has a protection against {flaws}, which the earlier system did not report. "
            "The tests that it should affect are the ones that moved."
        ),
        next_step=_KEEP_PROTECTION,
        actions=(Action.OPEN_PROTECTION,),
        short=N_("A protection"),
    )
)
def _newly_known_flaw(case: Case) -> Evidence | None:
    """A flaw's first report comes with its fix. The earlier state is unknown, so not a change."""
    before, after = (side.latest.system.protections for side in (case.before, case.after))
    reported = {each.id for each in before if each.reason != Reason.NOT_REPORTED}
    new = (each.id for each in after if each.methods and reported and each.id not in reported)
    flaws = _fitting_flaws(new, case)
    if not (case.is_loss and flaws and (update := _os_update(case))):
        return None
    return Evidence(changes=update.changes, flaws=flaws, tests=flaw(flaws[0]).hits)


@cause(
    CauseSpec(
        code=CauseCode.OS_CHANGED,
        reason=N_(
            "This is consistent with the operating system's update. No recorded change of a "
            "protection explains it."
        ),
        next_step=N_(
            "Test again tomorrow, when work after the update has finished. If it lasts, send this "
            "comparison to your help desk or the system's maker."
        ),
        actions=(Action.TEST_AGAIN, Action.SAVE_FOR_HELP_DESK),
        short=N_("System update"),
    )
)
def _os_update(case: Case) -> Evidence | None:
    return _update(case) if case.changed(Topic.OS) else None


@cause(
    CauseSpec(
        code=CauseCode.FIRMWARE_CHANGED,
        reason=N_(
            "This is consistent with the new microcode or firmware. The operating system is the "
            "same."
        ),
        next_step=N_(
            "Keep the update. Check that it did not reset the firmware's power settings, and look "
            "for a newer one from the computer's maker."
        ),
        short=N_("Firmware update"),
    )
)
def _firmware_update(case: Case) -> Evidence | None:
    return _update(case) if case.changed(Topic.FIRMWARE) and not case.changed(Topic.OS) else None


def _update(case: Case) -> Evidence | None:
    """An update is a cause only where neither a protection nor the power accounts for it."""
    by_power = _power_differed(case) and _everything_alike(case)
    if by_power or _protection(case) or _emulator(case):
        return None
    misfit = N_("A protection changed too, but the pattern of tests does not fit it.")
    protections = any(change.fact.topic is Topic.PROTECTION for change in case.changes)
    return Evidence(
        changes=case.changed(Topic.OS, Topic.FIRMWARE), remarks=(misfit,) if protections else ()
    )
