"""Putting partial readings together."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import TypeVar

from patchtoll.catalogue.flaws import known_flaws
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.system import Cpu, Os, OsFamily, Protection, ProtectionState, Reason, System

_Part = TypeVar("_Part", System, Cpu, Os)
_Value = TypeVar("_Value")


def merge(first: System, second: System) -> System:
    """`second` supplies what `first` does not know."""
    return replace(
        _fill(first, second),
        cpu=_fill(first.cpu, second.cpu),
        os=_fill(first.os, second.os),
        protections=_first_of_each((*first.protections, *second.protections)),
    )


def with_unreported_flaws(system: System) -> System:
    """List every common flaw, in the catalogue's order: silence is unknown, never safe."""
    reason = Reason.UNPUBLISHED if system.os.family == OsFamily.MACOS else Reason.NOT_REPORTED
    reported = {protection.id: protection for protection in system.protections}
    listed = [
        reported.pop(key, Protection(id=key, state=ProtectionState.UNKNOWN, reason=reason))
        for key, entry in known_flaws().items()
        if key in reported or not entry.niche
    ]
    return replace(system, protections=(*listed, *reported.values()))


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


def _first_of_each(protections: Iterable[Protection]) -> tuple[Protection, ...]:
    by_id: dict[str, Protection] = {}
    for protection in protections:
        by_id.setdefault(protection.id, protection)
    return tuple(by_id.values())
