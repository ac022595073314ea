"""Makes the `Report` of a fleet: its recommendation, what that rests on, and its tables."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from patchtoll.analysis.fleet.rings import Decision, Ring, leading_rings
from patchtoll.analysis.fleet.survey import Fleet
from patchtoll.i18n import (
    _,
    counted,
    format_date,
    format_list,
    format_number,
    join_sentences,
    ngettext,
)
from patchtoll.model.comparison import LOSSES, Verdict
from patchtoll.plain_text import one_line
from patchtoll.report.fleet_folder import FleetFolder
from patchtoll.report.fleet_tables import (
    FleetTable,
    machine_table,
    reason_of,
    retest_table,
    ring_table,
)
from patchtoll.report.lines import as_sentence
from patchtoll.report.model import Cell, Column, Report, Row, RowKind, Section, SectionKind, Table
from patchtoll.report.wording import rings as words

# What one page has room for.
_MOST_REASONS, _MOST_RINGS, _MOST_MACHINES, _MOST_NAMED = 3, 10, 6, 3


@dataclass(frozen=True, slots=True, kw_only=True)
class FleetReport(Report):
    """`machine` has the folder, date and counts. The chart and `worst` are cut to fit one page."""

    rings: FleetTable
    machines: FleetTable
    retest: FleetTable
    skipped: FleetTable
    worst: Table


def present_fleet(loaded: FleetFolder) -> FleetReport:
    fleet = loaded.fleet
    leading, advice = leading_rings(fleet.rings), words.recommendation(fleet.rings)
    held = any(ring.decision is Decision.HOLD for ring in leading)
    first = [(Verdict.SLOWER if held else Verdict.UNCLEAR, advice)] if advice else []
    (verdict, headline), *news = first + _news(fleet, held)
    rings, retest = ring_table(fleet.rings), retest_table(fleet)
    machines, troubled = machine_table(fleet)
    skipped = FleetTable(
        title=_("Skipped files"),
        corner=_("File"),
        columns=(Column(_("Reason"), numeric=False),),
        rows=tuple(Row(one_line(of.file), (Cell(one_line(of.reason)),)) for of in loaded.skipped),
    )
    sections = (
        Section(SectionKind.REASON, _("Why"), _reasons(leading)),
        Section(SectionKind.NOTES, _("Machines"), _about_machines(fleet, news)),
        Section(SectionKind.TRUST, _("How far to trust this"), _trust(fleet)),
    )
    chosen = loaded.filters.text and _("Only {filters}").format(filters=loaded.filters.text)
    source = (one_line(loaded.name), format_date(loaded.read_at), chosen, _tally(loaded))
    return FleetReport(
        verdict=verdict,
        headline=headline,
        machine=" · ".join(filter(None, source)),
        warnings=(*_caveats(fleet.rings, leading), *_untried(fleet, leading)),
        sections=tuple(section for section in sections if section.lines),
        charts=(_chart(rings, fleet.rings[_MOST_RINGS:]),),
        rings=rings,
        machines=machines,
        retest=retest,
        skipped=skipped,
        tables=(rings, machines, retest, skipped),
        worst=_worst(machines, troubled),
    )


def _reasons(leading: list[Ring]) -> tuple[str, ...]:
    released = [ring for ring in leading if ring.decision is Decision.RELEASE]
    others = [ring for ring in leading if ring.decision is not Decision.RELEASE]
    several = len({ring.update for ring in leading}) > 1

    def named(ring: Ring) -> str:
        name = words.ring_name(ring) if several else words.cpu_text(ring.cpu)
        reason = words.reason_text(ring)
        return f"{name} — {reason}" if len(leading) > 1 else reason

    margins = words.margins_text(released) if released else ""
    if margins and others:
        margins = f"{_some([words.cpu_text(ring.cpu) for ring in released])} — {margins}"
    return tuple(filter(None, (margins, *map(named, others[:_MOST_REASONS]))))


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    more = [_("{count} more").format(count=format_number(rest))] if rest > 0 else []
    return format_list([*names[:_MOST_NAMED], *more])


def _caveats(rings: tuple[Ring, ...], leading: list[Ring]) -> tuple[str, ...]:
    """Those of the recommendation, and of every released update. Each says where."""
    shown = [
        of
        for of in rings
        if any(of is ring for ring in leading)
        or (of.decision is Decision.RELEASE and of.update.kind != "rollback")
    ]
    several = len({ring.update for ring in shown}) > 1
    places = defaultdict(list)
    for ring in shown:
        for text in words.caveat_texts(ring):
            places[text].append(words.ring_name(ring) if several else words.cpu_text(ring.cpu))
    judged = sum(bool(ring.groups or ring.caveats) for ring in shown)
    return tuple(
        text if len(own) == judged else f"{_some(own)} — {text}" for text, own in places.items()
    )


def _untried(fleet: Fleet, leading: list[Ring]) -> list[str]:
    """A loss often falls on one processor, so a release must not seem to cover them all."""
    released = next((ring for ring in leading if ring.decision is Decision.RELEASE), None)
    if not (released and (os := released.update.os)):
        return []
    systems = (each.computer.latest.system for each in fleet.everyone)
    cpus = {of.cpu.name for of in systems if of.os.name == os.name} - {of.cpu for of in leading}
    text = _("This says nothing about the other processors: {names}.")
    return [text.format(names=_some(sorted(map(words.cpu_text, cpus))))] if cpus else []


def _news(fleet: Fleet, held: bool) -> list[tuple[Verdict, str]]:
    """What the machines show one by one, the gravest first."""
    verdict, headline = fleet_headline(fleet)
    if held and any(each.verdict is Verdict.SLOWER for each in fleet.machines):
        headline = _("Judged one by one, {finding}").format(finding=headline)
    news = [(verdict, headline)]
    if below := sum(bool(each.below_peers) for each in fleet.machines):
        text = counted(
            "{count} machine with no baseline is slower than its peers",
            "{count} machines with no baseline are slower than their peers",
            below,
        )
        news.insert(int(verdict in LOSSES), (Verdict.SLOWER, text))
    if disturbed := sum(bool(each.disturbed) for each in fleet.machines):
        text = counted(
            "{count} machine was disturbed and must test again",
            "{count} machines were disturbed and must test again",
            disturbed,
        )
        news.append((Verdict.NOT_COMPARABLE, text))
    return news


def _about_machines(fleet: Fleet, news: list[tuple[Verdict, str]]) -> tuple[str, ...]:
    reasons = Counter(reason_of(each) for each in fleet.machines if each.verdict in LOSSES)
    listed = " · ".join(f"{text} ({format_number(count)})" for text, count in reasons.most_common())
    said = join_sentences(as_sentence(text) for _verdict, text in news)
    likely = listed and _("Likely reasons: {reasons}").format(reasons=listed)
    return tuple(filter(None, (said, likely)))


def _trust(fleet: Fleet) -> tuple[str, ...]:
    caveat = _(
        "Test speed is not everyday speed. Verdicts allow for chance across all "
        "machines, so one alone needs stronger evidence here."
    )
    released = [ring for ring in fleet.rings if ring.decision is Decision.RELEASE]
    if not released or any(of.decision is Decision.RELEASE for of in leading_rings(fleet.rings)):
        return (caveat,)
    return f"{_('Release')} — {words.margins_text(released)}", caveat


def _chart(rings: Table, left_out: tuple[Ring, ...]) -> Table:
    """Each update is a heading over its processors."""
    by_update = defaultdict(list)
    for row in rings.rows[:_MOST_RINGS]:
        cpu, *cells, _controls = row.name_and_cells[1:]
        by_update[row.name].append(Row(cpu.text, tuple(cells)))
    columns = rings.columns[1:-1]
    rows = (
        row
        for update, own in by_update.items()
        for row in (Row(update, (None,) * len(columns), RowKind.HEADING), *own)
    )
    rest = Counter(ring.decision for ring in left_out)
    tally = _("Of the rest: hold {held}, test more {unsure}, release {released}.").format(
        held=rest[Decision.HOLD], unsure=rest[Decision.NEED_MORE], released=rest[Decision.RELEASE]
    )
    return Table(
        title=_("Each update on each processor"),
        corner=_("CPU"),
        columns=columns,
        rows=tuple(rows),
        note=join_sentences([_shown(_MOST_RINGS, len(rings.rows)), tally]) if left_out else "",
    )


def _worst(machines: Table, troubled: int) -> Table:
    shown = replace(machines, rows=machines.rows[: min(troubled, _MOST_MACHINES)])
    note = _shown(_MOST_MACHINES, troubled)
    verdict, speed, tests, cpu = 0, 1, 2, 6
    return replace(
        shown.select((verdict, speed, tests, cpu)), title=_("The worst machines"), note=note
    )


def _shown(most: int, total: int) -> str:
    text = _("The first {count} of {total}.")
    return text.format(count=most, total=format_number(total)) if total > most else ""


def fleet_headline(fleet: Fleet) -> tuple[Verdict, str]:
    verdicts = [machine.verdict for machine in fleet.machines]
    compared = len(verdicts) - verdicts.count(Verdict.NOT_COMPARABLE)
    slower, mixed = verdicts.count(Verdict.SLOWER), verdicts.count(Verdict.MIXED)
    if not verdicts:
        return Verdict.NOT_COMPARABLE, _("No machine to show")
    if not compared:
        return Verdict.NOT_COMPARABLE, _("No machine has two comparable runs yet")
    verdict = Verdict.SLOWER
    if slower:
        text = ngettext(
            "{count} of {total} compared machines is slower",
            "{count} of {total} compared machines are slower",
            slower,
        )
    elif any(of.verdict is Verdict.SLOWER for ring in fleet.rings for of in ring.groups):
        text = _("A slowdown shows across machines, though on none alone")
    elif mixed:
        verdict = Verdict.MIXED
        text = _("Some tests are slower on {count} of {total} compared machines")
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
        (_("Rolled back: {count}"), sum(bool(each.undone) for each in machines)),
        (_("Unprotected: {count}"), sum(bool(each.computer.open_flaws) for each in machines)),
        (_("Stale: {count}"), sum(each.stale for each in machines)),
        (_("Skipped files: {count}"), len(loaded.skipped)),
    )
    return " · ".join(text.format(count=format_number(count)) for text, count in counts if count)
