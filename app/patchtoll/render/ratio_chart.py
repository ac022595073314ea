"""Ratio bars with their ranges. The window and the pictures show the same drawing."""

from dataclasses import dataclass

from patchtoll.model.comparison import CHANGED, Estimate, Verdict
from patchtoll.plain_text import one_line
from patchtoll.render.drawing import Align, Box, Drawing, Line, paragraph, stack
from patchtoll.render.fonts import BOLD, MEDIUM, REGULAR, TextStyle
from patchtoll.render.theme import Theme
from patchtoll.report.axis import RatioAxis, axis_for, has_bar
from patchtoll.report.model import Cell, Row, Table
from patchtoll.report.names import verdict_text
from patchtoll.report.numbers import tick_text

_ROW_HEIGHTS = (23, 46)
_STACKED_ROW_HEIGHTS = (44, 88)
_NOTED_ROW_HEIGHT = 74
_BARE_HEADING = 0.85  # the height of a heading without figures, in rows
_LEADING = 2  # between the two lines of a long name
_GAP = 10
_COLUMN_GAP = 22
_PADDING = 6  # between a heading's tint and its words
_SHORTEST_PLOT = 70
_ROOMY_PLOT = 190  # the window prints the ranges' figures only beside plots this long


@dataclass(frozen=True, slots=True)
class RowSpan:
    row: Row
    top: float
    height: float


def _height_in_rows(table: Table) -> float:
    return max(sum(1 if row.filled else _BARE_HEADING for row in table.rows), 1)


def ratio_bar(of: Estimate, axis: RatioAxis, theme: Theme, width: float, height: float) -> Drawing:
    """From 1× to the ratio, under its range's line. Its middle lies at y = 0."""
    # Thinned, so that the range's line shows against it.
    strength = 0.85 if of.verdict in CHANGED and not theme.dark else 0.7
    colour = theme.tint(theme.fill_of(of.verdict), strength)
    start, end = sorted(axis.share(ratio) * width for ratio in (1, of.ratio or 1))
    bar = Drawing(width, height, [Box(start, -height / 2, max(end - start, 1), height, colour, 2)])
    if of.low and of.high:
        low, high = axis.share(of.low) * width, axis.share(of.high) * width
        bar.add(Line(low, 0, high - low, 0, theme.text, 1.2))
        for limit in filter(axis.holds, (of.low, of.high)):  # one cut short stays open
            bar.add(Line(axis.share(limit) * width, -3, 0, 6, theme.text, 1.2))
    return bar


