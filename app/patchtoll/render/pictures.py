"""Pictures of a run or a comparison, by suffix. Qt loads only when one is drawn."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from patchtoll.render.theme import DARK, LIGHT
from patchtoll.report.view import Exportable

if TYPE_CHECKING:
    from patchtoll.render.card_content import CardContent
    from patchtoll.render.drawing import Drawing

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, slots=True)
class CardOptions:
    title: str | None = None  # replaces the headline
    tall: bool = False
    dark: bool = False


def render_picture(view: Exportable, suffix: str, options: CardOptions) -> bytes:
    """A PDF is for paper, so of the options it takes only the title."""
    from patchtoll.render.painting import png_of
    from patchtoll.render.pdf import pdf_of
    from patchtoll.render.svg import svg_of

    content = _titled_content(view, options)
    if suffix == ".pdf":
        return pdf_of(view, content)
    return {".png": png_of, ".svg": svg_of}[suffix](draw_card(view, options), content.title)


def draw_card(view: Exportable, options: CardOptions) -> "Drawing":
    from patchtoll.render.cards import tall_card, wide_card

    content, theme = _titled_content(view, options), DARK if options.dark else LIGHT
    return tall_card(content, theme) if options.tall else wide_card(content, theme)


def _titled_content(view: Exportable, options: CardOptions) -> "CardContent":
    from patchtoll.render.card_content import content_of
    from patchtoll.render.headless import ensure_qt

    ensure_qt()
    content = content_of(view)
    return replace(content, title=(options.title or "").strip() or content.title)
