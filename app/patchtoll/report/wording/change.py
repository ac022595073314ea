"""A change between two runs, as one line."""

from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import N_, _
from patchtoll.model.comparison import Change
from patchtoll.model.system import ProtectionState
from patchtoll.plain_text import one_line
from patchtoll.report.wording.protection import state_text

_PROTECTION = "protection:"
SUBJECTS = {
    "os": N_("Operating system"),
    "kernel": N_("Kernel"),
    "microcode": N_("Microcode"),
    "firmware": N_("Firmware"),
    "cpu": N_("Processor"),
    "threads": N_("Threads"),
    "memory": N_("Memory"),
    "model": N_("Computer"),
    "hypervisor": N_("Virtual machine"),
    "vbs": N_("Virtualization-based security"),
    "memory-integrity": N_("Memory integrity"),
    "security-software": N_("Security software"),
    "storage-drivers": N_("Storage drivers"),
    "graphics-drivers": N_("Graphics drivers"),
    "boot-switches": N_("Protection settings"),
    "restart-pending": N_("Restart pending"),
    "power-source": N_("Power"),
    "power-plan": N_("Power plan"),
    "power-saver": N_("Power saver"),
    "file-system": N_("File system"),
    "device": N_("Disk"),
    "medium": N_("Kind of disk"),
    "scheduler": N_("I/O scheduler"),
    "disk-fullness": N_("Disk space used"),
    "sqlite": N_("SQLite version"),
}
_SWITCH = {"on": N_("on"), "off": N_("off")}
_CODED_VALUES = {
    "vbs": _SWITCH,
    "memory-integrity": _SWITCH,
    "power-saver": _SWITCH,
    "restart-pending": {"on": N_("yes"), "off": N_("no")},
    "power-source": {"mains": N_("plugged in"), "battery": N_("on battery")},
    "medium": {"ssd": N_("SSD"), "hdd": N_("hard disk"), "memory": N_("memory")},
}


def describe_change(change: Change) -> str:
    if change.inferred:
        line = _("{subject}: {before} → {after} (inferred)")
    else:
        line = _("{subject}: {before} → {after}")
    before, after = _value(change, change.before), _value(change, change.after)
    return one_line(line.format(subject=_subject(change), before=before, after=after))


def _subject(change: Change) -> str:
    if not change.what.startswith(_PROTECTION):
        return _(SUBJECTS.get(change.what, change.what))
    name = _(flaw(change.what.removeprefix(_PROTECTION)).name)
    return _("{flaw}, method").format(flaw=name) if change.kind == "method" else name


def _value(change: Change, value: str | None) -> str:
    if value is None:
        return _("none")
    if change.what.startswith(_PROTECTION) and change.kind == "state":
        return state_text(ProtectionState(value)).lower()
    words = _CODED_VALUES.get(change.what, {})
    return _(words[value]) if value in words else value
