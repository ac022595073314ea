"""Words for the state that the computer is in now: before a run, and with no earlier run."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from patchtoll.analysis.checkup import SLOWING, CheckupCode, CheckupItem, costly_protections, health
from patchtoll.analysis.eligibility import spared_kva_shadow
from patchtoll.analysis.everyday import LIGHT_CALL_RATE, share_of_core
from patchtoll.analysis.warnings import ELEVATED
from patchtoll.catalogue.facts import POWER_FACTS
from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import _, counted, format_list, format_number, join_sentences
from patchtoll.model.conditions import Observation, Resource
from patchtoll.model.diagnosis import CauseCode
from patchtoll.model.records import Records
from patchtoll.model.run import Finding
from patchtoll.model.system import System
from patchtoll.plain_text import one_line
from patchtoll.report.numbers import percent_text, size_text
from patchtoll.report.wording.records import Lines, older_kernel_steps, timeline
from patchtoll.report.wording.refusals import refusal_advice
from patchtoll.report.wording.system import in_words

_PLAN = next(fact for fact in POWER_FACTS if fact.id == "power-plan")


@dataclass(frozen=True, slots=True)
class CheckupLine:
    code: CheckupCode | CauseCode
    message: str
    ok: bool = False


@dataclass(frozen=True, slots=True)
class CheckupSection:
    title: str
    lines: tuple[CheckupLine, ...]


@dataclass(frozen=True, slots=True)
class Checkup:
    headline: str
    summary: str
    sections: tuple[CheckupSection, ...]
    findings: tuple[Finding, ...] = ()  # worst first


def line_of(check: CheckupItem) -> CheckupLine:
    names = [*check.programs, *(_(flaw(each).name) for each in check.flaws)]
    message = _(check.message).format(
        percent=percent_text(check.value),
        size=size_text(check.value),
        degrees=round(check.value),
        names=names and format_list(names),
        last=in_words(_PLAN, check.plans[0]),
        now=in_words(_PLAN, check.plans[1]),
    )
    return CheckupLine(check.code, one_line(message), check.ok)


def slowing_now(count: int) -> str:
    return counted(
        "{count} thing is slowing this computer now",
        "{count} things are slowing this computer now",
        count,
    )


def faults_in(now: Observation) -> list[Finding]:
    """Power saving, heat, short memory and the like, which count beside the probes' findings."""
    lines = (line_of(check) for check in health(now) if check.code in SLOWING)
    return [Finding(code=line.code, message=line.message) for line in lines]


def right_now(now: Observation, found: Sequence[Finding]) -> tuple[CheckupLine, ...]:
    """A line for each thing that the probes `found`, and then the computer's state."""
    state = [line_of(check) for check in health(now)]
    probed = [
        CheckupLine(CauseCode(each.code), join_sentences([each.message, each.next_step or ""]))
        for each in found
    ]
    for at, line in enumerate(probed):
        if line.code == CauseCode.BACKGROUND_LOAD:
            state = [each for each in state if each.code != "idle"]
            # Naming the program, it says all that `busy` would. Scripts still look for that code.
            if Resource.PROCESSOR in now.culprits and any(each.code == "busy" for each in state):
                state = [each for each in state if each.code != "busy"]
                probed[at] = CheckupLine("busy", line.message)
    idle = now.conditions.idle
    if idle and None not in (idle.other_cores, idle.freezes) and not (found or faults_in(now)):
        message = _("No background work, freezes, late timers or held-down clock was found.")
        probed.append(CheckupLine("no-findings", message, ok=True))
    return *probed, *state


def checkup_of(
    now: Observation,
    system: System,
    call_ns: float | None,
    runs: int,
    records: Records | None = None,
    kernels: Collection[str | None] = (),
    found: Sequence[Finding] = (),
    refused_by: str | None = None,
    updated: bool = False,
) -> Checkup:
    """`updated` says that the system has changed since the latest of the `runs`."""
    headline = _("An update's cost cannot be measured without a run from before it")
    summary = _(
        "A run taken today is the baseline for the next update. Here is what can be said now."
    )
    if runs > 1 or updated:
        headline = _("What is slowing this computer now")
        summary = _("This looks at the present moment. Compare runs to see what an update cost.")
    if updated:
        summary = _("You have a run from before this update. Test again to see what it cost.")
    if findings := (*found, *faults_in(now)):
        headline = slowing_now(len(findings))
    elevated = [CheckupLine("elevated", _(ELEVATED), ok=True)] if spared_kva_shadow(system) else []
    return Checkup(
        headline,
        summary,
        (
            CheckupSection(_("Right now"), right_now(now, found)),
            *_from_records(system, records or Records(), kernels),
            CheckupSection(
                _("Protections that cost speed"), (line_of(costly_protections(system)),)
            ),
            CheckupSection(_("Calls to the system"), (_call_cost(call_ns, refused_by), *elevated)),
        ),
        findings,
    )


def _from_records(
    system: System, records: Records, kernels: Collection[str | None]
) -> Iterator[CheckupSection]:
    def plain(lines: Lines) -> tuple[CheckupLine, ...]:
        return tuple(CheckupLine(code, one_line(text), ok=True) for code, text in lines)

    lines = plain(timeline(system, records))
    if system.restart_pending:
        lines += (
            CheckupLine("restart-pending", _("An update is waiting for a restart to finish.")),
        )
    yield CheckupSection(_("Timeline: context, not a verdict"), lines)
    if steps := plain(older_kernel_steps(system, records, kernels)):
        yield CheckupSection(_("A true comparison"), steps)


def _call_cost(call_ns: float | None, refused_by: str | None) -> CheckupLine:
    if call_ns is None:
        said = [_("It could not be measured just now."), refusal_advice(refused_by)]
        return CheckupLine("call-unmeasured", join_sentences(said), ok=not refused_by)
    message = _(
        "Protections can slow each call that a program makes to the system. Here, everyday calls "
        "take an estimated {percent} of one core in all (assuming {calls} a second, "
        "at {nanoseconds} ns each)."
    )
    return CheckupLine(
        "call-cost",
        message.format(
            nanoseconds=format_number(call_ns),
            calls=format_number(LIGHT_CALL_RATE),
            percent=percent_text(share_of_core(call_ns)),
        ),
        ok=True,
    )
