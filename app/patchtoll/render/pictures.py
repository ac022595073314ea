"""Pictures of a run or a comparison, by suffix. Qt loads only when one is drawn."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from patchtoll.render.theme import DARK, LIGHT
from patchtoll.report.fleet_view import FleetReport
from patchtoll.report.model import Report
from patchtoll.report.options import CardOptions, Shape, Style
from patchtoll.report.published import sheet_of
from patchtoll.report.simple import simple_sheet

if TYPE_CHECKING:
    from patchtoll.render.drawing import Drawing

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def render_picture(report: Report, suffix: str, options: CardOptions) -> bytes:
    from patchtoll.render.fonts import ensure_qt
    from patchtoll.render.painting import png_of, svg_of
    from patchtoll.render.pdf import one_page_pdf, pdf_of, report_pdf

    ensure_qt()
    if suffix == ".pdf" and isinstance(report, FleetReport):
        page = draw_card(report, replace(options, shape=Shape.TALL, dark=False))
        return one_page_pdf(page, title_of(report, options))
    if suffix == ".pdf" and options.style is Style.REPORT:
        return report_pdf(report, options)
    encode = {".png": png_of, ".svg": svg_of, ".pdf": pdf_of}[suffix]
    return encode(draw_card(report, options), title_of(report, options))


def title_of(report: Report, options: CardOptions) -> str:
    """As the picture shows it, for its file's own description."""
    if options.style is Style.TABLE and not isinstance(report, FleetReport):
        return sheet_of(report, options).title
    return options.own_title or report.headline


def draw_card(report: Report, options: CardOptions) -> "Drawing":
    from patchtoll.render.cards import report_card
    from patchtoll.render.fleet_page import fleet_page
    from patchtoll.render.fonts import ensure_qt
    from patchtoll.render.frame import sheet_card
    from patchtoll.render.simple_card import simple_card
    from patchtoll.render.table_chart import table_drawing

    ensure_qt()
    theme = DARK if options.dark else LIGHT
    if isinstance(report, FleetReport):
        titled = replace(report, headline=title_of(report, options))
        return fleet_page(titled, theme, options.shape)
    if options.style is Style.TABLE:
        sheet = sheet_of(report, options)
        return sheet_card(sheet, partial(table_drawing, sheet.table, theme), theme, options.shape)
    if options.style is Style.SIMPLE:
        accent = theme.fill_of(report.verdict)
        return simple_card(simple_sheet(report, options), accent, theme, options.shape)
    return report_card(report, options, theme)
