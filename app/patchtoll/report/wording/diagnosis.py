"""Words for the likely reason, its evidence, the everyday cost and the next step."""

from typing import NamedTuple

from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import N_, _, format_list, format_number
from patchtoll.model.comparison import Comparison, Finding, Verdict
from patchtoll.report.numbers import percent_text, ratio_text
from patchtoll.report.wording.change import describe_change
from patchtoll.report.wording.headline import moved_items, named_ratios
from patchtoll.report.wording.verdict import number
from patchtoll.report.wording.warning import warning_text

# System calls a second on one core: a light desktop, and a build or a busy database.
LIGHT_CALL_RATE, _HEAVY_CALL_RATE = 10_000, 100_000
_MOST_CHANGES = 3


class Words(NamedTuple):
    reason: str
    next_step: str


# fmt: off
_ENJOY = N_("Nothing needs doing. This run is the baseline for the next update.")
DIAGNOSES = {
    "protection-changed": Words(
        N_("The pattern is consistent with the change in the protection against {flaws}: the "
           "tests that it should affect are the ones that moved."),
        N_("Keep the protection: it closes a real hole. Later updates often win some speed "
           "back.")),
    "firmware-changed": Words(
        N_("This is consistent with the new microcode or firmware. The operating system is the "
           "same."),
        N_("Keep the update. Check that it did not reset the firmware's power settings, and look "
           "for a newer one from the computer's maker.")),
    "security-changed": Words(
        N_("This is consistent with the change in memory integrity or security software, which "
           "checks programs and files as they are used."),
        N_("Keep it on. Update it and your drivers, and check that only one antivirus is "
           "running.")),
    "os-changed": Words(
        N_("This is consistent with the operating system's update. No recorded change of a "
           "protection explains it."),
        N_("Test again tomorrow, when work after the update has finished. If it lasts, send this "
           "comparison to your help desk or the system's maker.")),
    "power-or-heat": Words(
        N_("Plain computing moved as much as the rest. That is consistent with power settings or "
           "heat, not with a protection."),
        N_("Plug in, use the same power plan as before, let the computer cool, and test again.")),
    "busy": Words(
        N_("Something else was using the computer during a test, such as indexing after an "
           "update. That alone can explain the difference."),
        N_("Close other programs, or wait for them to finish, and test again.")),
    "interrupted": Words(
        N_("The computer slept during a test, so its figures cannot be trusted."),
        N_("Test again with the lid open.")),
    "files-only": Words(
        N_("Only work with files moved. That is consistent with a change in the disk, its driver "
           "or a program that scans files, not in the processor."),
        N_("Check free disk space, let any backup or scan finish, and test again in the same "
           "folder.")),
    "fewer-threads": Words(
        N_("The tests had {after} threads in place of {before}. That is consistent with a loss "
           "only when all are in use."),
        N_("Some protections halve the threads on purpose. If you did not expect this, ask "
           "whoever manages the computer.")),
    "more-threads": Words(
        N_("The tests had {after} threads in place of {before}. That is consistent with a gain "
           "only when all are in use."),
        _ENJOY),
    "nothing-found": Words(
        N_("Nothing that PatchToll records explains it. It does not measure graphics, the "
           "browser, Wi-Fi, start-up time or battery life."),
        N_("Pin the earlier run as the baseline, restart, and test again to see whether it "
           "lasts.")),
    "not-recorded": Words(
        N_("These results record too little about the system to suggest a reason."),
        N_("Run PatchToll before and after the next update: it records what changed.")),
    "no-change": Words(
        N_("These tests found nothing to explain. They do not measure graphics, the browser, "
           "Wi-Fi, start-up time or battery life."),
        N_("If the computer still feels slow, test again while it does.")),
    "different-computers": Words(
        N_("Two computers differ in too many ways for a diagnosis."),
        N_("To see what an update cost, compare two runs of one computer.")),
    "not-comparable": Words(
        N_("Only results of the same test, tool and kind of operating system can be compared."),
        N_("Run the same tests on both sides.")),
    "lab": Words(
        N_("The same tests ran in turn without and with the protection, which was switched on "
           "for PatchToll's own workers only."),
        N_("Nothing needs doing: the computer's own settings were not touched.")),
}
_POWER_ALONE = N_("Power or heat differed between the runs, which is consistent with this.")
_CHECK_PROTECTION = N_("Check the protections: speed gained by losing one is not worth it.")
_TEST_LATER = N_("Make a calm run the baseline: the earlier one understates this computer.")
# fmt: on


