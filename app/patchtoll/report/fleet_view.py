"""A fleet as people read it: the terminal, the page and the HTML all draw these tables."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from patchtoll.analysis.fleet.survey import (
    STALE_AFTER,
    Fleet,
    FleetGroup,
    FleetMachine,
    FleetUpdate,
)
from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import _, format_date, format_number, ngettext
from patchtoll.model.comparison import LOSSES, Estimate, Verdict
from patchtoll.model.run import Mode
from patchtoll.model.system import Cpu, System
from patchtoll.plain_text import one_line
from patchtoll.report.names import machine_text, mode_title, os_text, verdict_text
from patchtoll.report.numbers import percent_text, range_text, ratio_text

_MARKS = {Verdict.SLOWER: "▼ ", Verdict.FASTER: "▲ ", Verdict.MIXED: "◆ "}
_LAST = float("inf")
_RANKS = (
    Verdict.SLOWER,
    Verdict.MIXED,
    Verdict.FASTER,
    Verdict.UNCLEAR,
    Verdict.UNCHANGED,
    Verdict.NOT_COMPARABLE,
)


class Skipped(NamedTuple):
    file: str  # a path inside the folder
    code: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class FleetReport:
    fleet: Fleet
    skipped: tuple[Skipped, ...]


class FleetCell(NamedTuple):
    text: str
    order: float | None = None  # sorts in place of the text
    verdict: Verdict | None = None
    detail: str = ""


@dataclass(frozen=True, slots=True)
class FleetRow:
    cells: tuple[FleetCell, ...]
    machines: tuple[FleetMachine, ...] = ()


@dataclass(frozen=True, kw_only=True)
class FleetTable:
    title: str
    columns: tuple[str, ...]
    figures: tuple[int, ...] = ()  # the columns that hold them
    rows: tuple[FleetRow, ...]


@dataclass(frozen=True, kw_only=True)
class FleetView:
    verdict: Verdict
    headline: str
    findings: tuple[str, ...]
    tally: str
    caveat: str
    machines: FleetTable
    updates: FleetTable
    cpus: FleetTable
    skipped: FleetTable


def machine_name(machine: FleetMachine) -> str:
    return one_line(machine.computer.name or machine.computer.id)


def update_text(update: FleetUpdate) -> str:
    if update.os:
        return os_text(System(os=update.os))
    if update.microcode:
        return one_line(_("Microcode {version}").format(version=update.microcode))
    if update.kind == "protections":
        return _("Protection settings")
    return _("No update") if update.kind == "none" else _("No baseline yet")


def cpu_text(name: str | None) -> str:
    return machine_text(System(cpu=Cpu(name=name))) or _("Unknown CPU")


def group_sentence(name: str, group: FleetGroup[Any]) -> str:
    if group.median.ratio is None:
        return name
    count = sum(each.ratio is not None for each in group.machines)
    return ngettext(
        "{name}: median {percent} of before on {count} machine, {slower} slower",
        "{name}: median {percent} of before on {count} machines, {slower} slower",
        count,
    ).format(
        name=name,
        percent=percent_text(group.median.ratio),
        count=format_number(count),
        slower=format_number(group.counts[Verdict.SLOWER]),
    )


def present_fleet(report: FleetReport) -> FleetView:
    fleet = report.fleet
    updates = [(update_text(group.key), group) for group in fleet.by_update]
    cpus = [(cpu_text(group.key), group) for group in fleet.by_cpu]
    verdict, headline = fleet_headline(fleet)
    return FleetView(
        verdict=verdict,
        headline=headline,
        findings=(*(_findings(updates) or _findings(cpus)), *_reason_counts(fleet)),
        tally=_tally(report),
        caveat=_(
            "Ratios are test scores, not everyday speed. Verdicts allow for chance across all "
            "machines, so one alone needs stronger evidence here."
        ),
        machines=_machine_table(fleet.machines),
        updates=_group_table(_("By update"), _("Update"), updates),
        cpus=_group_table(_("By CPU"), _("CPU"), cpus),
        skipped=FleetTable(
            title=_("Skipped files"),
            columns=(_("File"), _("Reason")),
            rows=tuple(
                FleetRow((FleetCell(one_line(file)), FleetCell(one_line(reason))))
                for file, _code, reason in report.skipped
            ),
        ),
    )


def _findings(groups: list[tuple[str, FleetGroup[Any]]]) -> tuple[str, ...]:
    return tuple(group_sentence(name, group) for name, group in groups if _is_hurt(group))[:3]


def _reason(machine: FleetMachine) -> str:
    if machine.comparison is None or machine.verdict not in LOSSES:
        return ""
    return _(machine.comparison.diagnosis.likeliest.spec.short)


def _reason_counts(fleet: Fleet) -> tuple[str, ...]:
    counts = Counter(filter(None, map(_reason, fleet.machines))).most_common()
    listed = " · ".join(f"{reason} ({format_number(count)})" for reason, count in counts)
    return (_("Likely reasons: {reasons}").format(reasons=listed),) if counts else ()


def _is_hurt(group: FleetGroup[Any]) -> bool:
    most = group.counts[Verdict.SLOWER] * 2 > len(group.machines)
    return most or group.median.verdict is Verdict.SLOWER


def fleet_headline(fleet: Fleet) -> tuple[Verdict, str]:
    verdicts = [machine.verdict for machine in fleet.machines]
    compared = len(verdicts) - verdicts.count(Verdict.NOT_COMPARABLE)
    slower, mixed = verdicts.count(Verdict.SLOWER), verdicts.count(Verdict.MIXED)
    if not compared:
        return Verdict.NOT_COMPARABLE, _("No machine has two comparable runs yet")
    verdict = Verdict.SLOWER
    if slower:
        text = ngettext(
            "{count} of {total} compared machines is slower",
            "{count} of {total} compared machines are slower",
            slower,
        )
    elif any(map(_is_hurt, fleet.groups)):
        text = _("A slowdown shows across machines, though on none alone")
    elif mixed:
        verdict, text = (
            Verdict.MIXED,
            _("Some tests are slower on {count} of {total} compared machines"),
        )
    else:
        verdict = Verdict.UNCLEAR
        text = ngettext(
            "No slowdown found on {total} machine",
            "No slowdown found on {total} machines",
            compared,
        )
    return verdict, text.format(count=format_number(slower or mixed), total=format_number(compared))


def _tally(report: FleetReport) -> str:
    machines = report.fleet.machines
    counts = (
        (_("Machines: {count}"), len(machines)),
        (_("Runs: {count}"), sum(len(each.computer.runs) for each in machines)),
        (_("No baseline: {count}"), sum(each.comparison is None for each in machines)),
        (_("Unprotected: {count}"), sum(bool(each.computer.open_flaws) for each in machines)),
        (_("Stale: {count}"), sum(each.stale for each in machines)),
        (_("Skipped files: {count}"), len(report.skipped)),
    )
    return " · ".join(text.format(count=format_number(count)) for text, count in counts if count)


def _ratio_cell(estimate: Estimate | None) -> FleetCell:
    if estimate is None or estimate.ratio is None:
        return FleetCell(ratio_text(None), _LAST)
    text = _MARKS.get(estimate.verdict, "") + ratio_text(estimate.ratio)
    return FleetCell(
        text, estimate.ratio, estimate.verdict, range_text(estimate.low, estimate.high)
    )


def _verdict_cell(verdict: Verdict, text: str = "") -> FleetCell:
    text = text or _MARKS.get(verdict, "") + verdict_text(verdict)
    return FleetCell(text, _RANKS.index(verdict), verdict)


def _marks_cell(machine: FleetMachine) -> FleetCell:
    marks = {}
    if flaws := machine.computer.open_flaws:
        names = ", ".join(_(flaw(each).name) for each in flaws)
        marks[_("Unprotected")] = _("Not protected against: {flaws}.").format(flaws=names)
    if machine.stale:
        marks[_("Stale")] = _("No run in the last {days} days.").format(days=STALE_AFTER.days)
    order = -(2 * bool(flaws) + machine.stale)
    return FleetCell(", ".join(marks), order, Verdict.MIXED, one_line(" ".join(marks.values())))


def _date_cell(moment: datetime | None, date_text: Callable[[datetime], str]) -> FleetCell:
    if moment is None:
        return FleetCell("", 0)
    noon = moment.astimezone().replace(hour=12, minute=0, second=0, microsecond=0)
    return FleetCell(date_text(noon), moment.timestamp())


def _machine_table(machines: Iterable[FleetMachine]) -> FleetTable:
    # Thousands of machines share a few of each.
    update, cpu, date = cache(update_text), cache(cpu_text), cache(format_date)

    def row(machine: FleetMachine) -> FleetRow:
        latest = machine.computer.latest
        cells = (
            FleetCell(machine_name(machine), detail=one_line(machine.computer.id)),
            _verdict_cell(machine.verdict, "" if machine.comparison else _("No baseline yet")),
            _ratio_cell(machine.score(Mode.SINGLE)),
            _ratio_cell(machine.score(Mode.ALL)),
            FleetCell(_reason(machine)),
            _marks_cell(machine),
            FleetCell(update(machine.update) if machine.comparison else ""),
            FleetCell(cpu(latest.system.cpu.name)),
            _date_cell(latest.started, date),
        )
        return FleetRow(cells, (machine,))

    scores = (mode_title(Mode.SINGLE), mode_title(Mode.ALL))
    return FleetTable(
        title=_("Machines"),
        columns=(
            _("Machine"),
            _("Verdict"),
            *scores,
            _("Likely reason"),
            _("Notes"),
            _("Update"),
            _("CPU"),
            _("Last run"),
        ),
        figures=(2, 3),
        rows=tuple(map(row, machines)),
    )


def _group_table(title: str, what: str, groups: list[tuple[str, FleetGroup[Any]]]) -> FleetTable:
    def row(name: str, group: FleetGroup[Any]) -> FleetRow:
        median = _ratio_cell(group.median)
        counts = (len(group.machines), group.counts[Verdict.SLOWER], group.counts[Verdict.FASTER])
        cells = (
            FleetCell(name),
            _verdict_cell(group.median.verdict, _group_verdict_note(group)),
            median,
            FleetCell(median.detail, group.median.low or _LAST),
            *(FleetCell(format_number(count), count) for count in counts),
        )
        return FleetRow(cells, group.machines)

    counted = (_("Machines"), verdict_text(Verdict.SLOWER), verdict_text(Verdict.FASTER))
    return FleetTable(
        title=title,
        columns=(what, _("As a group"), _("Median score"), _("Range"), *counted),
        figures=(2, 3, 4, 5, 6),
        rows=tuple(row(*each) for each in groups),
    )


def _group_verdict_note(group: FleetGroup[Any]) -> str:
    too_few = group.median.ratio is not None and group.median.low is None
    return _("Too few to tell") if too_few else ""
