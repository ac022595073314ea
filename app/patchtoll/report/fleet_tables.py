"""A fleet's tables: the decisions, the machines, and those that must test again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from patchtoll.analysis.fleet.machine import FleetMachine
from patchtoll.analysis.fleet.rings import Decision, Ring
from patchtoll.analysis.fleet.steps import Part
from patchtoll.analysis.fleet.survey import Fleet
from patchtoll.analysis.lead import lead
from patchtoll.analysis.warnings import WARNINGS
from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import _, format_date, format_number, join_sentences, local_time
from patchtoll.model.comparison import LOSSES, Estimate, GroupRatio, Item, Overall, Verdict
from patchtoll.model.diagnosis import WarningCode
from patchtoll.model.order import STALE_AFTER
from patchtoll.plain_text import one_line
from patchtoll.report.model import MARKS, Cell, Column, Row, Table
from patchtoll.report.names import group_title, in_mode, test_name, verdict_text
from patchtoll.report.numbers import range_text, ratio_text
from patchtoll.report.wording.rings import (
    caveat_texts,
    cpu_text,
    decision_text,
    part_text,
    reason_text,
    update_text,
)

_LAST = float("inf")
_RANKS = (
    Verdict.SLOWER,
    Verdict.MIXED,
    Verdict.FASTER,
    Verdict.UNCLEAR,
    Verdict.UNCHANGED,
    Verdict.NOT_COMPARABLE,
)
_COLOURS = {Decision.HOLD: Verdict.SLOWER, Decision.NEED_MORE: Verdict.MIXED}


@dataclass(frozen=True, slots=True, kw_only=True)
class FleetTable(Table):
    """Both fields are places in `all_columns`."""

    spare: tuple[int, ...] = ()  # what a narrow screen gives up, in turn
    update_at: int | None = None  # its texts differ at their ends, so those must stay readable


def machine_name(machine: FleetMachine) -> str:
    return one_line(machine.computer.name or machine.computer.id)


def _words(*titles: str) -> tuple[Column, ...]:
    return tuple(Column(title, numeric=False) for title in titles)


def _ratio_cell(estimate: Estimate | None) -> Cell:
    if estimate is None or estimate.ratio is None:
        return Cell(ratio_text(None), _LAST)
    spread = range_text(estimate.low, estimate.high)
    return Cell(ratio_text(estimate.ratio), estimate.ratio, estimate.verdict, spread, estimate)


def ring_table(rings: Iterable[Ring]) -> FleetTable:
    def row(ring: Ring) -> Row:
        first = ring.groups[0] if ring.groups else None
        if ring.update.kind == "rollback" and ring.decision is Decision.RELEASE:
            regained = (each for each in ring.groups if each.verdict is Verdict.FASTER)
            first = max(regained, key=lambda each: each.low or 1, default=first)
        why = join_sentences([reason_text(ring), *caveat_texts(ring)])
        rank, colour = list(Decision).index(ring.decision), _COLOURS.get(ring.decision)
        cells = (
            Cell(cpu_text(ring.cpu)),
            Cell(decision_text(ring), rank, colour, why, tone="" if colour else "good"),
            _ratio_cell(first),
            Cell(part_text(first) if first else ""),
            *(Cell(format_number(count), count) for count in (ring.count, ring.controls)),
        )
        ids = tuple(each.computer.id for each in ring.machines)
        return Row(update_text(ring.update), cells, meaning=why, machines=ids)

    return FleetTable(
        title=_("Decisions"),
        corner=_("Update"),
        columns=(
            *_words(_("CPU"), _("Decision")),
            Column(_("Speed")),
            *_words(_("Tests")),
            *map(Column, (_("Machines"), _("Controls"))),
        ),
        rows=tuple(map(row, rings)),
        spare=(6, 4, 5),
        update_at=0,
    )


def earned(machine: FleetMachine, held: Part | None = None) -> Estimate | None:
    """The figure behind its verdict; or else behind its update's hold, or its first test score."""
    comparison = machine.below_peers or machine.comparison
    if not comparison or (machine.verdict is Verdict.NOT_COMPARABLE and not machine.below_peers):
        return None
    if machine.below_peers and (
        scores := [of for of in comparison.overall if of.verdict in LOSSES]
    ):
        return scores[0]
    groups = (of for of in comparison.groups if held and (of.group, of.mode, None) == held)
    return lead(comparison) or next(groups, None) or next(iter(comparison.overall), None)


def _tests_text(estimate: Estimate | None) -> str:
    if isinstance(estimate, Item):
        return in_mode(test_name(estimate.key), estimate.key.mode)
    if isinstance(estimate, GroupRatio):
        return in_mode(group_title(estimate.group), estimate.mode)
    return in_mode(_("Test score"), estimate.mode) if isinstance(estimate, Overall) else ""


def reason_of(machine: FleetMachine) -> str:
    slower = machine.comparison if machine.verdict in LOSSES else machine.below_peers
    return _(slower.diagnosis.likeliest.spec.short) if slower else ""


