"""The report card, wide for a post and tall for a page. It grows to hold all that it is given."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from patchtoll.i18n import _
from patchtoll.render.drawing import Box, Drawing, beside, panel, paragraph, paragraphs, stack
from patchtoll.render.figure_chart import FigureChart
from patchtoll.render.fonts import BOLD, MEDIUM, TextStyle
from patchtoll.render.frame import (
    GAP,
    MARGIN,
    SIZES,
    blank,
    in_rows,
    section,
    sections_across,
    signed,
    title_of,
    warnings,
)
from patchtoll.render.plots import curve_chart
from patchtoll.render.ratio_chart import RatioChart
from patchtoll.render.state_bars import state_bars
from patchtoll.render.theme import Theme
from patchtoll.report.model import Curve, KeyFigure, Report
from patchtoll.report.names import SideView
from patchtoll.report.numbers import RatioForm, ratio_form
from patchtoll.report.options import CardOptions, Rows, Shape, as_chosen
from patchtoll.report.present import MOST_CHART_COLUMNS
from patchtoll.report.wording.verdict import CAVEAT

_PADDING = 12
_CAPTION_WIDTH = 165
_MOST_SIDES_ABREAST = 5
_TOP, _BOTTOM = 26, 14
_ASIDE = 304
_SPACE = 14

_Chart = Callable[[float, float], Drawing]  # given its width and the height to fill


def report_card(
    whole: Report, options: CardOptions, theme: Theme, least_height: float | None = None
) -> Drawing:
    report = as_chosen(whole, options)
    full, least = SIZES[options.shape][0], least_height or SIZES[options.shape][1]
    width, wide = full - 2 * MARGIN, options.shape is Shape.WIDE
    head, foot = _head(report, theme, width), _footer(report, theme, width)
    taken = _TOP + head.height + 2 * _SPACE + foot.height + _BOTTOM
    chart = partial(_chart, whole, options, theme)
    lay_out = _with_aside if wide and not _wants_full_width(report) else _in_one_column
    body = lay_out(
        replace(report, curves=()) if wide else report, chart, theme, width, least - taken
    )
    card = blank(theme, full, max(least, taken + body.height))
    card.add(Box(0, 0, full, 6, theme.fill_of(report.verdict)))
    card.place(stack([head, body], _SPACE), MARGIN, _TOP)
    card.place(foot, MARGIN, card.height - _BOTTOM - foot.height)
    return card


def _with_aside(report: Report, chart: _Chart, theme: Theme, width: float, room: float) -> Drawing:
    aside = stack([_sides_down(report, theme), warnings(report.warnings, theme, _ASIDE)], 8)
    main, sections = partial(chart, width - _ASIDE - GAP), report.for_readers
    room = max(room, main(0).height, aside.height)
    # What would make the card much longer than its chart goes below, where it is wider.
    while sections:
        longer = stack([aside, section(sections[0], theme, _ASIDE)], _SPACE)
        if longer.height > room + 2 * GAP:
            break
        aside, sections = longer, sections[1:]
    top = beside([main(max(room, aside.height)), aside], GAP)
    return stack([top, sections_across(sections, theme, width)], _SPACE)


def _in_one_column(
    report: Report, chart: _Chart, theme: Theme, width: float, room: float
) -> Drawing:
    above = [_sides_across(report, theme, width), warnings(report.warnings, theme, width)]
    below = [sections_across(report.for_readers, theme, width)]
    below += curve_rows(report.curves, theme, width)
    room -= sum(part.height + _SPACE for part in above + below if part.height)
    return stack([*above, chart(width, room), *below], _SPACE)


def _wants_full_width(report: Report) -> bool:
    if report.parts or not (report.for_readers or report.warnings):
        return True
    return any(len(chart.columns) > 2 for chart in report.charts[:1])


def _chart(
    report: Report, options: CardOptions, theme: Theme, width: float, room: float
) -> Drawing:
    """Its rows fill `room`, or overflow it. Columns beyond the width go on below."""
    if not report.charts:
        return Drawing()
    if report.has_states:
        return state_bars(report, options, theme, width)
    # The chart of several machines may hold only some tests, and a card drops none unasked.
    every_test = report.parts and (report.charts[0].note or options.rows is not Rows.ALL)
    whole = options.applied_to(report.tables[0] if every_test else report.charts[0])
    kind = RatioChart if report.verdict else FigureChart
    note = paragraph(whole.note, TextStyle(12, theme.muted), width)
    tables = whole.in_parts(MOST_CHART_COLUMNS)
    each = (room - note.height - 4) / max(len(tables), 1)
    drawn = stack((kind(table, theme, width, each).drawing() for table in tables), _SPACE)
    return replace(stack([drawn, note], gap=4), width=width)


def _head(report: Report, theme: Theme, width: float) -> Drawing:
    figures = _figures(report, theme)
    room = width - (figures.width + GAP if report.key_figures else 0)
    words = [
        paragraph(report.machine, TextStyle(14, theme.muted, MEDIUM), room),
        title_of(report.headline, theme, room, (32, 29, 26, 24)),
        paragraph(report.summary, TextStyle(14, theme.muted), room),
    ]
    return beside([stack(words, gap=4), figures], GAP)


def _figures(report: Report, theme: Theme) -> Drawing:
    """The one that earned the headline is the largest. A lone run's scores are equals."""
    if len(report.key_figures) > 2:
        first, *scores = report.key_figures
        small = stack((_small_figure(score, theme) for score in scores), gap=6)
        return beside([_figure(report, theme, first, 38), small], GAP)
    sizes = (38, 24 if report.verdict else 38)
    return beside(map(partial(_figure, report, theme), report.key_figures, sizes), GAP)


