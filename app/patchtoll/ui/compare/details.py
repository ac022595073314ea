"""An opened row: its raw figures, both sides' samples, and what the test means in daily use."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from patchtoll.i18n import _
from patchtoll.render.ratio_table import ChartRow, RatioTable
from patchtoll.render.theme import Theme
from patchtoll.report.view import Cell, RatioView
from patchtoll.ui.compare.findings import note, side_card
from patchtoll.ui.compare.plots import SamplePlot
from patchtoll.ui.style import tone_of
from patchtoll.ui.widgets import Card, Part, Text, button, divider, row


def details_card(
    table: RatioTable, opened: ChartRow, theme: Theme, close: Callable[[], object]
) -> Card:
    title = row(Text(opened.name, "heading"), button(_("Close"), close, "link"), grow=0)
    card = side_card("", title, *(note(line) for line in (opened.meaning, *opened.notes) if line))
    for column, cell in zip(table.columns, opened.cells, strict=True):
        if cell:
            card.add(2, divider(), *_cell_parts(column, cell, theme))
    return card


def _cell_parts(column: str, cell: RatioView, theme: Theme) -> Iterator[Part]:
    ratio = Text(cell.marked, "heading", tone=tone_of(cell.verdict), wrap=False)
    yield row(Text(column, "heading"), ratio, grow=0)
    spread = f" ({_('range {range}').format(range=cell.range)})" if cell.range else ""
    yield note(cell.words + spread, "muted")
    yield _figures(cell)
    if not isinstance(cell, Cell):
        return
    if cell.lower_is_better:
        yield Text(_("Lower is better here. The ratio still compares speed."), "small")
    if cell.before_samples or cell.after_samples:
        yield SamplePlot(cell, theme)
    else:
        yield Text(_("No samples were recorded."), "small")


def _figures(cell: RatioView) -> QGridLayout:
    unit = cell.unit if isinstance(cell, Cell) else ""
    grid = QGridLayout()
    grid.setVerticalSpacing(1)
    grid.setColumnStretch(1, 1)
    sides = (
        (_("Before"), cell.before, cell.before_text),
        (_("After"), cell.after, cell.after_text),
    )
    for line, (side, value, text) in enumerate(sides):
        figure = note(text if value is None else f"{text} {unit}".strip())
        figure.setAlignment(Qt.AlignmentFlag.AlignRight)
        grid.addWidget(note(side, "muted"), line, 0)
        grid.addWidget(figure, line, 1)
    return grid
