"""Makes the `Report` of a pair, several states or several machines."""

from collections.abc import Sequence
from dataclasses import replace

from patchtoll.analysis.changes import same_state
from patchtoll.analysis.lead import lead
from patchtoll.analysis.pairing import pair_results
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.i18n import N_, _, join_sentences
from patchtoll.model.comparison import (
    LOSSES,
    Comparison,
    Estimate,
    GroupRatio,
    Item,
    Machines,
    Overall,
    Series,
    Side,
    Verdict,
)
from patchtoll.model.diagnosis import OnSide
from patchtoll.model.run import Better, Mode, ResultKey, Run
from patchtoll.plain_text import one_line
from patchtoll.report.curves import curves_of
from patchtoll.report.explain import bare_warning, explain
from patchtoll.report.layout import Figure, key_of
from patchtoll.report.lines import credits_of, distinct, grouped
from patchtoll.report.model import (
    Cell,
    Curve,
    KeyFigure,
    Report,
    Section,
    SectionKind,
    Table,
)
from patchtoll.report.names import Naming, SideView, group_title, side_views, state_names, unit_text
from patchtoll.report.numbers import change_text, percent_text, ratio_text
from patchtoll.report.present_peers import as_peers
from patchtoll.report.present_run import present_run
from patchtoll.report.tables import (
    by_machine,
    chart_of,
    results_table,
    shared_score_name,
    side_by_side,
)
from patchtoll.report.wording.headline import item_name
from patchtoll.report.wording.steps import steps_headline
from patchtoll.report.wording.system import describe_change
from patchtoll.report.wording.verdict import verdict_words

MOST_CHART_COLUMNS = 5
_SCORE_CHANGES = {
    Verdict.NOT_COMPARABLE: N_("{score}, not comparable"),
    Verdict.SLOWER: N_("{score} {percent} lower"),
    Verdict.FASTER: N_("{score} {percent} higher"),
    Verdict.UNCHANGED: N_("{score} unchanged"),
}


def present(subject: Run | Series | Machines, naming: Naming) -> Report:
    if isinstance(subject, Run):
        return present_run(Side(runs=(subject,)), naming)
    if isinstance(subject, Machines):
        return _machines(subject, naming)
    sides = side_views(subject.sides)
    if len(sides) == 2:
        pair = _pair(subject.main, sides, naming)
        return as_peers(pair, subject.main, naming) if subject.sides[0].is_peers else pair
    return _states(subject, sides, naming)


def pairs_in(series: Series) -> list[tuple[int, int]]:
    """Each side against the first, then against the previous where that is another side."""
    later = range(1, len(series.sides))
    return [*((0, side) for side in later), *((side - 1, side) for side in later[1:])]


def machine_of(sides: Sequence[SideView]) -> str:
    """A side that names no computer must not borrow another's."""
    if len({side.machine for side in sides}) == 1:
        return sides[0].machine
    return " → ".join(distinct(side.machine or _("Unnamed computer") for side in sides))


def ratio_cell(estimate: Estimate) -> Cell:
    return Cell(
        ratio_text(estimate.ratio),
        estimate.ratio,
        estimate.verdict,
        verdict_words(estimate),
        estimate,
        key_of(estimate) if isinstance(estimate, Figure) else None,
        unit_text(estimate.unit) if isinstance(estimate, Item) else "",
        isinstance(estimate, Item) and estimate.better is Better.LOWER,
    )


def _ratios(comparison: Comparison, naming: Naming) -> tuple[dict[ResultKey, Cell], Table]:
    """The rows come from the items. Of the runs, only results that were compared are used."""
    in_score = {ResultKey(test, of.mode) for of in comparison.overall for test in of.tests}
    samples, results = {}, []
    for pair in pair_results(comparison.before, comparison.after):
        sides = [[each.result for each in of] for of in (pair.before, pair.after)]
        samples[pair.key] = tuple(tuple(x for r in side for x in r.samples) for side in sides)
        results += [*sides[0], *sides[1], pair.example]
    tests = {
        item.key: replace(
            ratio_cell(item),
            in_score=item.key in in_score,
            samples=samples.get(item.key, ()),
        )
        for item in comparison.items
    }
    means: list[Figure] = [*comparison.overall, *comparison.groups]
    totals = {key_of(mean): ratio_cell(mean) for mean in means}
    return tests, results_table(tests, totals, results, naming, naming.score(comparison.runs))