def reason_and_step(comparison: Comparison) -> tuple[str, str]:
    diagnosis = comparison.diagnosis
    reason, next_step = DIAGNOSES[diagnosis.code]
    facts: dict[str, object] = dict(diagnosis.facts)
    if diagnosis.code == "protection-changed":
        flaws = [flaw(what.removeprefix("protection:")) for what in _listed(diagnosis, "changes")]
        names = dict.fromkeys(_(known.name) for known in flaws)
        facts["flaws"] = format_list(list(names)[:_MOST_CHANGES])
    if diagnosis.code == "power-or-heat" and not facts["alike"]:
        reason = _POWER_ALONE
    if facts.get("direction") is Verdict.FASTER:
        next_step = _step_after_gain(comparison)
    busy = any(warning.code in ("busy", "host-busy") for warning in comparison.warnings)
    if diagnosis.code == "no-change" and busy:
        next_step = DIAGNOSES["busy"].next_step
    return _(reason).format(**facts), _(next_step)


def _step_after_gain(comparison: Comparison) -> str:
    diagnosis = comparison.diagnosis
    if diagnosis.code in ("busy", "interrupted"):
        return _TEST_LATER
    named = [c for c in comparison.changes if c.what in _listed(diagnosis, "changes")]
    guards = diagnosis.code in ("protection-changed", "security-changed")
    if guards and any(change.kind != "method" for change in named):
        return _CHECK_PROTECTION
    return _ENJOY if comparison.after.latest.measured_by_us else DIAGNOSES["not-recorded"].next_step


def _listed(finding: Finding, fact: str) -> tuple[str, ...]:
    value = finding.facts.get(fact)
    return value if isinstance(value, tuple) else ()


def evidence(comparison: Comparison) -> tuple[str, ...]:
    diagnosis = comparison.diagnosis
    direction = diagnosis.facts.get("direction")
    if not isinstance(direction, Verdict):
        return ()
    changes = {change.what: change for change in comparison.changes}
    named = _listed(diagnosis, "changes")[:_MOST_CHANGES]
    lines = [describe_change(changes[what]) for what in named]
    lines += [
        warning_text(warning, comparison)
        for warning in comparison.warnings
        if warning.code in _listed(diagnosis, "warnings")
    ]
    if diagnosis.code == "protection-changed":
        hits = flaw(named[0].removeprefix("protection:")).hits
        moved = [item for item in moved_items(comparison, direction) if item.key.test in hits]
        furthest = {item.key.test: item for item in reversed(moved)}
        shown = [item for item in moved if furthest[item.key.test] is item][:3]
        tests = named_ratios(shown, comparison)
        lines.append(_("Tests that it should affect: {tests}.").format(tests=tests))
    if _listed(diagnosis, "unfitting"):
        lines.append(_("A protection changed too, but the pattern of tests does not fit it."))
    if compute := number(diagnosis, "compute"):
        lines.append(_("Plain computing ran at {ratio}.").format(ratio=ratio_text(compute)))
    return tuple(lines)


def everyday_cost(comparison: Comparison) -> str | None:
    added_ns = number(comparison.diagnosis, "added_ns")
    if abs(added_ns) < 1:
        return None
    if added_ns > 0:
        text = _(
            "Estimate: each system call takes about {ns} ns longer. That costs about {light} in "
            "light desktop use (10,000 calls a second) and {heavy} in a build or a busy database "
            "(100,000)."
        )
    else:
        text = _(
            "Estimate: each system call takes about {ns} ns less. That saves about {light} in "
            "light desktop use (10,000 calls a second) and {heavy} in a build or a busy database "
            "(100,000)."
        )
    return text.format(
        ns=format_number(float(f"{abs(added_ns):.2g}")),
        light=_share_of_time(added_ns, LIGHT_CALL_RATE),
        heavy=_share_of_time(added_ns, _HEAVY_CALL_RATE),
    )


def _share_of_time(added_ns: float, calls_per_s: int) -> str:
    added_s = abs(added_ns) * 1e-9 * calls_per_s
    return percent_text(added_s / (1 + added_s))
