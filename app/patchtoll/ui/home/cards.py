"""The cards of This computer. They show an `Overview`, and decide nothing."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from patchtoll.i18n import _, format_list
from patchtoll.render.drawing import Align, Box, Drawing
from patchtoll.render.fonts import BOLD, TextStyle
from patchtoll.render.theme import Theme, tone_of
from patchtoll.report.home.health import Bar, Fault, Health
from patchtoll.report.home.overview import News, Overview
from patchtoll.report.home.tiles import Tile
from patchtoll.ui.views import Picture
from patchtoll.ui.widgets import GAP, Card, Part, StripedCard, Text, column, holding, row
from patchtoll.ui.wrap import Wrap

_MARGINS = (24, 16, 22, 16)
_BAR_LINE, _BARS_WIDTH, _LEAST_TILE = 36, 190, 174


def card(*parts: Part, title: str = "", kind: str = "card") -> Card:
    return Card(*parts, title=title, kind=kind, spacing=5, margins=_MARGINS)


class Answer(StripedCard):
    """The top card, with a stripe in the colour of its news."""

    def __init__(self, overview: Overview, buttons: Sequence[QPushButton], theme: Theme) -> None:
        super().__init__(spacing=6, margins=(24, 20, 22, 16))
        self.stripe = {
            News.NONE: theme.neutral,
            News.FINE: theme.good,
            News.NEEDS_CARE: theme.caution,
            News.SLOWER: theme.slower,
            News.FASTER: theme.faster,
        }[overview.news]
        self.add(
            Text(overview.headline, "title").sized(26).selectable(),
            Text(overview.summary, "muted").sized(15).selectable(),
            6,
            Text(overview.step, "heading").sized(15).selectable(),
            4,
            Wrap(*buttons),
            2,
            Text(overview.footnote, "small"),
        )


def comparison_cards(overview: Overview, theme: Theme) -> Iterator[QWidget]:
    yield from (_fault(fault, theme) for fault in overview.evidence)
    if overview.tiles_title and (overview.tiles or overview.unclear):
        yield Text(overview.tiles_title, "heading")
    if overview.tiles:
        yield holding(Wrap(*map(_tile, overview.tiles), spacing=GAP, least=_LEAST_TILE))
    if overview.unclear:
        yield _tile(overview.unclear)
    if overview.warnings:
        yield _notice(overview.warnings)
    told = ((_("Likely reason"), overview.reason), (_("What changed"), overview.changes))
    cards = [
        card(*(Text(line, "muted").selectable() for line in lines), None, title=title)
        for title, lines in told
        if lines
    ]
    if cards:
        yield holding(Wrap(*cards, spacing=GAP, least=2 * _LEAST_TILE))


def health_cards(health: Health, title: str, theme: Theme) -> Iterator[QWidget]:
    if title and health != Health():
        yield Text(title, "heading")
    yield from (_fault(fault, theme) for fault in health.faults)
    if health.cautions:
        yield _notice(health.cautions)
    parts: list[Part] = []
    if health.fine:
        ticks = (Text(f"✓ {name}", "pill", tone="good", wrap=False) for name in health.fine)
        parts += [Text(_("Checked and fine"), "heading"), 2, Wrap(*ticks, spacing=6), 2]
    if health.unchecked:
        names = format_list(list(health.unchecked))
        parts.append(Text(_("Not checked: {names}").format(names=names), "small"))
    if parts:
        yield card(*parts)


def _notice(lines: Sequence[str]) -> Card:
    return card(*(Text(f"⚠ {line}") for line in lines), kind="notice")


def _tile(tile: Tile) -> Card:
    answer = Text(tile.answer, "title", tone=tone_of(tile.verdict)).sized(20)
    words = (Text(tile.name), None, answer, Text(tile.detail, "small"))
    made = Card(*words, spacing=3, margins=(16, 13, 10, 13))
    made.setAccessibleName(f"{tile.name}: {tile.answer}, {tile.detail}")
    return made


def _fault(fault: Fault, theme: Theme) -> Card:
    told = ((fault.reason, "muted"), (fault.advice, "body"))
    advice = [Text(line, role).selectable() for line, role in told if line]
    title = Text(fault.title, "heading").sized(16).selectable()
    words = column(None, title, *advice, None, spacing=4)
    if not fault.bars:
        return card(words)
    spoken = "; ".join(f"{bar.name}: {bar.text}" for bar in fault.bars)
    picture = Picture(partial(_draw_bars, fault.bars, theme), fault.title, spoken)
    picture.setFixedWidth(_BARS_WIDTH)
    picture.redraw()
    return card(row(words, picture, spacing=28, grow=0))


def _draw_bars(bars: Sequence[Bar], theme: Theme, width: float) -> Drawing:
    drawing, longest = Drawing(width, _BAR_LINE * len(bars) - 6), max(bar.value for bar in bars)
    for at, bar in enumerate(bars):
        top, figure = at * _BAR_LINE, TextStyle(13, theme.muted if at else theme.text, BOLD)
        taken = drawing.text(width, top + 8, bar.text, figure, Align.RIGHT)
        drawing.text(0, top + 8, bar.name, TextStyle(12, theme.muted), room=width - taken - 8)
        length, colour = max(4, width * bar.value / longest), theme.neutral if at else theme.slower
        drawing.add(
            Box(0, top + 19, width, 9, theme.band, 3), Box(0, top + 19, length, 9, colour, 3)
        )
    return drawing
