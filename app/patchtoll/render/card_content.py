"""What a picture card says about a run, a pair, several states or several machines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from patchtoll.i18n import _
from patchtoll.model.comparison import LOSSES, Verdict
from patchtoll.render.curve_chart import series_curves
from patchtoll.render.ratio_chart import legend
from patchtoll.render.ratio_table import (
    RatioTable,
    machines_table,
    pair_table,
    shared_sides,
    side_by_side_table,
)
from patchtoll.report.outline import pair_title
from patchtoll.report.view import (
    ComparisonView,
    Curve,
    Exportable,
    MachinesView,
    RunView,
    Score,
    SeriesView,
    SideView,
)

_MOST_PAIRS = 5


@dataclass(frozen=True, slots=True)
class Figure:
    """A large number beside the headline."""

    title: str
    text: str
    caption: str
    range: str = ""
    verdict: Verdict | None = None
    mark: str = ""  # ▼ or ▲


@dataclass(frozen=True, slots=True, kw_only=True)
class CardContent:
    title: str
    summary: str = ""
    machine: str = ""
    verdict: Verdict = Verdict.UNCLEAR
    figures: tuple[Figure, ...] = ()
    sides: tuple[tuple[str, SideView], ...] = ()
    body: RatioTable | RunView
    curves: tuple[Curve, ...] = ()
    warnings: tuple[str, ...] = ()
    sections: tuple[tuple[str, tuple[str, ...]], ...] = ()  # most needed first
    legend: str
    basis: str = ""
    credit: str | None = None


def content_of(view: Exportable) -> CardContent:
    if isinstance(view, RunView):
        return run_content(view)
    if isinstance(view, MachinesView):
        return machines_content(view)
    return pair_content(view.main) if len(view.sides) == 2 else series_content(view)


def pair_content(view: ComparisonView) -> CardContent:
    words = view.explanation
    return CardContent(
        title=words.headline,
        summary=words.summary,
        machine=view.machine,
        verdict=view.verdict,
        figures=tuple(_score_figure(score) for score in view.scores),
        sides=((_("Before"), view.before), (_("After"), view.after)),
        body=pair_table(view),
        curves=view.curves,
        warnings=words.warnings,
        sections=(
            (_("What changed"), view.changes),
            (_("Likely reason"), (words.reason, *([words.everyday] if words.everyday else []))),
        ),
        basis=_basis([view]),
        legend=legend(),
        credit=view.credit,
    )


def _score_figure(score: Score) -> Figure:
    mark = score.marked.removesuffix(score.text).strip()
    return Figure(score.title, score.text, score.caption, score.range, score.verdict, mark)


def _basis(views: Iterable[ComparisonView]) -> str:
    """The first word on trust says where the ranges come from."""
    return " ".join(dict.fromkeys(line for view in views for line in view.explanation.trust[:1]))


def series_content(view: SeriesView) -> CardContent:
    """The headline is the last side's against the first, and says so."""
    pairs = (*view.against_first, *view.against_previous[1:])
    shown = pairs if len(pairs) <= _MOST_PAIRS else view.against_first[-_MOST_PAIRS:]
    table = side_by_side_table([(pair_title(pair), pair) for pair in shown])
    if len(shown) < len(pairs):
        note = _("Showing {count} of {total} comparisons. The PDF report lists them all.")
        table = replace(table, note=note.format(count=len(shown), total=len(pairs)))
    main = pair_content(view.main)
    credits = dict.fromkeys(pair.credit for pair in pairs if pair.credit)
    return replace(
        main,
        summary=f"{pair_title(view.main)}. {main.summary}",
        machine=" → ".join(dict.fromkeys(side.machine for side in view.sides if side.machine)),
        sides=tuple(
            (_("State {number}").format(number=number), side)
            for number, side in enumerate(view.sides, 1)
        ),
        body=table,
        curves=series_curves(view),
        warnings=merged_warnings([(pair_title(pair), pair) for pair in pairs]),
        credit="; ".join(credits) or None,
    )


def machines_content(view: MachinesView) -> CardContent:
    verdicts = [machine.verdict for _name, machine in view.machines]
    hurt = sum(verdict in LOSSES for verdict in verdicts)
    verdict = Verdict.SLOWER if hurt else Verdict.UNCLEAR
    count = _("{count} of {total}").format(count=hurt, total=len(verdicts))
    sides = shared_sides(view)
    return CardContent(
        title=view.title,
        summary=_("Each computer is compared with its own earlier result, not with the others."),
        verdict=verdict,
        figures=(Figure(_("Computers"), count, _("slower in some test"), verdict=verdict),),
        sides=((_("Before"), sides[0]), (_("After"), sides[1])) if sides else (),
        body=machines_table(view),
        basis=_basis(machine for _name, machine in view.machines),
        warnings=merged_warnings(view.machines),
        sections=tuple((name, (each.explanation.headline,)) for name, each in view.machines),
        legend=legend(),
        credit=view.credit,
    )


def run_content(view: RunView) -> CardContent:
    cells = [cell for group in view.groups for row in group.rows for cell in row.cells if cell]
    legends = [
        _("Bars: each test's part in the test score.") if any(c.index for c in cells) else "",
        _("↓ lower is better") if any(cell.lower_is_better for cell in cells) else "",
    ]
    return CardContent(
        title=view.side.title,
        summary=_("A test score is for comparing runs. It is not everyday speed."),
        machine=view.side.machine,
        figures=tuple(Figure(index.title, index.text, index.caption) for index in view.indexes),
        sides=((_("Run"), view.side),),
        body=view,
        curves=view.curves,
        warnings=view.notes,
        sections=((_("Notes"), figure_notes(view)),),
        legend="   ".join(filter(None, legends)),
        credit=view.credit,
    )


def figure_notes(view: RunView) -> tuple[str, ...]:
    """Each cause of a failure, or caveat, once, with the tests that it is about."""
    names: dict[str, dict[str, None]] = {}
    for group in view.groups:
        for row in group.rows:
            for cell in row.cells:
                if cell and cell.note:
                    names.setdefault(cell.note, {})[row.name] = None
    return tuple(f"{_some_of(tests)}: {note}" for note, tests in names.items())


def merged_warnings(views: Sequence[tuple[str, ComparisonView]]) -> tuple[str, ...]:
    """Each warning once. One that holds for only some of the comparisons names them."""
    holders: dict[str, list[str]] = {}
    for title, view in views:
        for warning in view.explanation.warnings:
            holders.setdefault(warning, []).append(title)
    return tuple(
        warning if len(titles) >= len(views) else f"{_some_of(titles)}: {warning}"
        for warning, titles in holders.items()
    )


def _some_of(names: Iterable[str]) -> str:
    every = list(names)
    if len(every) <= 3:
        return "; ".join(every)
    return _("{names} and {count} more").format(names="; ".join(every[:2]), count=len(every) - 2)
