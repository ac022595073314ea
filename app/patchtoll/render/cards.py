"""Arranges a card's blocks: wide for a post, tall for a phone or a page."""

from patchtoll.i18n import _
from patchtoll.render import card_parts as parts
from patchtoll.render.card_content import CardContent
from patchtoll.render.card_parts import GAP
from patchtoll.render.drawing import Box, Drawing, paragraph, stack
from patchtoll.render.fonts import Style
from patchtoll.render.ratio_table import RatioTable
from patchtoll.render.theme import Theme

WIDE = (1200, 675)
TALL_WIDTH = 960
TALL_HEIGHTS = (1200, 4000)  # 4:5 at least; at 2x the longest is within what sites accept
_MARGIN, _TOP, _BOTTOM = 40, 28, 16
_ASIDE = 272
_SPACE = 14
_CHART_ROOM = 390  # for a dense chart of the core tests
_ROOM_PER_ROW = 56  # on a tall card, with its share of the headings


def wide_card(content: CardContent, theme: Theme) -> Drawing:
    width = WIDE[0] - 2 * _MARGIN
    card = _sheet(content, theme, *WIDE)
    bottom = _place_footer(card, parts.footer(content, theme, width)) - 8
    for lines in (4, 3, 2, 1):  # prose gives way before rows do
        headline = parts.headline(content, theme, width, lines)
        if _TOP + headline.height + _SPACE + _CHART_ROOM <= bottom:
            break
    top = card.place(headline, _MARGIN, _TOP) + _SPACE
    if _wants_full_width(content):
        if content.sides:
            top = card.place(parts.sides_across(content, theme, width), _MARGIN, top) + _SPACE
        warnings = parts.warnings(content.warnings, theme, width, (bottom - top) * 0.3)
        bottom -= warnings.height
        card.place(warnings, _MARGIN, bottom)
        card.place(parts.chart(content, theme, width, bottom - top - 4), _MARGIN, top)
    else:
        card.place(parts.chart(content, theme, width - _ASIDE - GAP, bottom - top), _MARGIN, top)
        card.place(_aside(content, theme, bottom - top), _MARGIN + width - _ASIDE, top)
    return card


def _wants_full_width(content: CardContent) -> bool:
    if isinstance(content.body, RatioTable):
        return len(content.body.columns) > 2 or len(content.sides) != 2
    return not any(lines for _title, lines in content.sections)


def _aside(content: CardContent, theme: Theme, room: float) -> Drawing:
    """The systems and the warnings come first; explanations take what room is left."""
    aside = parts.sides_down(content, theme, _ASIDE)
    warnings = parts.warnings(content.warnings, theme, _ASIDE, room - aside.height - 8)
    aside = stack([aside, warnings], gap=8)
    for number, (title, lines) in enumerate(content.sections, 1):
        left = room - aside.height - _SPACE
        share = left if number == len(content.sections) else min(left, max(left * 0.4, 84))
        section = parts.section(title, lines, theme, _ASIDE, share)
        aside = stack([aside, section], _SPACE)
    return aside


def tall_card(content: CardContent, theme: Theme, height: float | None = None) -> Drawing:
    """As tall as its content needs, or else exactly `height`."""
    width = TALL_WIDTH - 2 * _MARGIN
    least, most = (height, height) if height else TALL_HEIGHTS
    footer = parts.footer(content, theme, width)
    head = stack(
        [
            parts.headline(content, theme, width),
            parts.sides_across(content, theme, width),
            parts.warnings(content.warnings, theme, width, most / 5),
        ],
        _SPACE + 2,
    )
    tail = _tail(content, theme, width, most * 0.3)
    taken = _TOP + 8 + head.height + tail.height + footer.height + _BOTTOM + 3 * GAP
    room = min(max(least - taken, _rows_of(content) * _ROOM_PER_ROW), most - taken)
    whole = stack([head, parts.chart(content, theme, width, room), tail], GAP)
    needed = _TOP + 8 + whole.height + GAP + footer.height + _BOTTOM
    card = _sheet(content, theme, TALL_WIDTH, height or max(round(needed), TALL_WIDTH + 40))
    card.place(whole, _MARGIN, _TOP + 8)
    _place_footer(card, footer)
    return card


def _rows_of(content: CardContent) -> int:
    """Rows with notes under their names count twice."""
    body = content.body
    if isinstance(body, RatioTable):
        return sum(2 if row.notes else 1 for row in body.rows)
    return sum(len(group.rows) for group in body.groups)


def _tail(content: CardContent, theme: Theme, width: float, room: float) -> Drawing:
    """Explanations and curves, as far as there is room."""
    filled = [section for section in content.sections if section[1]]
    abreast = max(min(len(filled), 3), 1)
    each = (width - GAP * (abreast - 1)) / abreast
    sections = (parts.section(*section, theme, each, min(room - 40, 300)) for section in filled)
    rows = [*parts.in_rows(sections, abreast), *parts.curve_rows(content.curves, theme, width)]
    note = Drawing()
    while (tail := stack([*rows, note], GAP - 8)).height > room:
        rows.pop()
        note = paragraph(_("The PDF has more."), Style(12, theme.muted), width)
    return tail


def _sheet(content: CardContent, theme: Theme, width: float, height: float) -> Drawing:
    sheet = Drawing(width, height)
    sheet.add(Box(0, 0, width, height, theme.card))
    sheet.add(Box(0, 0, width, 6, theme.fill_of(content.verdict)))
    return sheet


def _place_footer(card: Drawing, footer: Drawing) -> float:
    top = card.height - _BOTTOM - footer.height
    card.place(footer, _MARGIN, top)
    return top
