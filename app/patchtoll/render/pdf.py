"""The PDF: the card as its first page, then every figure in tables, all as real text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from patchtoll import __version__
from patchtoll.model.comparison import CHANGED
from patchtoll.render.card_content import CardContent
from patchtoll.render.card_parts import curve_rows
from patchtoll.render.cards import TALL_WIDTH, tall_card
from patchtoll.render.drawing import Align, Box, Drawing, beside, paragraph, stack
from patchtoll.render.fonts import BOLD, REGULAR, Style
from patchtoll.render.painting import paint
from patchtoll.render.ratio_table import ratio_with_range
from patchtoll.render.theme import LIGHT
from patchtoll.report.outline import Block, Bullets, Heading, Paragraph, Table, outline
from patchtoll.report.view import Exportable, RatioView

_MARGIN = 64
_WIDTH = TALL_WIDTH - 2 * _MARGIN
_CARD_SCALE = 0.94  # keeps the card clear of a printer's edges
_BODY, _SMALL = Style(15, LIGHT.text), Style(13, LIGHT.muted)
_CELL_GAP = 14
_MOST_TABLE_COLUMNS = 7
_MOST_LINES = 30  # of one paragraph or cell, so that it fits on a page
_KEPT_WITH_HEADING = 110


def pdf_of(view: Exportable, content: CardContent) -> bytes:
    paper = _paper()
    size = paper.sizePoints()
    height = TALL_WIDTH * size.height() / size.width()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(content.title)
    writer.setCreator(f"PatchToll {__version__}")
    writer.setPageSize(paper)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    with QPainter(writer) as painter:
        scale = writer.width() / TALL_WIDTH
        painter.scale(scale, scale)
        painter.save()
        painter.translate(TALL_WIDTH * (1 - _CARD_SCALE) / 2, height * (1 - _CARD_SCALE) / 2)
        painter.scale(_CARD_SCALE, _CARD_SCALE)
        paint(painter, tall_card(replace(content, curves=()), LIGHT, height).shapes)
        painter.restore()
        for page in report_pages(view, content, height):
            writer.newPage()
            paint(painter, page.shapes)
    return bytes(buffer.data().data())


def _paper() -> QPageSize:
    letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)


def report_pages(view: Exportable, content: CardContent, height: float) -> list[Drawing]:
    """The pages after the card."""
    flow = _Flow(height)
    for block in outline(view)[:-1]:  # the last is our version, which every page carries
        _add_block(flow, block)
    for row in curve_rows(content.curves, LIGHT, _WIDTH):
        flow.add(row, before=24)
    for number, page in enumerate(flow.pages, 2):
        middle = height - _MARGIN * 0.7
        line = f"PatchToll {__version__} · {content.title}"
        page.text(_MARGIN, middle, line, _SMALL, room=_WIDTH - 90)
        count = f"{number} / {len(flow.pages) + 1}"
        page.text(_MARGIN + _WIDTH, middle, count, _SMALL, Align.RIGHT)
    return flow.pages


class _Flow:
    """Fills pages from the top."""

    def __init__(self, height: float) -> None:
        self.pages: list[Drawing] = []
        self._height = self._top = height

    def add(
        self, part: Drawing, before: float = 0, kept: float = 0, header: Drawing | None = None
    ) -> None:
        """`kept` more must fit under it. A new page starts with `header`."""
        self._top += before
        if self._top + part.height + kept > self._height - _MARGIN * 1.2:
            self.pages.append(Drawing(TALL_WIDTH, self._height))
            self._top = self.pages[-1].place(header or Drawing(), _MARGIN, _MARGIN)
        self._top = self.pages[-1].place(part, _MARGIN, self._top)


def _add_block(flow: _Flow, block: Block) -> None:
    if isinstance(block, Heading):
        style = Style({1: 26, 2: 19}.get(block.level, 16), LIGHT.text, BOLD)
        flow.add(paragraph(block.text, style, _WIDTH, 4), before=20, kept=_KEPT_WITH_HEADING)
    elif isinstance(block, Paragraph):
        style = _SMALL if block.small else _BODY
        flow.add(paragraph(block.text, style, _WIDTH, _MOST_LINES), before=8)
    elif isinstance(block, Bullets):
        for line in block.lines:
            words = paragraph(line, _BODY, _WIDTH - 18, _MOST_LINES)
            flow.add(beside([paragraph("•", _BODY, 18), words]), before=4)
    else:
        for table in _narrow_tables(block):
            header, *rows = _table_rows(table)
            flow.add(header, before=8, kept=60)
            for row in rows:
                flow.add(row, header=header)


def _narrow_tables(table: Table) -> Iterator[Table]:
    """A table too wide for the page goes on in another, which repeats the first column."""
    step = _MOST_TABLE_COLUMNS - 1
    for start in range(1, len(table.titles), step):
        kept = [0, *range(start, min(start + step, len(table.titles)))]
        yield Table(
            tuple(table.titles[at] for at in kept),
            [tuple(row[at] for at in kept) for row in table.rows],
            tuple(place for place, at in enumerate(kept) if at in table.figures),
        )


def _table_rows(table: Table) -> list[Drawing]:
    rows = [[(title, Style(13, LIGHT.text, BOLD)) for title in table.titles]]
    for row in table.rows:
        has_own_range = any(isinstance(of, RatioView) and of.range in row for of in row)
        rows.append([_cell(entry, not has_own_range) for entry in row])
    widths = _share(
        [max(style.width_of(text) for text, style in of) + 2 for of in zip(*rows, strict=True)]
    )
    drawn: list[Drawing] = []
    for cells in rows:
        words = beside(
            (
                paragraph(*cell, width, 8, Align.RIGHT if at in table.figures else Align.LEFT)
                for at, (cell, width) in enumerate(zip(cells, widths, strict=True))
            ),
            _CELL_GAP,
        )
        rule = Drawing(_WIDTH, 1, [Box(0, 0, _WIDTH, 1, LIGHT.grid if drawn else LIGHT.neutral)])
        drawn.append(stack([Drawing(0, 0.1), words, rule], gap=3))
    return drawn


def _cell(entry: str | RatioView, with_range: bool) -> tuple[str, Style]:
    if isinstance(entry, str):
        return entry, Style(13, LIGHT.text)
    text = entry.marked.replace(entry.text, ratio_with_range(entry)) if with_range else entry.marked
    weight = BOLD if entry.verdict in CHANGED else REGULAR
    return text, Style(13, LIGHT.colour_of(entry.verdict), weight)


def _share(wanted: Sequence[float]) -> list[float]:
    """Narrow columns get what they want, so figures never wrap; wide ones share the rest."""
    room: float = _WIDTH - _CELL_GAP * (len(wanted) - 1)
    if sum(wanted) <= room:
        return [width * room / sum(wanted) for width in wanted]
    widths = list(wanted)
    for done, at in enumerate(sorted(range(len(wanted)), key=lambda at: wanted[at])):
        widths[at] = min(wanted[at], room / (len(wanted) - done))
        room -= widths[at]
    return widths
