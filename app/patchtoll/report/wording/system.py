"""Words for a computer's recorded facts, and for a change in one."""

from typing import Any

from patchtoll.catalogue.facts import SYSTEM_FACTS
from patchtoll.i18n import _
from patchtoll.model.facts import Change, Fact
from patchtoll.model.system import UNNAMED_HYPERVISOR, Protection, System
from patchtoll.plain_text import one_line
from patchtoll.report.wording.protection import state_text


def system_facts(system: System) -> tuple[tuple[str, str], ...]:
    """What is unknown is left out."""
    lines = ((fact, _card_text(fact, system)) for fact in SYSTEM_FACTS)
    return tuple((_(fact.title), one_line(text)) for fact, text in lines if text)


def _card_text(fact: Fact[System, Any], system: System) -> str | None:
    if fact.card:
        return fact.card(system)
    value = fact.read(system)
    return None if value is None else _in_words(fact, value)


def _in_words(fact: Fact[Any, Any], value: object) -> str | None:
    text = fact.text(value)
    return _(fact.words[text]) if text and text in fact.words else text


def describe_change(change: Change) -> str:
    if change.inferred:
        line = _("{subject}: {before} → {after} (inferred)")
    else:
        line = _("{subject}: {before} → {after}")
    subject = _(change.fact.title)
    if change.kind == "method":
        subject = _("{flaw}, method").format(flaw=subject)
    before, after = _changed_value(change, change.before), _changed_value(change, change.after)
    return one_line(line.format(subject=subject, before=before, after=after))


def _changed_value(change: Change, value: object) -> str:
    if isinstance(value, Protection) and change.kind == "state":
        return state_text(value.state).lower()
    text = _in_words(change.fact, value)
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
    if system.restart_pending:
        notes.append(_("An update is waiting for a restart, and is not yet in effect."))
    return tuple(map(one_line, notes))
