"""The blocks that cards are made of. Each is told its width and finds its own height."""

from collections.abc import Iterable, Sequence

from patchtoll import __version__
from patchtoll.i18n import _, ngettext
from patchtoll.render.card_content import CardContent, Figure
from patchtoll.render.curve_chart import curve_chart
from patchtoll.render.drawing import Align, Box, Drawing, beside, panel, paragraph, stack
from patchtoll.render.figure_chart import figure_chart
from patchtoll.render.fonts import BOLD, MEDIUM, Style
from patchtoll.render.ratio_chart import RatioChart
from patchtoll.render.theme import Theme
from patchtoll.report.outline import credit_line
from patchtoll.report.view import Curve, RunView, SideView

GAP = 28
KEPT_ROWS = 13  # the core tests and the clock
_PADDING = 12
_CAPTION_WIDTH = 165
_MOST_SIDES_ABREAST = 6


def headline(content: CardContent, theme: Theme, width: float, lines: int = 4) -> Drawing:
    """No paragraph of it is longer than `lines`."""
    figures = beside((_figure(figure, theme) for figure in content.figures[:2]), GAP)
    room = width - (figures.width + GAP if content.figures else 0)
    sizes = (Style(size, theme.text, BOLD) for size in (32, 29, 26))
    title = next(
        (s for s in sizes if s.width_of(content.title) <= room), Style(24, theme.text, BOLD)
    )
    words = stack(
        [
            paragraph(content.machine, Style(14, theme.muted, MEDIUM), room, min(lines, 2)),
            paragraph(content.title, title, room, min(lines, 3)),
            paragraph(content.summary, Style(15, theme.muted), room, lines),
        ],
        gap=4,
    )
    return beside([words, figures], GAP)


def _figure(figure: Figure, theme: Theme) -> Drawing:
    colour = theme.colour_of(figure.verdict) if figure.verdict else theme.text
    spread = _("range {range}").format(range=figure.range) if figure.range else ""
    caption = Style(13, theme.text)
    number = Drawing(0, 44)
    if figure.mark:
        number.width = number.text(0, 23, figure.mark, Style(18, colour)) + 6
    number.width += number.text(number.width, 22, figure.text, Style(38, colour, BOLD), room=220)
    lines = [
        _line(figure.title, Style(13, theme.muted, MEDIUM)),
        number,
        *(_line(text, caption) for text in caption.wrap(figure.caption, _CAPTION_WIDTH, 3)),
        _line(spread, Style(12, theme.muted)),
    ]
    whole = Drawing(max(line.width for line in lines))
    for line in lines:
        whole.height = whole.place(line, (whole.width - line.width) / 2, whole.height)
    return whole


def _line(text: str, style: Style) -> Drawing:
    return paragraph(text, style, min(style.width_of(text) + 1, 220), 1)


def _side(label: str, side: SideView, theme: Theme, width: float, lines: int) -> Drawing:
    details = " · ".join(part for part in (side.system, side.dates) if part not in side.title)
    return stack(
        [
            _heading(label, theme, width),
            paragraph(side.title, Style(14, theme.text, BOLD), width, lines),
            paragraph(details, Style(12, theme.muted), width, lines + 1),
        ]
    )


def _heading(text: str, theme: Theme, width: float) -> Drawing:
    return paragraph(text.upper(), Style(11, theme.muted, BOLD), width, 1)


def sides_down(content: CardContent, theme: Theme, width: float) -> Drawing:
    inner = width - 2 * _PADDING
    sides = stack((_side(*side, theme, inner, 2) for side in content.sides), gap=8)
    return panel(sides, theme.background, _PADDING)


def sides_across(content: CardContent, theme: Theme, width: float) -> Drawing:
    sides = content.sides
    if not sides:
        return Drawing()
    if len(sides) > _MOST_SIDES_ABREAST:  # those that the chart has columns for
        sides = (sides[0], *sides[1 - _MOST_SIDES_ABREAST :])
    each = (width - 2 * _PADDING - GAP * (len(sides) - 1)) / len(sides)
    row = beside((_side(*side, theme, each, 2) for side in sides), GAP)
    return panel(row, theme.background, _PADDING)


