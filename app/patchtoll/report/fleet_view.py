"""Makes the `Report` of a fleet: tables by update, by CPU, of machines and of skipped files."""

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
from patchtoll.i18n import _, format_date, format_number, local_time, ngettext
from patchtoll.model.comparison import LOSSES, Estimate, Verdict
from patchtoll.model.run import Mode
from patchtoll.model.system import Cpu, System
from patchtoll.plain_text import one_line
from patchtoll.report.model import MARKS, Cell, Column, Report, Row, Section, Table, Topic
from patchtoll.report.names import machine_text, mode_title, os_text, verdict_text
from patchtoll.report.numbers import percent_text, range_text, ratio_text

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
class FleetFolder:
    """What a folder held: its machines, judged, and the files that were skipped."""

    fleet: Fleet
    skipped: tuple[Skipped, ...]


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


def present_fleet(loaded: FleetFolder) -> Report:
    fleet = loaded.fleet
    updates = [(update_text(group.key), group) for group in fleet.by_update]
    cpus = [(cpu_text(group.key), group) for group in fleet.by_cpu]
    verdict, headline = fleet_headline(fleet)
    findings = (*(_findings(updates) or _findings(cpus)), *_reason_counts(fleet))
    caveat = _(
        "Ratios are test scores, not everyday speed. Verdicts allow for chance across all "
        "machines, so one alone needs stronger evidence here."
    )
    sections = (
        Section(Topic.REASON, _("Findings"), findings),
        Section(Topic.TRUST, _("How far to trust this"), (caveat,)),
    )
    skipped = (Row(one_line(of.file), (Cell(one_line(of.reason)),)) for of in loaded.skipped)
    return Report(
        verdict=verdict,
        headline=headline,
        summary=_tally(loaded),
        sections=tuple(section for section in sections if section.lines),
        tables=(
            _group_table(_("By update"), _("Update"), updates),
            _group_table(_("By CPU"), _("CPU"), cpus),
            _machine_table(fleet.machines),
            Table(
                title=_("Skipped files"),
                corner=_("File"),
                columns=(Column(_("Reason"), numeric=False),),
                rows=tuple(skipped),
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


def _tally(loaded: FleetFolder) -> str:
    machines = loaded.fleet.machines
    counts = (
        (_("Machines: {count}"), len(machines)),
        (_("Runs: {count}"), sum(len(each.computer.runs) for each in machines)),
        (_("No baseline: {count}"), sum(each.comparison is None for each in machines)),
        (_("Unprotected: {count}"), sum(bool(each.computer.open_flaws) for each in machines)),
        (_("Stale: {count}"), sum(each.stale for each in machines)),
        (_("Skipped files: {count}"), len(loaded.skipped)),
    )
    return " · ".join(text.format(count=format_number(count)) for text, count in counts if count)


def _ratio_cell(estimate: Estimate | None) -> Cell:
    if estimate is None or estimate.ratio is None:
        return Cell(ratio_text(None), _LAST)
    spread = range_text(estimate.low, estimate.high)
    return Cell(ratio_text(estimate.ratio), estimate.ratio, estimate.verdict, spread, estimate)


def _verdict_cell(verdict: Verdict, text: str = "") -> Cell:
    text = text or f"{MARKS.get(verdict, '')} {verdict_text(verdict)}".strip()
    return Cell(text, _RANKS.index(verdict), verdict)


def _marks_cell(machine: FleetMachine) -> Cell:
    marks = {}
    if flaws := machine.computer.open_flaws:
        names = ", ".join(_(flaw(each).name) for each in flaws)
        marks[_("Unprotected")] = _("Not protected against: {flaws}.").format(flaws=names)
    if machine.stale:
        marks[_("Stale")] = _("No run in the last {days} days.").format(days=STALE_AFTER.days)
    order = -(2 * bool(flaws) + machine.stale)
    return Cell(", ".join(marks), order, Verdict.MIXED, one_line(" ".join(marks.values())))


def _date_cell(moment: datetime | None, date_text: Callable[[datetime], str]) -> Cell:
    if moment is None:
        return Cell("", 0)
    noon = local_time(moment).replace(hour=12, minute=0, second=0, microsecond=0)
    return Cell(date_text(noon), moment.timestamp())


def _machine_table(machines: Iterable[FleetMachine]) -> Table:
    # Thousands of machines share a few of each.
    update, cpu, date = cache(update_text), cache(cpu_text), cache(format_date)

    def row(machine: FleetMachine) -> Row:
        latest = machine.computer.latest
        cells = (
            _verdict_cell(machine.verdict, "" if machine.comparison else _("No baseline yet")),
            _ratio_cell(machine.score(Mode.SINGLE)),
            _ratio_cell(machine.score(Mode.ALL)),
            Cell(_reason(machine)),
            _marks_cell(machine),
            Cell(update(machine.update) if machine.comparison else ""),
            Cell(cpu(latest.system.cpu.name)),
            _date_cell(latest.started, date),
        )
        ids = (machine.computer.id,)
        return Row(machine_name(machine), cells, meaning=one_line(ids[0]), machines=ids)

    texts = (_("Likely reason"), _("Notes"), _("Update"), _("CPU"), _("Last run"))
    return Table(
        title=_("Machines"),
        corner=_("Machine"),
        columns=(
            Column(_("Verdict"), numeric=False),
            *(Column(mode_title(mode), mode=mode) for mode in (Mode.SINGLE, Mode.ALL)),
            *(Column(title, numeric=False) for title in texts),
        ),
        rows=tuple(map(row, machines)),
    )


def _group_table(title: str, what: str, groups: list[tuple[str, FleetGroup[Any]]]) -> Table:
    def row(name: str, group: FleetGroup[Any]) -> Row:
        median = _ratio_cell(group.median)
        counts = (len(group.machines), group.counts[Verdict.SLOWER], group.counts[Verdict.FASTER])
        cells = (
            _verdict_cell(group.median.verdict, _group_verdict_note(group)),
            Cell(median.marked, median.value, median.verdict),
            Cell(median.note, group.median.low or _LAST),
            *(Cell(format_number(count), count) for count in counts),
        )
        return Row(name, cells, machines=tuple(each.computer.id for each in group.machines))

    counted = (_("Machines"), verdict_text(Verdict.SLOWER), verdict_text(Verdict.FASTER))
    return Table(
        title=title,
        corner=what,
        columns=(
            Column(_("As a group"), numeric=False),
            *map(Column, (_("Median score"), _("Range"), *counted)),
        ),
        rows=tuple(row(*each) for each in groups),
    )


def _group_verdict_note(group: FleetGroup[Any]) -> str:
    too_few = group.median.ratio is not None and group.median.low is None
    return _("Too few to tell") if too_few else ""