class RatioChart:
    """Rows grow to fill `room`, and overflow it rather than become too small to read.

    A cell has its figures right of its bar, or above it ("stacked") where columns are narrow.
    """

    def __init__(
        self,
        table: Table,
        theme: Theme,
        width: float,
        room: float,
        all_ranges: bool = True,
    ) -> None:
        self.table, self.theme, self.width = table, theme, width
        self.axis = axis_for(table.cells)
        each = (room - 42) / _height_in_rows(table)
        self._size = 16 if each >= 38 and width >= 860 else 14
        self._name, self._small = TextStyle(self._size, theme.text), TextStyle(12, theme.muted)
        self._heading = TextStyle(self._size - 1, theme.text, BOLD)
        self._share_width(0 if all_ranges else _ROOMY_PLOT)
        self.header = self._header()
        self._share_height(room - self.header.height)

    def _share_width(self, least_plot: float) -> None:
        table = self.table
        names = [self._style_of(row).width_of(row.name) for row in table.rows if row.filled]
        names += [self._small.width_of(note) for row in table.rows for note in row.notes]
        value = TextStyle(self._size, weight=BOLD)
        self._value_width = max((value.width_of(cell.marked) for cell in table.cells), default=0)
        cells = len(table.columns) * (_COLUMN_GAP + _SHORTEST_PLOT + _GAP + self._value_width + 1)
        most = self.width * (0.36 if len(table.columns) < 3 else 0.25)
        widest = min(max(self.width - cells - 2 * _PADDING, self.width * 0.25), most)
        self._name_width = min(max([*names, 140]) + 2, widest)
        columns_width = self.width - self._name_width - 2 * _PADDING
        self._column_width = columns_width / max(len(table.columns), 1)
        self._cell_width = self._column_width - _COLUMN_GAP
        ranges = max((self._small.width_of(cell.range) for cell in table.cells), default=0)
        free = self._cell_width - self._value_width - _GAP
        wanted = ranges and (not least_plot or free - ranges - _GAP >= least_plot)
        self._range_width = ranges + _GAP if wanted else 0
        crowded = len(table.columns) > 2 and len(table.rows) <= 6
        self._stacked = crowded or free - self._range_width < _SHORTEST_PLOT
        self._plot_width = max(self._cell_width if self._stacked else free - self._range_width, 1)
        self._ticks = self.axis.ticks(self._plot_width, self._small.width_of)

    def _share_height(self, room: float) -> None:
        least, most = _STACKED_ROW_HEIGHTS if self._stacked else _ROW_HEIGHTS
        if any(row.notes for row in self.table.rows):
            least = _NOTED_ROW_HEIGHT
        # A long name gets a second line, because its end is what tells it from its neighbours.
        rows, tall = self.table.rows, 2 * (self._size + _LEADING) + 3
        long = [self._overflows(row) for row in rows]
        height = int(room / _height_in_rows(self.table))
        if height < tall:
            height = int(
                (room - tall * sum(long)) / max(_height_in_rows(self.table) - sum(long), 1)
            )
        height = max(least, min(height, most))
        self._bar_height = 10 if self._stacked and height < 56 else min(round(height * 0.5), 16)
        self.bands: list[RowSpan] = []
        self.body_height = 0.0
        for row, wraps in zip(rows, long, strict=True):
            own = max(height, tall * wraps) if row.filled else min(int(height * _BARE_HEADING), 28)
            self.bands.append(RowSpan(row, self.body_height, own))
            self.body_height += own

    def _overflows(self, row: Row) -> bool:
        return bool(row.filled) and self._style_of(row).width_of(row.name) > self._name_width

    def x_of(self, column: int, ratio: float) -> float:
        return self._left(column) + self.axis.share(ratio) * self._plot_width

    def _left(self, column: int) -> float:
        return _PADDING + self._name_width + column * self._column_width + _COLUMN_GAP

    def _style_of(self, row: Row) -> TextStyle:
        return self._heading if row.is_heading else self._name

    def _header(self) -> Drawing:
        words = (w for of in self.table.columns for w in of.title.split() if w.isascii())
        style = TextStyle(13, self.theme.text, BOLD).fitting(words, self._cell_width)
        align = Align.LEFT if self._stacked else Align.CENTRE
        titles = [
            paragraph(of.title, style, self._cell_width, 3, align) for of in self.table.columns
        ]
        top = max((title.height for title in titles), default=0)
        header = Drawing(self.width, top + 24)
        corner = paragraph(self.table.ratio_title, self._small, self._name_width, 2)
        header.place(corner, _PADDING, max(top + 21 - corner.height, 0))
        for column, title in enumerate(titles):
            header.place(title, self._left(column), top - title.height)
            for tick in self._ticks:
                half = self._small.width_of(tick_text(tick)) / 2 + 3  # clear of the next column's
                end = min(self._left(column + 1) - _COLUMN_GAP / 2, self.width)
                start = self._left(column) - _COLUMN_GAP / 2
                if start <= (x := self.x_of(column, tick)) - half and x + half <= end:
                    header.text(x, top + 13, tick_text(tick), self._small, Align.CENTRE)
        return header

    def backdrop(self) -> Drawing:
        """What lies behind the rows. The window puts its highlights between the two."""
        drawing = Drawing(self.width, self.body_height)
        for band in self.bands:
            if band.row.is_heading:
                drawing.add(Box(0, band.top + 1, self.width, band.height - 2, self.theme.band, 4))
            elif self._stacked:
                drawing.add(Box(0, band.top, self.width, 1, self.theme.grid))
        return drawing

    def rows(self) -> Drawing:
        drawing = Drawing(self.width, self.body_height)
        for band in self.bands:
            name = self._row_name(band)
            drawing.place(name, _PADDING, band.top + (band.height - name.height) / 2)
            y = band.top + band.height // 2 + (self._bar_height // 2 + 5 if self._stacked else 0)
            for column, cell in enumerate(band.row.cells):
                if cell:
                    self._bar(drawing, band, column, y, cell)
                    self._figures(drawing, column, y, cell)
                    self._verdict(drawing, column, y, cell)
        return drawing

    def drawing(self) -> Drawing:
        body = self.backdrop()
        body.place(self.rows(), 0, 0)
        return stack([self.header, body])

    def _row_name(self, band: RowSpan) -> Drawing:
        row, style = band.row, self._style_of(band.row)
        width = self._name_width if row.filled else self.width - 2 * _PADDING
        if row.notes:
            name = paragraph(row.name, style, width, 1)
            small = TextStyle(11, self.theme.muted)
            first, *others = row.notes
            lines = 2 if band.height >= name.height + 4 * small.line_height else 1
            rest = (paragraph(note, small, width, lines) for note in others)
            return stack([name, paragraph(first, small, width, 2), *rest])
        pitch = style.size + _LEADING
        wrapped = style.wrap(one_line(row.name), width, 2 if band.height >= 2 * pitch else 1)
        name = Drawing(width, len(wrapped) * pitch)
        for number, line in enumerate(wrapped):
            name.text(0, (number + 0.5) * pitch, line, style)
        return name

    def _bar(self, drawing: Drawing, band: RowSpan, column: int, y: float, cell: Cell) -> None:
        theme, of = self.theme, cell.estimate
        if not (of and has_bar(cell)):
            return
        height = self._bar_height + 8 if self._stacked else band.height
        for tick in self._ticks:
            x = round(self.x_of(column, tick) - 0.5)
            drawing.add(
                Box(x, y - height // 2, 1, height, theme.neutral if tick == 1 else theme.grid)
            )
        bar = ratio_bar(of, self.axis, theme, self._plot_width, self._bar_height)
        drawing.place(bar, self._left(column), y)

    def _figures(self, drawing: Drawing, column: int, y: float, cell: Cell) -> None:
        weight = BOLD if cell.verdict in CHANGED else REGULAR
        style = TextStyle(self._size, self.theme.colour_of(cell.verdict), weight)
        left, room = self._left(column), self._cell_width
        if self._stacked:
            above = y - self._bar_height / 2 - 14
            used = drawing.text(left, above, cell.marked, style, room=room) + 6
            if used + self._small.width_of(cell.range) <= room + _PADDING:
                drawing.text(left + used, above + 1, cell.range, self._small)
            return
        right = left + room - self._range_width
        drawing.text(right, y + 0.5, cell.marked, style, Align.RIGHT)
        if self._range_width:
            drawing.text(right + _GAP, y + 0.5, cell.range, self._small)

    def _verdict(self, drawing: Drawing, column: int, y: float, cell: Cell) -> None:
        """The verdict's word across the 1× line from its bar, or the reason for no bar."""
        if not cell.verdict:
            return
        left, one = self._left(column), self.x_of(column, 1)
        style = TextStyle(11, self.theme.colour_of(cell.verdict), MEDIUM)
        word = verdict_text(cell.verdict)
        width = style.width_of(word)
        if not has_bar(cell):
            spare = 0 if self._stacked or cell.value else self._value_width - 24
            room = self._plot_width + max(spare, 0)
            text = cell.note if style.width_of(cell.note) <= room else word
            drawing.text(left, y, text, style, room=room)
        elif cell.verdict is Verdict.SLOWER and one + width <= left + self._plot_width:
            drawing.text(one + 6, y, word, style)
        elif cell.verdict is Verdict.FASTER and one - width >= left:
            drawing.text(one - 6, y, word, style, Align.RIGHT)
