"""The cards around the chart: the answer, a report's sections, and the details of an opened row."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from patchtoll.i18n import N_, _, counted
from patchtoll.model.comparison import Basis
from patchtoll.model.diagnosis import Action
from patchtoll.render.fonts import TextStyle
from patchtoll.render.plots import sample_chart
from patchtoll.render.theme import Theme, tone_of
from patchtoll.report.model import Cell, KeyFigure, Report, Row, SectionKind, Table, action_text
from patchtoll.report.numbers import RatioForm, figure_text, ratio_form, ratio_text
from patchtoll.ui.session import Session
from patchtoll.ui.views import Picture
from patchtoll.ui.widgets import (
    Card,
    Part,
    StripedCard,
    Text,
    button,
    clear,
    column,
    divider,
    fill,
    holding,
    row,
    tooltip_text,
)
from patchtoll.ui.wrap import Wrap

_FIRST_CHANGES = 3
_CAPTION_WIDTH = 160
_BASES = {
    Basis.CALM: N_("Steady figures, from the moments when the test had its core to itself."),
    Basis.MATCHED: N_("Steady figures, from moments when the core was as crowded on both sides."),
    Basis.PLAIN: N_("Plain figures, from whole samples."),
}


def side_card(title: str, *parts: Part, kind: str = "card") -> Card:
    return Card(*parts, title=title, kind=kind, spacing=6, margins=(14, 11, 12, 12))


def note(text: str, role: str = "body") -> Text:
    """Set a little smaller than the page's text, for a narrow column."""
    return Text(text, role).sized(13).selectable()


def step_cards(
    report: Report, act: Callable[[Action], object], titled: bool = True
) -> Iterator[Card]:
    for step in report.on(SectionKind.NEXT_STEP):
        buttons = [
            button(action_text(action), partial(act, action), "" if place else "primary")
            for place, action in enumerate(report.actions)
        ]
        title = step.title if titled else ""
        yield side_card(title, *map(note, step.lines), Wrap(*buttons) if buttons else 0)


def section_cards(report: Report) -> list[Card]:
    """Trust comes last, unless there are warnings."""
    cards = []
    for section in report.on(SectionKind.REASON, SectionKind.CHANGES, SectionKind.PARTS):
        lines, more = section.lines, _folded(section.evidence, _("Show the evidence"), "muted")
        if section.kind is SectionKind.CHANGES and len(lines) > _FIRST_CHANGES + 1:
            lines, rest = lines[:_FIRST_CHANGES], lines[_FIRST_CHANGES:]
            more = _folded(rest, _("Show {count} more").format(count=len(rest)), "body")
        cards.append(side_card(section.title, *map(note, lines), *more))
    trust = [note(f"⚠ {warning}") for warning in report.warnings]
    trust += [note(line, "muted") for line in report.lines_on(SectionKind.TRUST)]
    if report.warnings:
        cards.insert(0, side_card(_("How far to trust this"), *trust, kind="notice"))
    elif trust:
        cards.append(side_card(_("How far to trust this"), *trust))
    return cards


def _folded(lines: Sequence[str], offer: str, role: str) -> list[QWidget]:
    """Lines that a link unfolds and folds again."""
    if not lines:
        return []
    fold = holding(column(*(note(line, role) for line in lines), spacing=6))
    fold.hide()
    link: QPushButton = button(offer, kind="link")
    link.setStyleSheet("QPushButton { font-size: 13px; }")

    def toggle() -> None:
        fold.setVisible(fold.isHidden())
        link.setText(offer if fold.isHidden() else _("Show less"))

    link.clicked.connect(toggle)
    return [fold, link]


def details_card(
    table: Table, opened: Row, sides: Sequence[str], theme: Theme, close: Callable[[], object]
) -> Card:
    title = row(Text(opened.name, "heading"), button(_("Close"), close, "link"), grow=0)
    card = side_card("", title, *(note(line) for line in (opened.meaning, *opened.notes) if line))
    for of, cell in zip(table.columns, opened.cells, strict=True):
        if cell:
            card.add(2, divider(), *_cell_parts(of.title, cell, sides, theme))
    return card


