"""Arranges a card's blocks: wide for a post, tall for a phone or a page."""

from patchtoll.i18n import _
from patchtoll.render import card_parts as parts
from patchtoll.render.card_parts import GAP
from patchtoll.render.drawing import Box, Drawing, paragraph, stack
from patchtoll.render.fonts import Style
from patchtoll.render.theme import Theme
from patchtoll.report.model import Report, Section, Topic

WIDE = (1200, 675)
TALL_WIDTH = 960
TALL_HEIGHTS = (1200, 4000)  # 4:5 at least; at 2x the longest is within what sites accept
_MARGIN, _TOP, _BOTTOM = 40, 28, 16
_ASIDE = 272
_SPACE = 14
_CHART_ROOM = 400  # for the core tests, their groups and the clock
_ROOM_PER_ROW = 48  # on a tall card


def wide_card(report: Report, theme: Theme) -> Drawing:
    width = WIDE[0] - 2 * _MARGIN
    card = _sheet(report, theme, *WIDE)
    bottom = _place_footer(card, parts.footer(report, theme, width)) - 8
    for lines in (4, 3, 2, 1):  # prose gives way before rows do
        headline = parts.headline(report, theme, width, lines)
        if _TOP + headline.height + _SPACE + _CHART_ROOM <= bottom:
            break
    top = card.place(headline, _MARGIN, _TOP) + _SPACE
    if _wants_full_width(report):
        if report.sides:
            top = card.place(parts.sides_across(report, theme, width), _MARGIN, top) + _SPACE
        warnings = parts.warnings(report.warnings, theme, width, (bottom - top) * 0.3)
        bottom -= warnings.height
        card.place(warnings, _MARGIN, bottom)
        card.place(parts.chart(report, theme, width, bottom - top - 4), _MARGIN, top)
    else:
        card.place(parts.chart(report, theme, width - _ASIDE - GAP, bottom - top), _MARGIN, top)
        card.place(_aside(report, theme, bottom - top), _MARGIN + width - _ASIDE, top)
    return card


def _wants_full_width(report: Report) -> bool:
    if report.verdict:
        return bool(report.parts) or len(report.charts[0].columns) > 2
    return not (report.sections or report.warnings)


def _sections(report: Report) -> list[Section]:
    """Those for a reader of the card, who need not be the computer's owner."""
    return report.on(Topic.CHANGES, Topic.REASON, Topic.NOTES, Topic.PARTS)


def _aside(report: Report, theme: Theme, room: float) -> Drawing:
    """The systems and the warnings come first; explanations take what room is left."""
    aside = parts.sides_down(report, theme, _ASIDE)
    warnings = parts.warnings(report.warnings, theme, _ASIDE, room - aside.height - 8)
    aside = stack([aside, warnings], gap=8)
    for number, section in enumerate(_sections(report), 1):
        left = room - aside.height - _SPACE
        share = left if number == len(_sections(report)) else min(left, max(left * 0.4, 84))
        aside = stack([aside, parts.section(section, theme, _ASIDE, share)], _SPACE)
    return aside


def tall_card(report: Report, theme: Theme, height: float | None = None) -> Drawing:
    """As tall as its content needs, or else exactly `height`."""
    width = TALL_WIDTH - 2 * _MARGIN
    least, most = (height, height) if height else TALL_HEIGHTS
    footer = parts.footer(report, theme, width)
    head = stack(
        [
            parts.headline(report, theme, width),
            parts.sides_across(report, theme, width),
            parts.warnings(report.warnings, theme, width, most / 5),
        ],
        _SPACE + 2,
    )
    tail = _tail(report, theme, width, most * 0.3)
    taken = _TOP + 8 + head.height + tail.height + footer.height + _BOTTOM + 3 * GAP
    rows = sum(2 if row.notes else 1 for row in report.charts[0].rows)
    room = min(max(least - taken, rows * _ROOM_PER_ROW), most - taken)
    whole = stack([head, parts.chart(report, theme, width, room), tail], GAP)
    needed = _TOP + 8 + whole.height + GAP + footer.height + _BOTTOM
    card = _sheet(report, theme, TALL_WIDTH, height or max(round(needed), TALL_WIDTH + 40))
    card.place(whole, _MARGIN, _TOP + 8)
    _place_footer(card, footer)
    return card


def _tail(report: Report, theme: Theme, width: float, room: float) -> Drawing:
    """Explanations and curves, as far as there is room."""
    filled = _sections(report)
    abreast = max(min(len(filled), 3), 1)
    each = (width - GAP * (abreast - 1)) / abreast
    sections = (parts.section(section, theme, each, min(room - 40, 300)) for section in filled)
    rows = [*parts.in_rows(sections, abreast), *parts.curve_rows(report.curves, theme, width)]
    note = Drawing()
    while (tail := stack([*rows, note], GAP - 8)).height > room:
        rows.pop()
        note = paragraph(_("The PDF has more."), Style(12, theme.muted), width)
    return tail


def _sheet(report: Report, theme: Theme, width: float, height: float) -> Drawing:
    sheet = Drawing(width, height)
    sheet.add(Box(0, 0, width, height, theme.card))
    sheet.add(Box(0, 0, width, 6, theme.fill_of(report.verdict)))
    return sheet


def _place_footer(card: Drawing, footer: Drawing) -> float:
    top = card.height - _BOTTOM - footer.height
    card.place(footer, _MARGIN, top)
    return top