def _pair(comparison: Comparison, sides: Sequence[SideView], naming: Naming) -> Report:
    words = explain(comparison, naming)
    cells, table = _ratios(comparison, naming)
    lines = [
        (_("Before"), {item.key: item.before for item in comparison.items}),
        (_("After"), {item.key: item.after for item in comparison.items}),
    ]
    score = naming.score_in_prose(comparison.runs)
    return Report(
        name=f"{sides[0].title} → {sides[1].title}",
        verdict=comparison.verdict,
        headline=words.headline,
        summary=words.summary,
        key_figures=_key_figures(comparison, table, naming, score),
        actions=comparison.diagnosis.actions,
        machine=machine_of(sides),
        sides=((_("Before"), sides[0]), (_("After"), sides[1])),
        credits=credits_of(comparison.before, comparison.after),
        warnings=words.warnings,
        tables=(replace(table, note=_how_to_read(comparison, score)),),
        charts=(chart_of(table),),
        legend=(_("▼ slower"), _("▲ faster"), _("Grey: within noise")),
        footnote=" ".join(words.trust[:1]),
        sections=words.sections(_("What changed"), _changes(comparison)),
        curves=curves_of(cells, lines),
        classic=naming.classic,
        score_name=naming.score(comparison.runs),
    )


def _key_figures(
    comparison: Comparison, table: Table, naming: Naming, score: str
) -> tuple[KeyFigure, ...]:
    """The one that earned the headline, then the test scores."""
    titles, first = {column.mode: column.title for column in table.columns}, lead(comparison)
    scores = tuple(
        KeyFigure(titles[of.mode], ratio_cell(of), _caption(of, score))
        for of in sorted(comparison.overall, key=lambda of: of is not first)
    )
    if isinstance(first, Item):
        title = item_name(first, comparison, naming)
    elif isinstance(first, GroupRatio):
        title = group_title(first.group)
    else:
        return scores
    cell, caption = ratio_cell(first), change_text(first.ratio or 1)
    if cell.key and cell.key.mode is Mode.ALL:
        caption = f"{caption} · {titles[Mode.ALL]}"
    return KeyFigure(title, cell, caption), *scores


def _how_to_read(comparison: Comparison, score: str) -> str:
    ratio = _(
        "A ratio is speed after ÷ speed before, also where lower is better. ▼ slower, ▲ faster."
    )
    mean = _(
        "The {score}'s ratio is the geometric mean of the core tests' ratios. It is not "
        "everyday speed."
    )
    return join_sentences([ratio, mean.format(score=score)]) if comparison.overall else ratio


def _caption(overall: Overall, score: str) -> str:
    """A score over some of the tests says so, as it gets quoted without the warnings."""
    words = _SCORE_CHANGES.get(overall.verdict, N_("{score} within noise"))
    change = _(words).format(score=score, percent=percent_text((overall.ratio or 1) - 1))
    if overall.ratio is None or len(overall.tests) >= len(CORE_TESTS):
        return change
    return _("{change}, from {count} of {total} tests").format(
        change=change, count=len(overall.tests), total=len(CORE_TESTS)
    )


def _changes(comparison: Comparison) -> tuple[str, ...]:
    if comparison.changes:
        lines = tuple(map(describe_change, comparison.changes))
        onset = comparison.after.onset
        if onset and not same_state(onset.system, comparison.after.latest.system):
            return *lines, _("The computer was already slower before its latest update.")
        return lines
    if comparison.before.latest.measured_by_us and comparison.after.latest.measured_by_us:
        return (_("Nothing that PatchToll records has changed."),)
    return (_("These results do not record what changed in the system."),)


def _states(series: Series, sides: Sequence[SideView], naming: Naming) -> Report:
    """The headline tells each step. The rest is of the last side against the first."""
    parts = [_pair(series.pairs[a, b], (sides[a], sides[b]), naming) for a, b in pairs_in(series)]
    against_first = parts[: len(sides) - 1]
    main = against_first[-1]
    every = side_by_side(_("Against the first and the previous"), parts)
    charts = [
        side_by_side(_("Each against the first"), against_first),
        side_by_side(_("Each against the previous"), [parts[0], *parts[len(sides) - 1 :]]),
    ]
    charts.insert(0 if len(parts) <= MOST_CHART_COLUMNS else len(charts), every)
    roles = (_("State {number}").format(number=at + 1) for at in range(len(sides)))
    return replace(
        main,
        headline=steps_headline(series, sides, naming),
        summary=_("From first to last: {headline}").format(headline=main.summary),
        machine=machine_of(sides),
        sides=tuple(zip(roles, sides, strict=True)),
        credits=credits_of(*series.sides),
        score_name=shared_score_name(parts),
        warnings=_warnings_of_states(series, sides, naming),
        tables=(replace(every, note=main.tables[0].note),),
        charts=tuple(charts),
        sections=(*main.sections, _headlines(_("Each comparison"), parts)),
        curves=tuple(_with_every_side(curve, sides, against_first) for curve in main.curves),
        parts=tuple(parts),
    )