def _verdict_cell(machine: FleetMachine, held: bool) -> Cell:
    verdict = machine.verdict
    if machine.below_peers:
        note = _("It has no baseline yet, so it is set against {count} others of its model.")
        note = note.format(count=len(machine.below_peers.before.runs))
        words = _("Below its peers")
        return Cell(f"{MARKS[Verdict.SLOWER]} {words}", 0.5, Verdict.SLOWER, note)
    if held and verdict is Verdict.UNCLEAR:
        return Cell(_("Unsure by itself"), 1.5, verdict)
    text = f"{MARKS.get(verdict, '')} {verdict_text(verdict)}".strip()
    return Cell(
        text if machine.comparison else _("No baseline yet"), _RANKS.index(verdict), verdict
    )


def _marks_cell(machine: FleetMachine, held: bool) -> Cell:
    marks = {}
    if held:
        marks[_("On hold")] = _("Its update is on hold for this processor.")
    if machine.undone:
        note = _("It went back from {update}.")
        marks[_("Rolled back")] = note.format(update=update_text(machine.undone))
    if flaws := machine.computer.open_flaws:
        names = ", ".join(_(flaw(each).name) for each in flaws)
        marks[_("Unprotected")] = _("Not protected against: {flaws}.").format(flaws=names)
    if machine.disturbed_baseline:
        marks[_("Poor baseline")] = _("Its earlier run was disturbed, which can hide a slowdown.")
    if machine.stale:
        marks[_("Stale")] = _("No run is dated in the last {days} days.").format(
            days=STALE_AFTER.days
        )
    order = -(2 * bool(flaws) + len(marks))
    return Cell(", ".join(marks), order, Verdict.MIXED, one_line(join_sentences(marks.values())))


def _date_cell(moment: datetime | None, date_text: Callable[[datetime], str]) -> Cell:
    if moment is None:
        return Cell("", 0)
    noon = local_time(moment).replace(hour=12, minute=0, second=0, microsecond=0)
    return Cell(date_text(noon), moment.timestamp())


def _machine_rows(
    machines: Iterable[FleetMachine], cells_of: Callable[[FleetMachine], Sequence[Cell]]
) -> tuple[Row, ...]:
    """Each ends with the update, the processor and the date."""
    # Thousands of machines share a few of each.
    update, cpu, date = cache(update_text), cache(cpu_text), cache(format_date)

    def row(machine: FleetMachine) -> Row:
        computer = machine.computer
        cells = (
            *cells_of(machine),
            Cell(update(machine.update) if machine.comparison else ""),
            Cell(cpu(computer.latest.system.cpu.name)),
            _date_cell(computer.latest.started, date),
        )
        known_as = one_line(" ".join([computer.id, *computer.names[1:]]))
        return Row(machine_name(machine), cells, meaning=known_as, machines=(computer.id,))

    return tuple(map(row, machines))


def machine_table(fleet: Fleet) -> tuple[FleetTable, int]:
    """The table, and how many of its first rows are slower or under a hold."""
    held = {
        each.computer.id: ring.groups[0].part
        for ring in fleet.rings
        if ring.decision is Decision.HOLD
        for each in ring.machines
    }
    calm = [each for each in fleet.machines if not each.disturbed]
    figures = {each.computer.id: earned(each, held.get(each.computer.id)) for each in calm}

    def urgency(machine: FleetMachine) -> tuple[bool, bool, float]:
        figure = figures[machine.computer.id]
        fine = machine.verdict not in LOSSES and not machine.below_peers
        return fine, fine and machine.computer.id not in held, (figure and figure.ratio) or _LAST

    def cells(machine: FleetMachine) -> tuple[Cell, ...]:
        figure = figures[machine.computer.id]
        return (
            _verdict_cell(machine, machine.computer.id in held),
            _ratio_cell(figure),
            Cell(_tests_text(figure)),
            Cell(reason_of(machine)),
            _marks_cell(machine, machine.computer.id in held),
        )

    texts = (_("Tests"), _("Likely reason"), _("Notes"), _("Update"), _("CPU"), _("Last run"))
    table = FleetTable(
        title=_("Machines"),
        corner=_("Machine"),
        columns=(*_words(_("Verdict")), Column(_("Speed")), *_words(*texts)),
        rows=_machine_rows(sorted(calm, key=urgency), cells),
        spare=(8, 7, 6, 5, 4),
        update_at=6,
    )
    return table, sum(not urgency(each)[1] for each in calm)


def retest_table(fleet: Fleet) -> FleetTable:
    def why(machine: FleetMachine) -> tuple[Cell]:
        if machine.disturbed in (WarningCode.POWER_DIFFERS, None):
            return (Cell(_("It ran on battery this time.")),)
        return (Cell(_(WARNINGS[machine.disturbed].message)),)

    return FleetTable(
        title=_("Test again"),
        corner=_("Machine"),
        columns=_words(_("Reason"), _("Update"), _("CPU"), _("Last run")),
        rows=_machine_rows((each for each in fleet.machines if each.disturbed), why),
        spare=(3, 4, 2),
        update_at=2,
    )
