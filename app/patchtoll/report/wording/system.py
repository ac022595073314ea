"""A computer's description, as labelled facts and notes."""

from patchtoll.i18n import _, ngettext
from patchtoll.model.system import UNNAMED_HYPERVISOR, Cpu, Os, OsFamily, System, Update
from patchtoll.plain_text import one_line
from patchtoll.report.wording.change import SUBJECTS

_UPDATES_SHOWN = 5


def system_facts(system: System) -> tuple[tuple[str, str], ...]:
    """What is unknown is left out."""
    cpu, memory = system.cpu, system.memory_bytes

    def fact(what: str, value: str | None) -> tuple[str, str | None]:
        return _(SUBJECTS[what]), value

    facts = (
        fact("model", system.model),
        fact("cpu", cpu.name or cpu.vendor),
        (_("Cores"), _cores_text(cpu)),
        (_("Core types"), _core_types_text(cpu)),
        (_("Architecture"), cpu.architecture),
        (_("Hyper-Threading (SMT)"), _on_off(cpu.smt)),
        fact("microcode", cpu.microcode),
        fact("memory", f"{memory / 2**30:.1f} GiB".replace(".0 ", " ") if memory else None),
        fact("os", _os_text(system.os)),
        fact("kernel", system.os.kernel),
        fact("firmware", system.firmware),
        fact("hypervisor", _("yes") if _unnamed_guest(system) else system.hypervisor),
        (_("Container"), system.container),
        (_("Emulation"), system.emulation),
        fact("vbs", _on_off(system.vbs)),
        fact("memory-integrity", _on_off(system.memory_integrity)),
        fact("boot-switches", _listed(system.boot_switches, _("defaults"))),
        fact("security-software", _listed(system.security_software, _("none found"))),
        fact("storage-drivers", _listed(system.storage_drivers)),
        fact("graphics-drivers", _listed(system.graphics_drivers)),
        fact("restart-pending", _yes_no(system.restart_pending)),
        (_("Recent updates"), "; ".join(map(_update_text, system.updates[:_UPDATES_SHOWN]))),
    )
    return tuple((label, one_line(value)) for label, value in facts if value)


def system_notes(system: System) -> tuple[str, ...]:
    """What limits the view from inside this system."""
    notes = []
    if _unnamed_guest(system):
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


def _unnamed_guest(system: System) -> bool:
    return system.hypervisor == UNNAMED_HYPERVISOR


def _os_text(os: Os) -> str | None:
    families = {OsFamily.LINUX: "Linux", OsFamily.WINDOWS: "Windows", OsFamily.MACOS: "macOS"}
    name = os.name or (families.get(os.family) if os.family else None)
    return " ".join(filter(None, (name, os.version, os.build and f"({os.build})")))


def _cores_text(cpu: Cpu) -> str:
    parts = []
    if cpu.cores:
        parts.append(ngettext("{count} core", "{count} cores", cpu.cores).format(count=cpu.cores))
    if threads := cpu.threads:
        parts.append(ngettext("{count} thread", "{count} threads", threads).format(count=threads))
    return ", ".join(parts)


def _core_types_text(cpu: Cpu) -> str:
    return ", ".join(
        f"{kind.cores} × {kind.name}" if kind.cores else kind.name for kind in cpu.core_types
    )


def _update_text(update: Update) -> str:
    return f"{update.name} ({update.date})" if update.date else update.name


def _listed(names: tuple[str, ...] | None, empty: str | None = None) -> str | None:
    return None if names is None else ", ".join(names) or empty


def _on_off(value: bool | None) -> str | None:
    return None if value is None else _("on") if value else _("off")


def _yes_no(value: bool | None) -> str | None:
    return None if value is None else _("yes") if value else _("no")
