"""PDFs: a picture on a page of its size, or a report with its card, its tables and its curves."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QTextCursor, QTextDocument, QTextFormat

from patchtoll import __version__
from patchtoll.render.cards import curve_rows, report_card
from patchtoll.render.drawing import Align, Drawing, stack
from patchtoll.render.fonts import TextStyle
from patchtoll.render.frame import SIZES
from patchtoll.render.painting import paint
from patchtoll.render.theme import LIGHT
from patchtoll.report.formats.text import render_blocks
from patchtoll.report.model import Report, Row, Table
from patchtoll.report.options import CardOptions, Rows, Shape, as_chosen
from patchtoll.report.outline import Block, outline

_PAGE = SIZES[Shape.TALL][0]  # its width
_MARGIN = 64
_WIDTH = _PAGE - 2 * _MARGIN
_CARD_SCALE = 0.94  # keeps the card clear of a printer's edges
_LONGEST_CARD = 1.3  # in pages; it is shrunk to one
_MOST_COMPARISONS = 4  # side by side
_MOST_ROWS = 26  # fit a page even where each takes two lines
_CURVE_ROWS = 4  # on a page


def pdf_of(drawing: Drawing, title: str) -> bytes:
    size = QSizeF(drawing.width, drawing.height) * 0.75  # points
    paper = QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    return _pdf(paper, title, lambda painter, _sheet: paint(painter, drawing.shapes))


def one_page_pdf(drawing: Drawing, title: str) -> bytes:
    """Shrunk to fit a sheet of paper."""
    return _pdf(_paper(), title, partial(_paint_on_sheet, drawing))


def _paint_on_sheet(drawing: Drawing, painter: QPainter, sheet: QPdfWriter) -> None:
    width, height = sheet.width(), sheet.height()
    scale = _CARD_SCALE * min(width / drawing.width, height / drawing.height)
    painter.translate((width - drawing.width * scale) / 2, height * (1 - _CARD_SCALE) / 2)
    painter.scale(scale, scale)
    paint(painter, drawing.shapes)


def _paper() -> QPageSize:
    letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)


def _pdf(paper: QPageSize, title: str, draw: Callable[[QPainter, QPdfWriter], None]) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(f"PatchToll {__version__}")
    writer.setPageSize(paper)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    with QPainter(writer) as painter:
        draw(painter, writer)
    return bytes(buffer.data().data())


def report_pdf(whole: Report, options: CardOptions) -> bytes:
    """For paper, so it is never dark."""
    report = as_chosen(whole, options)
    paper = _paper()
    height = _PAGE * paper.sizePoints().height() / paper.sizePoints().width()
    body = int(height - 2.2 * _MARGIN)
    text = text_pages(report, body)
    rows = curve_rows(report.curves, LIGHT, _WIDTH)
    curves = [stack(rows[at : at + _CURVE_ROWS], 24) for at in range(0, len(rows), _CURVE_ROWS)]
    count = text.pageCount() + len(curves)

    def draw(painter: QPainter, writer: QPdfWriter) -> None:
        def place(x: float, y: float) -> None:
            painter.resetTransform()
            painter.scale(writer.width() / _PAGE, writer.width() / _PAGE)
            painter.translate(x, y)

        card = _cover(replace(whole, curves=()), replace(options, shape=Shape.TALL), height)
        _paint_on_sheet(card, painter, writer)
        for page in range(count):
            writer.newPage()
            if page < text.pageCount():
                place(_MARGIN, _MARGIN - page * body)
                text.drawContents(painter, QRectF(0, page * body, _WIDTH, body))
            else:
                place(_MARGIN, _MARGIN)
                paint(painter, curves[page - text.pageCount()].shapes)
            place(_MARGIN, height - _MARGIN * 0.7)
            paint(painter, _footer(report, f"{page + 2} / {count + 1}").shapes)

    return _pdf(paper, report.headline, draw)


def _cover(report: Report, options: CardOptions, height: float) -> Drawing:
    """The fullest card that can be read on one page. The pages after it have every row."""
    fewer = (Rows.CORE, Rows.GROUPS) if options.rows is Rows.ALL else ()
    for rows in (options.rows, *fewer):
        card = report_card(report, replace(options, rows=rows), LIGHT, height)
        if card.height <= _LONGEST_CARD * height:
            return card
    return report_card(replace(report, charts=()), options, LIGHT, height)


def text_pages(report: Report, height: float) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(TextStyle(14).font)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(render_blocks("paper.html", _for_paper(outline(report)), theme=LIGHT))
    document.setPageSize(QSizeF(_WIDTH, height))
    _keep_together(document, height)
    return document


def _keep_together(document: QTextDocument, height: float) -> None:
    """Starts a new page before a table that would be cut, or a heading that would end a page."""
    layout, new_page = document.documentLayout(), QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore
    block = document.begin()
    while block.isValid():
        cursor, last = QTextCursor(block), block
        if table := cursor.currentTable():
            area, last = layout.frameBoundingRect(table), table.lastCursorPosition().block()
            if area.top() // height != area.bottom() // height:
                style = table.frameFormat()
                style.setPageBreakPolicy(new_page)
                table.setFrameFormat(style)
        elif block.blockFormat().headingLevel():
            while last.blockFormat().headingLevel() and last.next().isValid():
                last = last.next()
            area = layout.blockBoundingRect(block).united(layout.blockBoundingRect(last))
            if area.top() // height != area.bottom() // height:
                heading = block.blockFormat()
                heading.setPageBreakPolicy(new_page)
                cursor.setBlockFormat(heading)
        block = last.next()


def _for_paper(blocks: Iterator[Block]) -> Iterator[Block]:
    """A table too wide or too long for the page goes on in another.

    Its heading moves into its header, which Qt repeats on each page and never leaves behind.
    """
    for block, following in pairwise([*blocks, None]):
        if isinstance(block, Table):
            table = replace(block, corner=block.title)
            narrow = not all(column.numeric for column in table.columns)
            for part in [table] if narrow else table.in_parts(_MOST_COMPARISONS):
                yield from (replace(part, rows=rows) for rows in _pagefuls(part.rows))
        elif block and not isinstance(following, Table):
            yield block


def _pagefuls(rows: tuple[Row, ...]) -> Iterator[tuple[Row, ...]]:
    """Cut between groups, where there are any."""
    while len(rows) > _MOST_ROWS:
        starts = (at for at in range(_MOST_ROWS, 0, -1) if rows[at].is_heading)
        cut = next(starts, _MOST_ROWS)
        yield rows[:cut]
        rows = rows[cut:]
    yield rows


def _footer(report: Report, page: str) -> Drawing:
    footer, style = Drawing(), TextStyle(13, LIGHT.muted)
    footer.text(0, 0, f"PatchToll {__version__} · {report.headline}", style, room=_WIDTH - 90)
    footer.text(_WIDTH, 0, page, style, Align.RIGHT)
    return footer