def warnings(lines: Sequence[str], theme: Theme, width: float, room: float) -> Drawing:
    """Whole where they fit, then shortened, and last of all counted."""
    if not lines:
        return Drawing()
    tries = [(len(lines), 12), (len(lines), 3), *((n, 2) for n in range(len(lines), 0, -1))]
    for count, most_lines in tries:
        shown = list(lines[:count])
        if rest := len(lines) - count:
            more = ngettext(
                "{count} more warning is in the PDF.", "{count} more warnings are in the PDF.", rest
            )
            shown.append(more.format(count=rest))
        parts = (_warning(line, theme, width - 20, most_lines) for line in shown)
        drawing = panel(stack(parts, gap=4), theme.caution_background, 10)
        if drawing.height <= room:
            break
    return drawing


def _warning(text: str, theme: Theme, width: float, most_lines: int) -> Drawing:
    mark = Drawing(22, 17)
    mark.dot(7.5, 8.5, 7.5, theme.caution)
    mark.text(7.5, 8.5, "!", Style(11, theme.card, BOLD), Align.CENTRE)
    return beside([mark, paragraph(text, Style(12, theme.text), width - mark.width, most_lines)])


def section(title: str, lines: Sequence[str], theme: Theme, width: float, room: float) -> Drawing:
    """As many whole lines as fit, then a count of the rest; or nothing."""
    heading = paragraph(title, Style(13, theme.text, BOLD), width, 2)
    parts = [paragraph(line, Style(13, theme.text), width) for line in lines[:40]]
    for count in range(len(parts), 0, -1):
        rest = len(lines) - count
        more = _("{count} more in the PDF").format(count=rest) if rest else ""
        tail = paragraph(more, Style(12, theme.muted), width)
        drawing = stack([heading, *parts[:count], tail], gap=3)
        if drawing.height <= room:
            return drawing
    return Drawing()


def in_rows(parts: Iterable[Drawing], abreast: int) -> list[Drawing]:
    drawn = [part for part in parts if part.height]
    return [beside(drawn[at : at + abreast], GAP) for at in range(0, len(drawn), abreast)]


def curve_rows(curves: Sequence[Curve], theme: Theme, width: float) -> list[Drawing]:
    return in_rows((curve_chart(curve, theme, (width - GAP) / 2) for curve in curves), 2)


def chart(content: CardContent, theme: Theme, width: float, room: float) -> Drawing:
    """The rows that fit in `room`, over a note on those that do not."""
    style = Style(12, theme.caution, MEDIUM)
    drawing, note = _chart(content, theme, width, room)
    if note:
        room -= paragraph(note, style, width).height + 6
        drawing, note = _chart(content, theme, width, room)
    return stack([drawing, paragraph(note, style, width)], gap=6)


def _chart(content: CardContent, theme: Theme, width: float, room: float) -> tuple[Drawing, str]:
    if isinstance(content.body, RunView):
        return figure_chart(content.body, theme, width, room)
    most = min(len(content.body.rows), max(int(room / 25), KEPT_ROWS))
    for count in range(max(most, 1), 0, -1):
        table = content.body.most_telling(count)
        fitted = RatioChart(table, theme, width, room)
        if fitted.height > room and count <= KEPT_ROWS and len(table.columns) <= 2:
            fitted = RatioChart(table, theme, width, room, dense=True)
        if fitted.height <= room:
            break
    return fitted.drawing(), fitted.table.note


def footer(content: CardContent, theme: Theme, width: float) -> Drawing:
    small, brand = Style(12, theme.muted), Style(14, theme.text, BOLD)
    name = f"PatchToll {__version__}"
    room = width - brand.width_of(name) - GAP
    caveat = "" if isinstance(content.body, RunView) else _("Test speed is not everyday speed.")
    credit = credit_line(content.credit) if content.credit else ""
    key = Drawing(room, small.line_height)
    left = 0.0
    # Each entry is a label of its own, because SVG readers collapse runs of spaces.
    for entry in filter(None, (*content.legend.split("   "), caveat)):
        if left and left + small.width_of(entry) > room:
            left, key.height = 0, key.height + small.line_height
        left += key.text(left, key.height - small.line_height / 2, entry, small, room=room) + 16
    sources = [content.basis, credit]
    if small.width_of(joined := " ".join(sources).strip()) <= room:
        sources = [joined]
    words = stack([key, *(paragraph(line, small, room, 2) for line in sources)])
    drawing = Drawing(width, words.height + 9)
    drawing.add(Box(0, 0, width, 1, theme.border))
    drawing.place(words, 0, 9)
    drawing.text(width, 9 + words.height / 2, name, brand, Align.RIGHT)
    return drawing
