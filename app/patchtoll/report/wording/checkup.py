"""Words for the state that the computer is in now: before a run, and with no earlier run."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from patchtoll.analysis.checkup import Check, CheckupCode, costly_protections, health
from patchtoll.analysis.everyday import LIGHT_CALL_RATE, share_of_core
from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import _, format_list, format_number
from patchtoll.model.conditions import Observation
from patchtoll.model.records import Records
from patchtoll.model.system import System
from patchtoll.plain_text import one_line
from patchtoll.report.numbers import percent_text, size_text
from patchtoll.report.wording.records import Lines, older_kernel_steps, timeline


@dataclass(frozen=True, slots=True)
class CheckupLine:
    code: CheckupCode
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


def line_of(check: Check) -> CheckupLine:
    names = [*check.programs, *(_(flaw(each).name) for each in check.flaws)]
    message = _(check.message).format(
        percent=percent_text(check.value),
        size=size_text(check.value),
        degrees=round(check.value),
        names=names and format_list(names),
        last=check.plans[0],
        now=check.plans[1],
    )
    return CheckupLine(check.code, one_line(message), check.ok)


def checkup_of(
    now: Observation,
    system: System,
    call_ns: float | None,
    runs: int,
    records: Records | None = None,
    kernels: Collection[str | None] = (),
) -> Checkup:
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
            CheckupSection(_("Right now"), tuple(map(line_of, health(now)))),
            *_from_records(system, records or Records(), kernels),
            CheckupSection(
                _("Protections that cost speed"), (line_of(costly_protections(system)),)
            ),
            CheckupSection(_("Calls to the system"), (_call_cost(call_ns),)),
        ),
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


def _call_cost(call_ns: float | None) -> CheckupLine:
    if call_ns is None:
        return CheckupLine("call-unmeasured", _("It could not be measured just now."), ok=True)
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
