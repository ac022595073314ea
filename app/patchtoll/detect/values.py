"""Giving a reading one spelling, whatever it came from, and putting partial readings together."""

import re
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import TypeVar

from patchtoll.catalogue.flaws import Flaw, known_flaws
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.system import (
    Cpu,
    Os,
    OsFamily,
    Protection,
    ProtectionState,
    Reason,
    System,
    Update,
)

GRAPHICS_MAKERS = ("1002", "10de", "8086")  # PCI vendors: AMD, NVIDIA, Intel
UPDATES_KEPT = 10
_ARCHITECTURES = {"amd64": "x86_64", "x64": "x86_64", "aarch64": "arm64"}
_PLACEHOLDERS = re.compile(
    r"to be filled|default string|system (product|manufacturer|version)|not (specified|applicable)"
    r"|^(o\.?e\.?m\.?|none|n/a|unknown|-)$",
    re.IGNORECASE,
)
_HYPERVISORS = {
    "vmware": "VMware",
    "virtualbox": "VirtualBox",
    "innotek": "VirtualBox",
    "parallels": "Parallels",
    "microsoft corporation virtual machine": "Hyper-V",
    "amazon ec2": "Amazon EC2",
    "google compute engine": "Google Compute Engine",
    "apple virtualization": "Apple Virtualization",
    "openstack": "KVM",
    "kvm": "KVM",
    "qemu": "QEMU",
    "bochs": "QEMU",
    "xen": "Xen",
    "bhyve": "bhyve",
}

_Part = TypeVar("_Part", System, Cpu, Os)
_Value = TypeVar("_Value")


def tidy(text: object) -> str | None:
    """Single-spaced text, or None for nothing and for firmware's placeholders."""
    words = " ".join(text.replace("\0", " ").split()) if isinstance(text, str) else ""
    return words if words and not _PLACEHOLDERS.search(words) else None


def count(text: str | None) -> int | None:
    """A positive whole number, or None."""
    return int(text) or None if text and re.fullmatch(r"[0-9]{1,18}", text) else None


def architecture(name: str | None) -> str | None:
    return _ARCHITECTURES.get(name.lower(), name.lower()) if name else None


def rated_mhz(cpu_name: str | None) -> int | None:
    """Intel's names ended in the base clock until 2021."""
    found = re.search(r"Intel.*@ ([0-9]\.[0-9]{1,3}) ?GHz", cpu_name or "")
    return round(1000 * float(found[1])) or None if found else None


def microcode(revision: int | None, guest: bool = False) -> str | None:
    """Hyper-V shows its guests all ones and KVM shows 1, neither of which is a revision."""
    if not revision or revision == 0xFFFFFFFF or (guest and revision == 1):
        return None
    return hex(revision)


def computer_model(maker: str | None, product: str | None) -> str | None:
    maker, product = tidy(maker), tidy(product)
    if not maker or not product or product.lower().startswith(maker.split()[0].lower()):
        return product
    return f"{maker} {product}"


def hypervisor_of_model(maker: str | None, product: str | None) -> str | None:
    model = f"{maker} {product}".lower()
    if ".metal" in model:  # Amazon's physical servers
        return None
    return next(
        (name for sign, name in _HYPERVISORS.items() if re.search(rf"\b{sign}\b", model)), None
    )


def newest_updates(updates: Iterable[Update]) -> tuple[Update, ...]:
    """Newest first, each name once."""
    by_name: dict[str, Update] = {}
    for update in sorted(updates, key=lambda each: (each.date or "", each.name), reverse=True):
        by_name.setdefault(update.name, update)
    return tuple(by_name.values())[:UPDATES_KEPT]


def merge(first: System, second: System) -> System:
    """`second` supplies what `first` does not know."""
    by_flaw: dict[str, Protection] = {}
    for protection in (*first.protections, *second.protections):
        by_flaw.setdefault(protection.id, protection)
    return replace(
        _fill(first, second),
        cpu=_fill(first.cpu, second.cpu),
        os=_fill(first.os, second.os),
        protections=tuple(by_flaw.values()),
    )


def with_unreported_flaws(system: System) -> System:
    """List every common flaw, in the catalogue's order: silence is unknown, never safe."""
    reported = {protection.id: protection for protection in system.protections}
    listed = [
        reported.pop(key, _unreported(entry, system))
        for key, entry in known_flaws().items()
        if key in reported or not entry.niche
    ]
    return replace(system, protections=(*listed, *reported.values()))


def _unreported(flaw: Flaw, system: System) -> Protection:
    if flaw.x86_only and system.cpu.architecture == "arm64":
        return Protection(id=flaw.id, state=ProtectionState.NOT_AFFECTED, inferred=True, raw="ARM")
    on_mac = system.os.family == OsFamily.MACOS
    return Protection(id=flaw.id, reason=Reason.UNPUBLISHED if on_mac else Reason.NOT_REPORTED)


def agreeing(pairs: Iterable[tuple[str, _Value]]) -> dict[str, _Value]:
    """Refuses two answers to one question, since keeping either would be a guess."""
    answers: dict[str, _Value] = {}
    for name, value in pairs:
        if answers.setdefault(name, value) != value:
            message = _("The text gives two answers for {name}. Send one computer's output, once.")
            raise InputError(message.format(name=name))
    return answers


def _fill(first: _Part, second: _Part) -> _Part:
    gaps = {
        field.name: getattr(second, field.name)
        for field in fields(first)
        if getattr(first, field.name) in (None, ()) and getattr(second, field.name) is not None
    }
    return replace(first, **gaps)
