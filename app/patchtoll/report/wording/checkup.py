"""Words for the state that the computer is in now: before a run, and with no earlier run."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from patchtoll.analysis.circumstances import host_is_busy, is_busy, is_hot, just_started
from patchtoll.analysis.everyday import LIGHT_CALL_RATE
from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import _, format_date, format_list, format_number
from patchtoll.model.conditions import Conditions, Observation, PowerSource
from patchtoll.model.system import ProtectionState, System, Update
from patchtoll.plain_text import one_line
from patchtoll.report.numbers import percent_text, size_text

_IOWAIT_SHARE = 0.10
_LOW_DISK_BYTES = 5e9
_FULL_DISK_SHARE = 0.97
_MOST_UPDATES = 5


@dataclass(frozen=True, slots=True)
class Advice:
    code: str
    message: str
    ok: bool = False


@dataclass(frozen=True, slots=True)
class CheckupSection:
    title: str
    lines: tuple[Advice, ...]


@dataclass(frozen=True, slots=True)
class Checkup:
    headline: str
    summary: str
    sections: tuple[CheckupSection, ...]


def preflight_advice(now: Observation, last: Conditions | None) -> tuple[Advice, ...]:
    """What would spoil a run. A power setting does so only if it differs from the last run's."""
    power = _power_differences(now.conditions, last) if last else _power(now.conditions)
    found = [*power, *_heat(now.conditions), *_load(now), *_memory(now.conditions)]
    if just_started(now.conditions):
        message = _("The computer has only just started. Give it five minutes to settle.")
        found.append(Advice("just-started", message))
    return tuple(advice for advice in found if not advice.ok)


def checkup_of(now: Observation, system: System, call_ns: float | None, runs: int) -> Checkup:
    state = now.conditions
    health = (*_power(state), *_heat(state), *_memory(state), *_disk(state), *_load(now))
    headline = _("An update's cost cannot be measured without a run from before it")
    summary = _(
        "A run taken today is the baseline for the next update. Here is what can be said now."
    )
    if runs > 1:
        headline = _("What is slowing this computer now")
        summary = _("This looks at the present moment. Compare runs to see what an update cost.")
    return Checkup(
        headline,
        summary,
        (
            CheckupSection(_("Right now"), health),
            CheckupSection(_("Recent updates"), tuple(_updates(system))),
            CheckupSection(_("Protections that cost speed"), tuple(_protections(system))),
            CheckupSection(_("Calls to the system"), (_call_cost(call_ns),)),
        ),
    )


def _power(state: Conditions) -> Iterator[Advice]:
    if state.power_saver:
        yield Advice("power-saver", _("Power saving is on, which slows everything. Turn it off."))
    if state.power_source is PowerSource.BATTERY:
        yield Advice("on-battery", _("On battery, where many laptops run slower. Plug it in."))
    elif state.power_source is None:
        yield Advice("power-unknown", _("Power: no battery was found."), ok=True)
    else:
        yield Advice("on-mains", _("Power: plugged in."), ok=True)


def _power_differences(now: Conditions, last: Conditions) -> Iterator[Advice]:
    sources = (last.power_source, now.power_source)
    if sources == (PowerSource.MAINS, PowerSource.BATTERY):
        yield Advice("on-battery", _("On battery; your last run was plugged in."))
    elif sources == (PowerSource.BATTERY, PowerSource.MAINS):
        yield Advice("on-mains", _("Plugged in; your last run was on battery."))
    savers = (last.power_saver, now.power_saver)
    if savers == (False, True):
        yield Advice("power-saver", _("Power saving is on; it was off in your last run."))
    elif savers == (True, False):
        yield Advice("power-saver", _("Power saving is off; it was on in your last run."))
    elif last.power_plan and now.power_plan and last.power_plan != now.power_plan:
        message = _("The power plan is {now}; in your last run it was {last}.")
        yield Advice("power-plan", message.format(now=now.power_plan, last=last.power_plan))


