"""Words for a computer: its protections, its recorded facts, and a change in one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from patchtoll.analysis.eligibility import spared_kva_shadow
from patchtoll.analysis.warnings import ELEVATED
from patchtoll.catalogue.facts import SYSTEM_FACTS
from patchtoll.catalogue.flaws import flaw, known_flaws
from patchtoll.i18n import N_, _, counted, join_sentences
from patchtoll.model.facts import Change, Fact, Source
from patchtoll.model.system import (
    UNNAMED_HYPERVISOR,
    OsFamily,
    Protection,
    ProtectionState,
    Reason,
    System,
)
from patchtoll.plain_text import one_line

_State = ProtectionState
# In the order of the page: what may need attention comes first.
_STATE_TEXTS = {
    _State.VULNERABLE: N_("Not protected"),
    _State.PARTIAL: N_("Partly protected"),
    _State.MITIGATED: N_("Protected"),
    _State.OPT_IN: N_("Protected on request"),
    _State.NOT_AFFECTED: N_("Not affected"),
    _State.UNKNOWN: N_("Unknown"),
}
_STATE_DETAILS = {
    _State.VULNERABLE: N_("The processor is affected, and the protection is off."),
    _State.PARTIAL: N_("The processor is affected, and a protection covers part of the flaw."),
    _State.MITIGATED: N_("The processor is affected, and the protection is on."),
    _State.OPT_IN: N_(
        "The processor is affected. Programs that ask for the protection get it; "
        "others are neither protected nor slowed. This is the usual setting."
    ),
    _State.NOT_AFFECTED: N_("This processor does not have the flaw."),
    _State.UNKNOWN: N_("The system does not say. That means neither safe nor at risk."),
}
_REASON_DETAILS: dict[str | None, str] = {
    Reason.UNRECOGNISED: N_("The system's answer is one that PatchToll does not know."),
    Reason.AFFECTED: N_("The processor is affected. Whether it is protected was not reported."),
    Reason.VENDOR_SILENT: N_("The processor's maker has not said whether it is affected."),
    Reason.HOST_DECIDES: N_("It depends on the host, which a virtual machine cannot see."),
    Reason.HOST_SMT_UNKNOWN: N_(
        "The protection is on here. Whether it is complete depends on the host, "
        "which a virtual machine cannot see."
    ),
    Reason.SMT: N_(
        "The protection is on, except between two threads that share a core. "
        "This is the usual setting."
    ),
    Reason.NO_MICROCODE: N_(
        "The processor is affected, and full protection needs newer microcode."
    ),
    Reason.MICROCODE_ONLY: N_("The microcode's part of the protection is on; the kernel's is off."),
    Reason.NO_OS_SUPPORT: N_("The processor is affected, and this system predates the protection."),
    Reason.SWITCHED_OFF: N_("The processor is affected, and a setting keeps the protection off."),
    Reason.VARIANT_OPEN: N_(
        "The main protection is on. A later variant of the flaw is not covered."
    ),
    Reason.VARIANT_OFF: N_(
        "The main protection is on. The one for a later variant is off, which is usual."
    ),
    Reason.MODULE_LOADED: N_("The protection is on, but a loaded driver was built without it."),
    Reason.EBPF: N_("A setting that lets any program use eBPF weakens the protection."),
    Reason.WEAK_METHOD: N_("A protection is on, but the kernel does not count it as enough."),
    Reason.VM_HOSTING: N_(
        "What is not covered matters only if this computer runs virtual machines."
    ),
    Reason.ON_ANYWAY: N_("This processor does not have the flaw, but the protection is on anyway."),
    Reason.BROWSER_ONLY: N_("Apple's published protection covers web pages in Safari."),
    Reason.UNPUBLISHED: N_(
        "macOS does not report this, and PatchToll knows of no word from Apple."
    ),
    Reason.DETAILS_NEEDED: N_("Inferring this takes the processor, and macOS's version and build."),
}
_FIRMWARE_ADVICE = N_("Install the latest firmware (BIOS) or microcode update.")
_UPDATE_ADVICE = N_("Install the latest system updates.")
_SETTING_ADVICE = N_(
    "A setting weakens a protection. Ask whoever set up this computer to change it."
)
_GUEST_ADVICE = N_("Only matters if you run virtual machines that you do not trust.")
_REASON_ADVICE: dict[str | None, str] = {
    Reason.NO_MICROCODE: _FIRMWARE_ADVICE,
    Reason.NO_OS_SUPPORT: _UPDATE_ADVICE,
    Reason.VARIANT_OPEN: _UPDATE_ADVICE,
    Reason.WEAK_METHOD: _UPDATE_ADVICE,
    Reason.MODULE_LOADED: N_("Update any drivers that did not come with the system."),
    Reason.EBPF: _SETTING_ADVICE,
    Reason.VM_HOSTING: _GUEST_ADVICE,
    Reason.SWITCHED_OFF: N_(
        "Windows leaves some off by default. Keep it updated, and ask an administrator about this "
        "one if other people run programs here."
    ),
}
_USUAL_GAPS = (
    Reason.VARIANT_OFF,
    Reason.SMT,
    Reason.HOST_SMT_UNKNOWN,
    Reason.VM_HOSTING,
    Reason.BROWSER_ONLY,
)
_MAIN_FLAWS = ("meltdown", "spectre_v2")
_MOST_NAMED = 2
_MICROCODE_CHECK = "old_microcode"
_MICROCODE_WORDS = {
    _State.VULNERABLE: (N_("Update available"), N_("The kernel knows of newer microcode.")),
    _State.NOT_AFFECTED: (N_("Up to date"), N_("The kernel knows of no newer microcode.")),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class ProtectionRow:
    name: str
    cves: tuple[str, ...]
    year: int | None
    state: ProtectionState
    state_text: str  # says so when it is inferred and could be wrong
    detail: str
    evidence: str  # as the system gave it; empty when it gave none
    slows: str
    advice: str  # empty when there is nothing to do


@dataclass(frozen=True, slots=True, kw_only=True)
class ProtectionsView:
    headline: str
    summary: str
    step: str  # the one thing that an owner can do, or that nothing is needed
    counts: dict[ProtectionState, int]  # the states that occur, in the order of the rows
    rows: tuple[ProtectionRow, ...]


def state_text(state: ProtectionState) -> str:
    return _(_STATE_TEXTS[state])


def present_protections(system: System) -> ProtectionsView:
    states, ages = list(_STATE_TEXTS), {key: place for place, key in enumerate(known_flaws())}
    ordered = sorted(
        system.protections, key=lambda each: (states.index(each.state), ages.get(each.id, -1))
    )
    flaws = [each for each in ordered if each.id != _MICROCODE_CHECK]
    return ProtectionsView(
        headline=_headline(flaws, system.cpu.architecture == "arm64"),
        summary=join_sentences(_summary(flaws, system)),
        step=_step(ordered, system),
        counts=dict(Counter(each.state for each in flaws)),
        rows=tuple(_row(each, system) for each in ordered),
    )


def _is_affected(protection: Protection) -> bool:
    if protection.state is _State.UNKNOWN:
        return protection.reason == Reason.AFFECTED
    return protection.state is not _State.NOT_AFFECTED


def _headline(flaws: list[Protection], on_arm: bool) -> str:
    relevant = [each for each in flaws if each.reason not in _USUAL_GAPS]
    counts = Counter(each.state for each in relevant)
    if count := counts[_State.VULNERABLE]:
        return counted(
            "{count} protection is off or missing", "{count} protections are off or missing", count
        )
    affected = [each for each in flaws if _is_affected(each)]
    unstated = sum(each.state is _State.UNKNOWN for each in affected)
    possible = (each for each in flaws if _is_affected(each) or not each.inferred)
    unknown = {each.id: each.state is _State.UNKNOWN for each in possible}
    # Of the few flaws that an ARM processor can have, Spectre v2 is the main one.
    silent = all(unknown.values()) or (on_arm and unknown.get("spectre_v2"))
    if silent or 2 * unstated > len(affected):
        return _("The state of most protections is not reported")
    if doubted := [_(flaw(each.id).name) for each in flaws if _leaves_doubt(each)]:
        names = ", ".join(doubted[:_MOST_NAMED]) + ("…" if doubted[_MOST_NAMED:] else "")
        return _("The state is unknown for {flaws}").format(flaws=one_line(names))
    if count := counts[_State.PARTIAL]:
        return counted(
            "Protections are on; {count} is incomplete",
            "Protections are on; {count} are incomplete",
            count,
        )
    if not affected:
        return _("None of the reported flaws affects this processor")
    if any(each.inferred for each in affected):
        return _("The usual protections should be on")
    return _("The usual protections are on")


def _leaves_doubt(protection: Protection) -> bool:
    """Whether it forbids an all-clear: a main flaw is unknown, or an answer was not understood."""
    if protection.state is not _State.UNKNOWN:
        return False
    has_it = protection.reason == Reason.AFFECTED and flaw(protection.id).costly
    return has_it or protection.id in _MAIN_FLAWS or protection.reason == Reason.UNRECOGNISED


def _step(protections: list[Protection], system: System) -> str:
    """`protections` has those that need attention first."""
    gaps = [each for each in protections if _is_gap(each) and each.reason not in _USUAL_GAPS]
    if own := [each for each in gaps if not _is_the_hosts(each, system)]:
        advice = (_advice(each, system) for each in own)
        return next(filter(None, advice), _(_UPDATE_ADVICE))
    if gaps:
        return _("Nothing can be done from here. Ask whoever runs the host to keep it updated.")
    if not protections or any(each.state is _State.UNKNOWN for each in protections):
        return _("The only step is to keep installing system and firmware updates.")
    return _("Nothing needs doing. Keep installing updates as they come.")


def _is_gap(protection: Protection) -> bool:
    return protection.state in (_State.VULNERABLE, _State.PARTIAL)


def _needs_microcode(protection: Protection) -> bool:
    return protection.id == _MICROCODE_CHECK or protection.reason == Reason.NO_MICROCODE


def _is_the_hosts(protection: Protection, system: System) -> bool:
    return _needs_microcode(protection) and bool(system.hypervisor)


def _summary(flaws: list[Protection], system: System) -> Iterator[str]:
    if count := sum(map(_is_affected, flaws)):
        yield counted(
            "This processor is affected by {count} of the flaws listed.",
            "This processor is affected by {count} of the flaws listed.",
            count,
        )
        yield _("Nearly every processor has some, and affected does not mean unprotected.")
    if any(each.state is _State.VULNERABLE for each in flaws):
        yield _("A missing protection is not a sign of an attack.")
    if count := sum(each.state is _State.UNKNOWN for each in flaws):
        yield counted(
            "For {count} flaw the state is unknown.",
            "For {count} flaws the state is unknown.",
            count,
        )
    if system.os.family == OsFamily.MACOS:
        yield _(
            "macOS reports no states: any shown are inferred from its version and the processor."
        )


def _row(protection: Protection, system: System) -> ProtectionRow:
    entry = flaw(protection.id)
    words, detail = _words(protection)
    certain = not protection.inferred or (entry.x86_only and system.cpu.architecture == "arm64")
    return ProtectionRow(
        name=one_line(_(entry.name)),
        cves=entry.cves,
        year=entry.year,
        state=protection.state,
        state_text=words if certain else _("{state} (inferred)").format(state=words),
        detail=detail,
        evidence=one_line(
            " · ".join(filter(None, (protection.raw, _switches(protection, system))))
        ),
        slows=_(entry.slows) or _("Not known: this flaw is newer than PatchToll's catalogue."),
        advice=_advice(protection, system),
    )


def _switches(protection: Protection, system: System) -> str:
    """The settings that may be why it is off."""
    if protection.reason == Reason.EBPF:
        return "kernel.unprivileged_bpf_disabled=0"
    is_off = protection.state is _State.VULNERABLE and not _needs_microcode(protection)
    explained = protection.reason in _REASON_ADVICE
    return " ".join(system.boot_switches or ()) if is_off and not explained else ""


def _words(protection: Protection) -> tuple[str, str]:
    state, reason = protection.state, protection.reason
    if protection.id == _MICROCODE_CHECK and state in _MICROCODE_WORDS:
        words, detail = _MICROCODE_WORDS[state]
        return _(words), _(detail)
    detail = _(_REASON_DETAILS.get(reason, _STATE_DETAILS[state]))
    if reason == Reason.HOST_SMT_UNKNOWN:
        return _("On; host unknown"), detail
    if reason == Reason.AFFECTED:
        return _("Affected; state unknown"), detail
    return state_text(state), detail


def _advice(protection: Protection, system: System) -> str:
    if not _is_gap(protection):
        return ""
    if _is_the_hosts(protection, system):
        return _("Microcode is the host's, and may be newer than it looks from here.")
    if _needs_microcode(protection):
        return _(_FIRMWARE_ADVICE)
    if protection.reason in _REASON_ADVICE:
        return _(_REASON_ADVICE[protection.reason])
    if protection.state is _State.PARTIAL:
        return ""
    if system.boot_switches:
        return _(
            "A start-up setting may be keeping a protection off. Ask whoever set up this computer "
            "whether that is intended."
        )
    return _("Install system and firmware updates. If it stays off, a setting keeps it off.")


def system_facts(system: System) -> tuple[tuple[str, str], ...]:
    """What is unknown is left out."""
    lines = ((fact, card_text(fact, system)) for fact in SYSTEM_FACTS)
    return tuple((_(fact.title), one_line(text)) for fact, text in lines if text)


def card_text(fact: Fact[Source, Any], source: Source) -> str | None:
    if fact.card:
        return fact.card(source)
    value = fact.read(source)
    return None if value is None else in_words(fact, value)


def in_words(fact: Fact[Any, Any], value: object) -> str | None:
    text = fact.text(value)
    parts = (
        _(fact.words[part]) if part in fact.words else part for part in (text or "").split(", ")
    )
    return text and ", ".join(parts)


def describe_change(change: Change) -> str:
    if change.inferred:
        line = _("{subject}: {before} → {after} (inferred)")
    else:
        line = _("{subject}: {before} → {after}")
    before, after = changed_value(change, change.before), changed_value(change, change.after)
    return one_line(line.format(subject=changed_subject(change), before=before, after=after))


def changed_subject(change: Change) -> str:
    subject = _(change.fact.title)
    return _("{flaw}, method").format(flaw=subject) if change.kind == "method" else subject


def changed_value(change: Change, value: object) -> str:
    if isinstance(value, Protection) and change.kind == "state":
        return state_text(value.state).lower()
    text = in_words(change.fact, value)
    return _("none") if text is None else text


def system_notes(system: System) -> tuple[str, ...]:
    """What limits the view from inside this system."""
    notes = []
    if system.hypervisor == UNNAMED_HYPERVISOR:
        notes.append(_("This is a virtual machine. Changes on its host are invisible from here."))
    elif system.hypervisor:
        note = _("This is a virtual machine ({name}). Changes on its host are invisible from here.")
        notes.append(note.format(name=system.hypervisor))
    if any((name or "").startswith("WSL") for name in (system.hypervisor, system.container)):
        notes.append(_("WSL does not show Windows' own protections. Run PatchToll on Windows too."))
    elif system.container:
        note = _("This is a container ({name}). The kernel and its protections are the host's.")
        notes.append(note.format(name=system.container))
    if system.emulation:
        note = _("PatchToll is running through {name}, so results include the cost of emulation.")
        notes.append(note.format(name=system.emulation))
    if spared_kva_shadow(system):
        notes.append(_(ELEVATED))
    if system.restart_pending:
        notes.append(_("An update is waiting for a restart, and is not yet in effect."))
    return tuple(map(one_line, notes))