def _small_figure(figure: KeyFigure, theme: Theme) -> Drawing:
    title = _line(figure.title, TextStyle(13, theme.muted, MEDIUM))
    number = _line(figure.cell.marked, TextStyle(13, theme.colour_of(figure.cell.verdict), BOLD))
    caption = TextStyle(12, theme.text)
    lines = (_line(text, caption) for text in caption.wrap(figure.caption, _CAPTION_WIDTH))
    return stack([beside([title, number], 6), *lines, _range(figure, theme)])


def _range(figure: KeyFigure, theme: Theme) -> Drawing:
    return _line(figure.cell.range_words, TextStyle(12, theme.muted))


def _figure(report: Report, theme: Theme, figure: KeyFigure, size: int) -> Drawing:
    colour = theme.colour_of(figure.cell.verdict) if figure.cell.verdict else theme.text
    caption, title = TextStyle(13, theme.text), TextStyle(13, theme.muted, MEDIUM)
    percentage = bool(figure.cell.estimate) and ratio_form() is RatioForm.PERCENT
    basis, number = report.percent_title or _("of the earlier speed"), Drawing(0, 44)
    if figure.cell.mark and not percentage:
        number.width = number.text(0, 23, figure.cell.mark, TextStyle(size // 2, colour)) + 6
    number.width += number.text(
        number.width, 22, figure.cell.text, TextStyle(size, colour, BOLD), room=220
    )
    lines = [
        *(_line(text, title) for text in title.wrap(figure.title, 210)),
        number,
        _line(basis * percentage, TextStyle(12, theme.muted)),
        *(_line(text, caption) for text in caption.wrap(figure.caption, _CAPTION_WIDTH, 3)),
        _range(figure, theme),
    ]
    whole = Drawing(max(line.width for line in lines))
    for line in lines:
        whole.height = whole.place(line, (whole.width - line.width) / 2, whole.height)
    return whole


def _line(text: str, style: TextStyle) -> Drawing:
    return paragraph(text, style, min(style.width_of(text) + 1, 220), 1)


def _side(role: str, side: SideView, theme: Theme, width: float) -> Drawing:
    return stack(
        [
            paragraph(role.upper(), TextStyle(11, theme.muted, BOLD), width, 1),
            paragraph(side.title, TextStyle(14, theme.text, BOLD), width),
            paragraph(side.details, TextStyle(12, theme.muted), width),
        ]
    )


def _sides_down(report: Report, theme: Theme) -> Drawing:
    sides = stack((_side(*side, theme, _ASIDE - 2 * _PADDING) for side in report.sides), gap=8)
    return panel(sides, theme.background, _PADDING) if report.sides else Drawing()


def _sides_across(report: Report, theme: Theme, width: float) -> Drawing:
    if not (abreast := min(len(report.sides), _MOST_SIDES_ABREAST)):
        return Drawing()
    each = (width - 2 * _PADDING - GAP * (abreast - 1)) / abreast
    rows = in_rows((_side(*side, theme, each) for side in report.sides), abreast)
    return panel(stack(rows, gap=8), theme.background, _PADDING)


def curve_rows(curves: Sequence[Curve], theme: Theme, width: float) -> list[Drawing]:
    return in_rows((curve_chart(curve, theme, (width - GAP) / 2) for curve in curves), 2)


def _footer(report: Report, theme: Theme, width: float) -> Drawing:
    small = TextStyle(12, theme.muted)
    caveat = _(CAVEAT) if report.verdict else ""
    legend = report.chart_legend
    if report.has_states:
        legend = (
            *report.legend,
            _("Bars: the figures themselves, coloured against the first state"),
        )

    def words(room: float) -> Drawing:
        key, left = Drawing(room, small.line_height), 0.0
        for entry in filter(None, (*legend, caveat)):
            if left and left + small.width_of(entry) > room:
                left, key.height = 0, key.height + small.line_height
            middle = key.height - small.line_height / 2
            left += key.text(left, middle, entry, small, room=room) + 16
        sources = [report.footnote, report.credit]
        if small.width_of(joined := " ".join(sources).strip()) <= room:
            sources = [joined]
        return stack([key, paragraphs(sources, small, room)])

    rule = Drawing(width, 1, [Box(0, 0, width, 1, theme.border)])
    return stack([rule, signed(words, theme, width)], gap=8)