def _heat(state: Conditions) -> Iterator[Advice]:
    degrees = state.temperature_c
    if state.throttled:
        yield Advice("hot", _("The processor is being held back to stay cool. Clear the vents."))
    elif degrees is not None and is_hot(state, under_load=False):
        message = _("The processor is hot, at {degrees} °C. Let it cool, and clear the vents.")
        yield Advice("hot", message.format(degrees=round(degrees)))
    elif degrees is None and state.throttled is None:
        yield Advice("heat-unknown", _("Heat: this system does not report it."), ok=True)
    else:
        yield Advice("cool", _("Heat: no sign that it holds the processor back."), ok=True)


def _memory(state: Conditions) -> Iterator[Advice]:
    if state.memory_pressure:
        yield Advice("memory-pressure", _("Memory is short. Close programs or browser tabs."))
    elif state.memory_used_share is not None:
        message = _("Memory: {percent} in use.")
        yield Advice("memory", message.format(percent=percent_text(state.memory_used_share)), True)


def _disk(state: Conditions) -> Iterator[Advice]:
    free = state.scratch.free_bytes
    if free is None:
        return
    if free < _LOW_DISK_BYTES or (state.scratch.used_share or 0) > _FULL_DISK_SHARE:
        message = _("The disk is nearly full, with {size} free. Make some room.")
        yield Advice("disk-full", message.format(size=size_text(free)))
    else:
        yield Advice("disk", _("Disk: {size} free.").format(size=size_text(free)), ok=True)


def _load(now: Observation) -> Iterator[Advice]:
    state = now.conditions
    share = state.other_cpu_share or 0
    if is_busy(state):
        message = _("Other programs are using {percent} of the processor. Close them, or wait.")
        if now.programs:
            message = _(
                "Other programs are using {percent} of the processor, chiefly {names}. "
                "Close them, or wait."
            )
        names = one_line(format_list([program.name for program in now.programs[:3]]))
        yield Advice("busy", message.format(percent=percent_text(share), names=names))
    elif state.other_cpu_share is not None:
        yield Advice("idle", _("Programs: none is keeping the processor busy."), ok=True)
    if (state.iowait_share or 0) >= _IOWAIT_SHARE:
        yield Advice("disk-busy", _("Programs are waiting for the disk. Let them finish."))
    if host_is_busy(state):
        yield Advice("steal", _("The host of this virtual machine is holding back its processor."))


def _update_line(update: Update) -> str:
    try:
        day = datetime.combine(date.fromisoformat(update.date or ""), datetime.min.time())
    except ValueError:
        return one_line(update.name)
    return one_line(f"{format_date(day)} · {update.name}")


def _updates(system: System) -> Iterator[Advice]:
    newest = sorted(system.updates, key=lambda update: update.date or "", reverse=True)
    yield from (Advice("update", _update_line(each), ok=True) for each in newest[:_MOST_UPDATES])
    if not newest:
        yield Advice("no-updates", _("No record of recent system updates was found."), ok=True)
    if system.restart_pending:
        yield Advice("restart-pending", _("An update is waiting for a restart to finish."))


def _protections(system: System) -> Iterator[Advice]:
    paid = (each for each in system.protections if each.state is not ProtectionState.OPT_IN)
    on = [flaw(each.id) for each in paid if each.methods]
    if costly := [_(known.name) for known in on if known.costly]:
        message = _("On here: {names}. They close real holes, so keep them on.")
        yield Advice("costly-protections", message.format(names=format_list(costly)), ok=True)
    elif any(each.state is not ProtectionState.UNKNOWN for each in system.protections):
        yield Advice("no-costly-protections", _("None of the costly ones is known to be on."), True)
    else:
        yield Advice("protections-unknown", _("This system does not say which are on."), ok=True)


def _call_cost(call_ns: float | None) -> Advice:
    if call_ns is None:
        return Advice("call-unmeasured", _("It could not be measured just now."), ok=True)
    message = _(
        "Protections can slow each call that a program makes to the system. Here, everyday calls "
        "take an estimated {percent} of one core in all (assuming {calls} a second, "
        "at {nanoseconds} ns each)."
    )
    return Advice(
        "call-cost",
        message.format(
            nanoseconds=format_number(call_ns),
            calls=format_number(LIGHT_CALL_RATE),
            percent=percent_text(call_ns * 1e-9 * LIGHT_CALL_RATE),
        ),
        ok=True,
    )
