"""A report as headings, paragraphs, lists and tables, which Markdown and HTML each spell out."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from patchtoll import __version__
from patchtoll.i18n import _
from patchtoll.report.names import side_line
from patchtoll.report.numbers import figure_text
from patchtoll.report.view import (
    Cell,
    ComparisonView,
    Exportable,
    MachinesView,
    RatioView,
    RunView,
    SeriesView,
)

_IN_OVERALL = "•"


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    small: bool = False


@dataclass(frozen=True, slots=True)
class Bullets:
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    titles: tuple[str, ...]
    rows: list[tuple[str | RatioView, ...]] = field(default_factory=list)
    figures: tuple[int, ...] = ()  # the columns that are set flush right


Block = Heading | Paragraph | Bullets | Table


def outline(view: Exportable) -> list[Block]:
    if isinstance(view, RunView):
        blocks = list(_run(view))
    elif isinstance(view, MachinesView):
        blocks = list(_machines(view))
    elif len(view.sides) > 2:
        blocks = list(_series(view))
    else:
        blocks = list(_comparison(view.main, level=1))
    return [*blocks, Paragraph(f"PatchToll {__version__}", small=True)]


def credit_line(credit: str) -> str:
    return _("Figures from: {credit}").format(credit=_(credit))


def comparison_facts(view: ComparisonView) -> tuple[str, ...]:
    return (
        *([_("Computer: {machine}").format(machine=view.machine)] if view.machine else []),
        _("Before: {side}").format(side=side_line(view.before)),
        _("After: {side}").format(side=side_line(view.after)),
        *([credit_line(view.credit)] if view.credit else []),
    )


def run_facts(view: RunView) -> tuple[str, ...]:
    facts = (view.side.machine, side_line(view.side), view.credit and credit_line(view.credit))
    return tuple(fact for fact in facts if fact)


def comparison_sections(view: ComparisonView) -> list[tuple[str, tuple[str, ...]]]:
    words = view.explanation
    evidence = (line for line in words.evidence if line not in view.changes)
    reason = (words.reason, *evidence, *([words.everyday] if words.everyday else []))
    sections = [
        (_("What changed"), view.changes),
        (_("Likely reason"), reason),
        (_("What to do next"), (words.next_step,)),
        (_("How far to trust this"), (*words.warnings, *words.trust)),
    ]
    return [(title, lines) for title, lines in sections if any(lines)]


def unit_text(unit: str, lower_is_better: bool) -> str:
    return ", ".join(filter(None, (unit, _("lower is better") if lower_is_better else "")))


def legend(view: ComparisonView) -> str:
    ratio = _(
        "A ratio is speed after ÷ speed before, also where lower is better. ▼ slower, ▲ faster."
    )
    overall = _(
        "The test score's ratio is the geometric mean of the rows marked {mark}. It is not "
        "everyday speed."
    )
    return f"{ratio} {overall.format(mark=_IN_OVERALL)}" if view.scores else ratio


def marked_name(name: str, cell: Cell) -> str:
    return f"{name} {_IN_OVERALL}" if cell.in_overall else name


def _comparison(view: ComparisonView, level: int) -> Iterator[Block]:
    yield Heading(view.explanation.headline, level)
    yield Paragraph(view.explanation.summary)
    yield Bullets(comparison_facts(view))
    for position, column in enumerate(view.columns):
        yield Heading(column.title, level + 1)
        yield ratio_table(view, position)
    yield Paragraph(legend(view), small=True)
    for title, lines in comparison_sections(view):
        yield Heading(title, level + 1)
        yield Bullets(lines) if len(lines) > 1 else Paragraph(lines[0])


def ratio_table(view: ComparisonView, column: int) -> Table:
    def figures(of: RatioView, unit: str) -> tuple[str | RatioView, ...]:
        return of.before_text, of.after_text, unit, of, of.range, of.words

    titles = (_("Test"), _("Before"), _("After"), _("Unit"), _("Ratio"), _("Range"), _("Verdict"))
    table = Table(titles, figures=(1, 2, 4, 5))
    for group in view.groups:
        for row in group.rows:
            if cell := row.cells[column]:
                unit = unit_text(cell.unit, cell.lower_is_better)
                table.rows.append((marked_name(row.name, cell), *figures(cell, unit)))
    for score in view.scores:
        if score.title == view.columns[column].title:
            table.rows.append((_("Test score"), *figures(score, "")))
    return table


def _labelled_ratios(view: ComparisonView) -> dict[tuple[str, str], RatioView]:
    """By row name and mode, so that several comparisons can share a table."""
    titles = {column.title: column.mode for column in view.columns}
    ratios: dict[tuple[str, str], RatioView] = {
        (marked_name(row.name, cell), cell.key.mode): cell
        for group in view.groups
        for row in group.rows
        for cell in row.cells
        if cell
    }
    return ratios | {(_("Test score"), titles[score.title]): score for score in view.scores}


def side_by_side(views: list[tuple[str, ComparisonView]]) -> list[tuple[str, Table]]:
    """For each mode, its title and a table with a column of ratios for each view."""
    ratios = [_labelled_ratios(view) for _title, view in views]
    modes = {column.mode: column.title for _title, view in views for column in view.columns}
    titles = (_("Test"), *(title for title, _view in views))
    tables = {str(mode): Table(titles, figures=tuple(range(1, len(titles)))) for mode in modes}
    for name, mode in dict.fromkeys(label for of in ratios for label in of):
        tables[mode].rows.append((name, *(of.get((name, mode), "") for of in ratios)))
    return [(title, tables[mode]) for mode, title in modes.items()]


def pair_title(view: ComparisonView) -> str:
    return f"{view.before.title} → {view.after.title}"


def pairs_of(view: SeriesView) -> list[tuple[str, ComparisonView]]:
    """Each side against the first, then against the previous where that is another side."""
    pairs = (*view.against_first, *view.against_previous[1:])
    return [(pair_title(pair), pair) for pair in pairs]


def _overview(views: list[tuple[str, ComparisonView]]) -> Iterator[Block]:
    for title, table in side_by_side(views):
        yield Heading(title, 2)
        yield table
    for title, view in views:
        yield Heading(title, 2)
        yield from _comparison(view, level=3)


def _series(view: SeriesView) -> Iterator[Block]:
    yield Heading(view.main.explanation.headline, 1)
    yield Paragraph(f"{pair_title(view.main)}. {view.main.explanation.summary}")
    yield Bullets(tuple(side_line(side) for side in view.sides))
    yield from _overview(pairs_of(view))


def _machines(view: MachinesView) -> Iterator[Block]:
    yield Heading(view.title, 1)
    yield from _overview(list(view.machines))


def figure_table(view: RunView, column: int) -> Table:
    table = Table((_("Test"), _("Result"), _("Unit"), _("Index"), _("Note")), figures=(1, 3))
    for group in view.groups:
        for row in group.rows:
            if cell := row.cells[column]:
                unit = unit_text(cell.unit, cell.lower_is_better)
                index = figure_text(cell.index) if cell.index else ""
                table.rows.append((row.name, cell.text, unit, index, cell.note))
    return table


def index_lines(view: RunView) -> tuple[str, ...]:
    return tuple(f"{index.title}: {index.text} ({index.caption})" for index in view.indexes)


def _run(view: RunView) -> Iterator[Block]:
    yield Heading(view.side.title, 1)
    yield Bullets((*run_facts(view), *index_lines(view), *view.notes))
    for position, column in enumerate(view.columns):
        yield Heading(column.title, 2)
        yield figure_table(view, position)
    if view.indexes:
        yield Paragraph(
            _("The test score is the geometric mean of the Index column, not everyday speed."),
            small=True,
        )