def _warnings_of_states(
    series: Series, sides: Sequence[SideView], naming: Naming
) -> tuple[str, ...]:
    """Each once, after the state that had it, or else after the pairs that it is about."""
    names, of_states, of_pairs = state_names(sides), [], []
    for a, b in pairs_in(series):
        for warning in (pair := series.pairs[a, b]).warnings:
            text = bare_warning(warning, pair, naming)
            if side := warning.evidence.side:
                holders = {OnSide.BEFORE: [a], OnSide.AFTER: [b], OnSide.BOTH: [a, b]}[side]
                of_states += [(at, text) for at in holders]
            else:
                of_pairs.append((f"{names[a]} → {names[b]}", text))
    in_order = ((names[at], text) for at, text in sorted(of_states, key=lambda each: each[0]))
    return *grouped(of_pairs, len(pairs_in(series))), *grouped(in_order, len(sides))


def _with_every_side(curve: Curve, sides: Sequence[SideView], pairs: Sequence[Report]) -> Curve:
    lines = [(sides[0].title, curve.lines[0][1])]
    for side, pair in zip(sides[1:], pairs, strict=True):
        for other in (other for other in pair.curves if other.key == curve.key):
            figures = dict(zip(other.x, other.lines[-1][1], strict=True))
            lines.append((side.title, tuple(figures.get(x) for x in curve.x)))
    return replace(curve, lines=tuple(lines))


def _headlines(title: str, parts: Sequence[Report]) -> Section:
    return Section(
        SectionKind.PARTS, title, tuple(f"{part.name}: {part.headline}" for part in parts)
    )


def _warnings_of(parts: Sequence[Report]) -> tuple[str, ...]:
    found = ((part.name, warning) for part in parts for warning in part.warnings)
    return grouped(found, everyone=len({part.name for part in parts}))


def _machines(subject: Machines, naming: Naming) -> Report:
    parts = [
        replace(_pair(each, side_views((each.before, each.after)), naming), name=one_line(name))
        for name, each in subject.machines
    ]
    slower = sum(part.verdict in LOSSES for part in parts)
    verdict = Verdict.SLOWER if slower else Verdict.UNCLEAR
    count = Cell(_("{count} of {total}").format(count=slower, total=len(parts)), slower, verdict)
    sides = {tuple((role, replace(s, machine="")) for role, s in part.sides) for part in parts}
    alike = len(sides) == 1
    table = side_by_side(_("All computers"), parts)
    trust = distinct(line for part in parts for line in part.lines_on(SectionKind.TRUST))
    return Report(
        verdict=verdict,
        headline=one_line(subject.title),
        summary=_("Each computer is compared with its own earlier result, not with the others."),
        key_figures=(KeyFigure(_("Computers"), count, _("slower in some test")),),
        sides=sides.pop() if alike else (),
        credits=distinct(credit for part in parts for credit in part.credits),
        warnings=_warnings_of(parts),
        tables=(replace(table, note=parts[0].tables[0].note),),
        charts=(
            by_machine(table, parts, [() if alike else _systems_and_dates(part) for part in parts]),
        ),
        legend=parts[0].legend,
        footnote=" ".join(distinct(part.footnote for part in parts)),
        sections=(
            _headlines(_("Each computer"), parts),
            *([Section(SectionKind.TRUST, _("How far to trust this"), trust)] if trust else []),
        ),
        parts=tuple(parts),
        classic=naming.classic,
        score_name=shared_score_name(parts),
    )


def _systems_and_dates(pair: Report) -> tuple[str, ...]:
    systems = distinct(side.system for _role, side in pair.sides)
    dates = distinct(side.dates for _role, side in pair.sides)
    return distinct((" → ".join(systems), " → ".join(dates)))