def _cell_parts(title: str, cell: Cell, sides: Sequence[str], theme: Theme) -> Iterator[Part]:
    ratio = Text(cell.marked, "heading", tone=tone_of(cell.verdict), wrap=False)
    yield row(Text(title, "heading"), ratio, grow=0)
    spread = f" ({cell.range_words})" if cell.range else ""
    yield note(cell.note + spread, "muted")
    yield _figures(sides, cell)
    if cell.lower_is_better:
        yield Text(_("Lower is better here. The ratio still compares speed."), "small")
    if cell.value and (_is_steady(cell) or any(cell.samples)):
        yield from (Text(line, "small") for line in basis_lines(cell))
    if any(cell.samples):
        name = _("Plain samples, noise included") if _is_steady(cell) else _("Samples")
        named = list(zip(sides, cell.samples, strict=True))
        words = "\n".join(f"{side}: {'; '.join(map(figure_text, each))}" for side, each in named)
        yield Text(name, "small")
        yield Picture(partial(sample_chart, named, theme), name, words)
    elif cell.samples:
        yield Text(_("No samples were recorded."), "small")


def _is_steady(cell: Cell) -> bool:
    return cell.estimate is not None and cell.estimate.basis is not Basis.PLAIN


def basis_lines(cell: Cell) -> Iterator[str]:
    """Which figures a ratio rests on, and what the plain ones would give."""
    if of := cell.estimate:
        yield _(_BASES[of.basis])
        if _is_steady(cell) and of.plain_ratio:
            yield _("The plain figures give {ratio}.").format(ratio=ratio_text(of.plain_ratio))


def _figures(sides: Sequence[str], cell: Cell) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(1)
    grid.setColumnStretch(1, 1)
    for line, value in enumerate(cell.figures):
        figure = note(f"{figure_text(value)} {cell.unit if value else ''}".strip())
        figure.setAlignment(Qt.AlignmentFlag.AlignRight)
        grid.addWidget(note(sides[line], "muted"), line, 0)
        grid.addWidget(figure, line, 1)
    return grid


def figure_column(figure: KeyFigure, compact: bool = False, percent_title: str = "") -> QVBoxLayout:
    """A large percentage has no mark, with which it would read as a fall of that much."""
    tone, mark, basis = tone_of(figure.cell.verdict), figure.cell.mark, ""
    if figure.cell.estimate and ratio_form() is RatioForm.PERCENT:
        mark, basis = "", percent_title or _("of the earlier speed")
    marks = [Text(mark, tone=tone, wrap=False)] if mark else []
    number = Text(figure.cell.text, "title" if compact else "figure", tone=tone, wrap=False)
    number.setToolTip(tooltip_text("\n".join(basis_lines(figure.cell))))
    lines = (figure.title, basis, figure.caption, figure.cell.range_words)
    title, *captions = (_caption(line) for line in lines if line)
    return column(
        None, title, row(None, *marks, number, None, spacing=4), *captions, None, spacing=0
    )


def _caption(line: str) -> Text:
    """A long one wraps, to leave the headline its room."""
    long = TextStyle(12).width_of(line) > _CAPTION_WIDTH
    text = Text(line, "small", wrap=long)
    text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    if long:
        text.setFixedWidth(_CAPTION_WIDTH)
    return text


class Headline(StripedCard):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.title, self.summary = Text(role="title"), Text(role="muted")
        self.context, self.warning = Text(role="small"), Text(role="heading", tone="caution")
        self._figures = row(spacing=24)
        words = column(None, self.title, self.summary, self.warning, self.context, None, spacing=4)
        self.add(row(words, self._figures, spacing=24, grow=0))

    def show_report(self, report: Report, compact: bool) -> None:
        """`compact` sets it smaller and without its context, to leave the chart room."""
        self.stripe = self._session.theme.fill_of(report.verdict)
        for text, size in ((self.title, 18), (self.summary, 13), (self.warning, 13)):
            text.sized(size if compact else None)
        self.body.setContentsMargins(*((20, 10, 14, 10) if compact else (24, 12, 22, 12)))
        self.title.setText(report.headline)
        self.summary.say(report.summary)
        ends = (*report.sides[:1], *report.sides[-1:])
        dates = " → ".join(dict.fromkeys(side.dates for _role, side in ends if side.dates))
        self.context.setText(" · ".join(filter(None, (report.machine, dates, report.credit))))
        self.warning.say(_first_of(report.warnings))
        self.context.setVisible(not compact and bool(self.context.text()))
        clear(self._figures)
        for place, each in enumerate(report.key_figures[: 1 if compact else 2]):
            fill(self._figures, figure_column(each, compact or place > 0, report.percent_title))
        self.update()


def _first_of(warnings: Sequence[str]) -> str:
    if len(warnings) < 2:
        return "".join(f"⚠ {warning}" for warning in warnings)
    rest = len(warnings) - 1
    more = counted("{count} more warning below.", "{count} more warnings below.", rest)
    return f"⚠ {warnings[0]} {more}"
