"""Pictures of a run or a comparison, by suffix. Qt loads only when one is drawn."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from patchtoll.plain_text import one_line
from patchtoll.render.theme import DARK, LIGHT
from patchtoll.report.model import Report

if TYPE_CHECKING:
    from patchtoll.render.drawing import Drawing

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, slots=True)
class CardOptions:
    title: str | None = None  # replaces the headline
    tall: bool = False
    dark: bool = False


def render_picture(report: Report, suffix: str, options: CardOptions) -> bytes:
    """A PDF is for paper, so of the options it takes only the title."""
    from patchtoll.render.painting import png_of, svg_of
    from patchtoll.render.pdf import pdf_of

    report = _titled(report, options)
    if suffix == ".pdf":
        return pdf_of(report)
    return {".png": png_of, ".svg": svg_of}[suffix](draw_card(report, options), report.headline)


def draw_card(report: Report, options: CardOptions) -> "Drawing":
    from patchtoll.render.cards import tall_card, wide_card

    report, theme = _titled(report, options), DARK if options.dark else LIGHT
    return tall_card(report, theme) if options.tall else wide_card(report, theme)


def _titled(report: Report, options: CardOptions) -> Report:
    from patchtoll.render.fonts import ensure_qt

    ensure_qt()
    return replace(report, headline=one_line(options.title or "").strip() or report.headline)
