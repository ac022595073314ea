"""Where everything in a ratio chart goes. The window and the pictures share this layout."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from patchtoll.i18n import _
from patchtoll.model.comparison import CHANGED, Verdict
from patchtoll.render.drawing import Align, Box, Drawing, Line, paragraph, stack
from patchtoll.render.fonts import BOLD, MEDIUM, REGULAR, Style
from patchtoll.render.ratio_axis import axis_for, tick_text
from patchtoll.render.ratio_table import ChartRow, RatioTable
from patchtoll.render.theme import Theme
from patchtoll.report.view import RatioView

_GAP = 10
_COLUMN_GAP = 22
_SHORTEST_PLOT = 76
_ROOMY_PLOT = 190  # the window gives up a plot's width to the range's figures only beyond this
_HEADING = 0.85  # a group's heading, in rows
_ROW_HEIGHTS = (25, 46)
_STACKED_ROW_HEIGHTS = (44, 88)
_NOTED_ROW_HEIGHT = 74
_DENSE_ROW_HEIGHT = 19


@dataclass(frozen=True, slots=True)
class Band:
    row: ChartRow
    top: float
    height: float


@dataclass(frozen=True, slots=True)
class Bar:
    column: int
    y: float
    ratio: float
    low: float | None
    high: float | None
    colour: str


def legend() -> str:
    # Translators: keep three spaces between the entries, where a card may break the line.
    return _("▼ slower   ▲ faster   Grey: within noise   Thin line: likely range")


def has_bar(cell: RatioView) -> bool:
    return cell.ratio is not None and cell.verdict is not Verdict.NOT_COMPARABLE


class RatioChart:
    """Rows grow to fill `room`, and overflow it rather than become too small to read.

    A cell has its figures right of its bar, or above it ("stacked") where columns are narrow.
    A `dense` chart has low rows, is never stacked, and goes without ranges if it must.
    """

    def __init__(
        self,
        table: RatioTable,
        theme: Theme,
        width: float,
        room: float,
        all_ranges: bool = True,
        dense: bool = False,
    ) -> None:
        self._dense = dense
        self.table, self.theme, self.width = table, theme, width
        self.axis = axis_for(cell for cell in table.cells if has_bar(cell))
        self._small = Style(12, theme.muted)
        self._grouped = len({row.group for row in table.rows}) > 1
        groups = sum(1 for _group in groupby(row.group for row in table.rows))
        self._units = max(len(table.rows) + self._grouped * groups * _HEADING, 1)
        self._size = 16 if room / self._units >= 40 and width >= 860 else 14
        self._name = Style(self._size, theme.text)
        self._share_width(all_ranges)
        self.header = self._header()
        self._share_height(room - self.header.height)

    def _share_width(self, all_ranges: bool) -> None:
        table = self.table
        names = [self._name.width_of(row.name) for row in table.rows]
        names += [self._small.width_of(note) for row in table.rows for note in row.notes]
        widest = self.width * (0.32 if len(table.columns) < 3 else 0.25)
        self._name_width = min(max([*names, 130]) + 2, widest)
        self._column_width = (self.width - self._name_width) / max(len(table.columns), 1)
        self._cell_width = self._column_width - _COLUMN_GAP
        value = Style(self._size, weight=BOLD)
        self._value_width = max((value.width_of(cell.marked) for cell in table.cells), default=0)
        ranges = max((self._small.width_of(cell.range) for cell in table.cells), default=0)
        free = self._cell_width - self._value_width - _GAP
        least_plot = _SHORTEST_PLOT if self._dense else 0 if all_ranges else _ROOMY_PLOT
        wanted = ranges and (not least_plot or free - ranges - _GAP >= least_plot)
        self._range_width = ranges + _GAP if wanted else 0
        crowded = len(table.columns) > 2 and len(table.rows) <= 6
        self.stacked = not self._dense and (crowded or free - self._range_width < _SHORTEST_PLOT)
        self.plot_width = max(self._cell_width if self.stacked else free - self._range_width, 1)
        self.ticks = self.axis.ticks(self.plot_width, self._small.width_of)

    def _share_height(self, room: float) -> None:
        least, most = _STACKED_ROW_HEIGHTS if self.stacked else _ROW_HEIGHTS
        if self._dense:
            least = _DENSE_ROW_HEIGHT
        if any(row.notes for row in self.table.rows):
            least = _NOTED_ROW_HEIGHT
        height = max(least, min(int(room / self._units), most))
        self.bar_height = 10 if self.stacked and height < 56 else min(round(height * 0.5), 16)
        self.bands: list[Band] = []
        self._headings: list[tuple[str, float]] = []
        self.body_height = 0.0
        for title, rows in groupby(self.table.rows, lambda row: row.group):
            if self._grouped:
                self.body_height += min(int(height * _HEADING), 32)
                self._headings.append((title, self.body_height - 9))
            for row in rows:
                self.bands.append(Band(row, self.body_height, height))
                self.body_height += height

    @property
    def height(self) -> float:
        return self.header.height + self.body_height

    def plot_left(self, column: int) -> float:
        return self._name_width + column * self._column_width + _COLUMN_GAP

    def x_of(self, column: int, ratio: float) -> float:
        return self.plot_left(column) + self.axis.share(ratio) * self.plot_width

    def bars(self) -> Iterator[Bar]:
        for band in self.bands:
            for column, cell in enumerate(band.row.cells):
                if cell and cell.ratio and has_bar(cell):
                    # Thinned, so that the range's line shows against it.
                    strength = 0.85 if cell.verdict in CHANGED and not self.theme.dark else 0.7
                    colour = self.theme.tint(self.theme.fill_of(cell.verdict), strength)
                    yield Bar(column, self._bar_y(band), cell.ratio, cell.low, cell.high, colour)

    def _bar_y(self, band: Band) -> float:
        return band.top + band.height // 2 + (self.bar_height // 2 + 5 if self.stacked else 0)

    def _header(self) -> Drawing:
        style = Style(13, self.theme.text, BOLD)
        align = Align.LEFT if self.stacked else Align.CENTRE
        titles = [paragraph(text, style, self._cell_width, 3, align) for text in self.table.columns]
        top = max((title.height for title in titles), default=0)
        header = Drawing(self.width, top + 24)
        corner = paragraph(_("Speed after ÷ before"), style, self._name_width, 2)
        header.place(corner, 0, max(top - corner.height, 0))
        for column, title in enumerate(titles):
            header.place(title, self.plot_left(column), top - title.height)
            for tick in self.ticks:
                text = tick_text(tick)
                half = self._small.width_of(text) / 2
                x = min(self.x_of(column, tick), self.width - half)
                header.text(x, top + 13, text, self._small, Align.CENTRE)
        return header

    def grid(self) -> Drawing:
        """Lines that stop short of every heading and stacked figure."""
        drawing = Drawing(self.width, self.body_height)
        for band in self.bands:
            top, height = band.top, band.height
            if self.stacked:
                drawing.add(Box(0, top, self.width, 1, self.theme.grid))
                height = self.bar_height + 8
                top = self._bar_y(band) - height / 2
            for column, cell in enumerate(band.row.cells):
                for tick in self.ticks if cell and has_bar(cell) else ():
                    colour = self.theme.neutral if tick == 1 else self.theme.grid
                    drawing.add(Box(round(self.x_of(column, tick) - 0.5), top, 1, height, colour))
        return drawing

    def words(self) -> Drawing:
        drawing = Drawing(self.width, self.body_height)
        heading = Style(11, self.theme.muted, BOLD)
        for title, middle in self._headings:
            drawing.text(0, middle, title.upper(), heading, room=self.width)
        for band in self.bands:
            name = self._row_name(band)
            drawing.place(name, 0, band.top + (band.height - name.height) / 2)
            for column, cell in enumerate(band.row.cells):
                if cell and self.stacked:
                    self._words_above(drawing, band, column, cell)
                elif cell:
                    self._words_beside(drawing, band, column, cell)
        return drawing

    def _row_name(self, band: Band) -> Drawing:
        row, width = band.row, self._name_width
        if row.notes:
            name = paragraph(row.name, self._name, width, 1)
            style = Style(11, self.theme.muted)
            first, *others = row.notes
            lines = 2 if band.height >= name.height + 4 * style.line_height else 1
            rest = (paragraph(note, style, width, lines) for note in others)
            return stack([name, paragraph(first, style, width, 2), *rest])
        if self._name.width_of(row.name) <= width or band.height >= 2 * self._name.line_height:
            return paragraph(row.name, self._name, width, 2)
        if band.height < _ROW_HEIGHTS[0]:
            return paragraph(row.name, Style(11, self.theme.text), width, 1)
        # Two tight lines, because a long name's end is what tells it from its neighbours.
        style = Style(12 if band.height >= 28 else 11, self.theme.text)
        wrapped = style.wrap(row.name, width, 2)
        name = Drawing(width, len(wrapped) * (style.size + 1))
        for number, line in enumerate(wrapped):
            name.text(0, (number + 0.5) * (style.size + 1), line, style)
        return name

    def _value_style(self, cell: RatioView) -> Style:
        weight = BOLD if cell.verdict in CHANGED else REGULAR
        return Style(self._size, self.theme.colour_of(cell.verdict), weight)

    def _words_beside(self, drawing: Drawing, band: Band, column: int, cell: RatioView) -> None:
        left, middle = self.plot_left(column), self._bar_y(band)
        right = left + self._cell_width - self._range_width
        drawing.text(right, middle + 0.5, cell.marked, self._value_style(cell), Align.RIGHT)
        if self._range_width:
            drawing.text(right + _GAP, middle + 1, cell.range, self._small)
        self._verdict(drawing, column, middle, cell)

    def _words_above(self, drawing: Drawing, band: Band, column: int, cell: RatioView) -> None:
        left, middle = self.plot_left(column), self._bar_y(band)
        above = middle - self.bar_height / 2 - 14
        room = self._cell_width
        used = drawing.text(left, above, cell.marked, self._value_style(cell), room=room) + 6
        if used + self._small.width_of(cell.range) <= room + _COLUMN_GAP / 2:
            drawing.text(left + used, above + 1, cell.range, self._small)
        self._verdict(drawing, column, middle, cell)

    def _verdict(self, drawing: Drawing, column: int, middle: float, cell: RatioView) -> None:
        """The verdict's word across the 1× line from its bar, or the reason for no bar."""
        left, one = self.plot_left(column), self.x_of(column, 1)
        style = Style(11, self.theme.colour_of(cell.verdict), MEDIUM)
        if not has_bar(cell):
            spare = 0 if self.stacked or cell.ratio else self._value_width - 12
            room = self.plot_width + max(spare, 0)
            text = cell.words if style.width_of(cell.words) <= room else cell.verdict_text
            drawing.text(left, middle, text, style, room=room)
            return
        width = style.width_of(cell.verdict_text)
        if cell.verdict is Verdict.SLOWER:
            x = self.x_of(column, max(cell.high or 1, 1)) + 6
            if x + width <= left + self.plot_width + 6:
                drawing.text(x, middle, cell.verdict_text, style)
        elif cell.verdict is Verdict.FASTER:
            x = min(self.x_of(column, cell.low or 1), one) - 6
            if x - width >= left - 6:
                drawing.text(x, middle, cell.verdict_text, style, Align.RIGHT)

    def drawing(self) -> Drawing:
        """The whole chart, for a picture."""
        body = self.grid()
        for bar in self.bars():
            start, end = sorted(self.x_of(bar.column, ratio) for ratio in (1, bar.ratio))
            top = bar.y - self.bar_height / 2
            body.add(Box(start, top, max(end - start, 1), self.bar_height, bar.colour, 2))
            if bar.low and bar.high:
                low, high = self.x_of(bar.column, bar.low), self.x_of(bar.column, bar.high)
                body.add(Line(low, bar.y, high - low, 0, self.theme.text, 1.2))
                body.add(*(Line(x, bar.y - 3, 0, 6, self.theme.text, 1.2) for x in (low, high)))
        body.place(self.words(), 0, 0)
        return stack([self.header, body])
