"""The PDF: the card as its first page, then the whole report as Qt lays it out, then curves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QTextDocument

from patchtoll import __version__
from patchtoll.render.cards import TALL_WIDTH, curve_rows, tall_card
from patchtoll.render.drawing import Align, Drawing, stack
from patchtoll.render.fonts import Style
from patchtoll.render.painting import paint
from patchtoll.render.theme import LIGHT
from patchtoll.report.formats.text import Block, outline, render_blocks
from patchtoll.report.model import Report, Table

_MARGIN = 64
_WIDTH = TALL_WIDTH - 2 * _MARGIN
_CARD_SCALE = 0.94  # keeps the card clear of a printer's edges
_MOST_COMPARISONS = 4  # side by side
_CURVE_ROWS = 4  # on a page


def pdf_of(report: Report) -> bytes:
    letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    paper = QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
    height = TALL_WIDTH * paper.sizePoints().height() / paper.sizePoints().width()
    body = int(height - 2.2 * _MARGIN)
    text = text_pages(report, body)
    rows = curve_rows(report.curves, LIGHT, _WIDTH)
    curves = [stack(rows[at : at + _CURVE_ROWS], 24) for at in range(0, len(rows), _CURVE_ROWS)]
    count = text.pageCount() + len(curves)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(report.headline)
    writer.setCreator(f"PatchToll {__version__}")
    writer.setPageSize(paper)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    with QPainter(writer) as painter:

        def place(x: float, y: float, scale: float = 1) -> None:
            painter.resetTransform()
            painter.scale(writer.width() / TALL_WIDTH, writer.width() / TALL_WIDTH)
            painter.translate(x, y)
            painter.scale(scale, scale)

        place(TALL_WIDTH * (1 - _CARD_SCALE) / 2, height * (1 - _CARD_SCALE) / 2, _CARD_SCALE)
        paint(painter, tall_card(replace(report, curves=()), LIGHT, height).shapes)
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
    return bytes(buffer.data().data())


def text_pages(report: Report, height: float) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(Style(14).font)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(render_blocks("paper.html", _for_paper(outline(report)), theme=LIGHT))
    document.setPageSize(QSizeF(_WIDTH, height))
    return document


def _for_paper(blocks: Iterator[Block]) -> Iterator[Block]:
    """A table too wide for the page goes on in another.

    Its heading moves into its header, which Qt repeats on each page and never leaves behind.
    """
    for block, following in pairwise([*blocks, None]):
        if isinstance(block, Table):
            table, every = replace(block, corner=block.title), range(len(block.columns))
            step = _MOST_COMPARISONS if all(of.numeric for of in table.columns) else len(every)
            yield from (table.select(every[at : at + step]) for at in every[::step])
        elif block and not isinstance(following, Table):
            yield block


def _footer(report: Report, page: str) -> Drawing:
    footer, style = Drawing(), Style(13, LIGHT.muted)
    footer.text(0, 0, f"PatchToll {__version__} · {report.headline}", style, room=_WIDTH - 90)
    footer.text(_WIDTH, 0, page, style, Align.RIGHT)
    return footer
