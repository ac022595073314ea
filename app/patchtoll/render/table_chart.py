"""A table, drawn. The window and the pictures show the same drawing."""

from dataclasses import replace
from itertools import accumulate, pairwise

from patchtoll.render.drawing import Align, Box, Drawing, paragraph
from patchtoll.render.fonts import BOLD, TextStyle
from patchtoll.render.ratio_chart import ratio_bar
from patchtoll.render.theme import Theme
from patchtoll.report.axis import axis_for, has_bar
from patchtoll.report.model import HEAT, Cell, Row, RowKind, Table
from patchtoll.report.numbers import tick_text

_SIZES = (16, 15, 14, 13)
_PADDING = 10
_NAME_WIDTH = 21  # in letter heights; a longer name wraps
_WORD_WIDTH = 8  # likewise
_PHRASE_WIDTH = 30  # likewise, for a cell of words
_PLOT_WIDTH = 12  # likewise, for a ratio's bar
_MOST_SPARE = 70  # beside a figure; the rest goes to the names

_Edges = list[tuple[int, int]]  # left and right, of each column after the names


def least_width(table: Table, theme: Theme) -> float:
    return sum(_Grid(table, theme, _SIZES[-1]).widths)


def table_drawing(table: Table, theme: Theme, width: float, bars: bool = False) -> Drawing:
    """In the largest type that fits. It is wider than `width` if even the smallest does not."""
    for size in _SIZES:
        if sum((grid := _Grid(table, theme, size, bars)).widths) <= width:
            break
    return grid.drawing(width)


class _Grid:
    def __init__(self, table: Table, theme: Theme, size: int, bars: bool = False) -> None:
        self._table, self._theme, self._size = table, theme, size
        self._axis = axis_for(table.cells)
        self._plot = _PLOT_WIDTH * size if bars else 0
        self._title = TextStyle(size - 2, theme.muted, BOLD)
        self._mark = TextStyle(size - 3).width_of("▼") + 5
        columns = range(len(table.columns))
        self._marked = [any(cell.estimate for cell in table.select([at]).cells) for at in columns]
        names = (self._name_style(row).width_of(row.name) for row in table.rows if row.filled)
        first = min(max([*names, self._title.width_of(table.corner)]) + 1, _NAME_WIDTH * size)
        self.widths = [width + 2 * _PADDING for width in (first, *map(self._width_of, columns))]
        self._group = TextStyle(size - 1, theme.text, BOLD)
        end = 0
        for title, count in table.spans:  # its title may wrap, but not inside a usual word
            end += count
            word = max(map(self._group.width_of, title.split()), default=0)
            needed = min(word, _WORD_WIDTH * size) + 2 * _PADDING + 2
            self.widths[end - 1] += max(needed - sum(self.widths[end - count : end]), 0)

    def _width_of(self, at: int) -> float:
        cells = ((row, cell) for row in self._table.rows if (cell := row.cells[at]))
        widths = (self._style(row, at, cell).width_of(cell.text) for row, cell in cells)
        figures = max(widths, default=0) + self._mark * self._marked[at]
        figures = min(figures + 1, _PHRASE_WIDTH * self._size)
        figures += self._plot + _PADDING if self._has_bars(at) else 0
        return max(figures, self._title.width_of(self._table.columns[at].title))

    def _has_bars(self, at: int) -> bool:
        return bool(self._plot) and self._marked[at]

    def _name_style(self, row: Row) -> TextStyle:
        style = TextStyle(self._size, self._theme.text)
        return style if row.kind is RowKind.PLAIN else replace(style, weight=BOLD)

    def _style(self, row: Row, at: int, cell: Cell) -> TextStyle:
        if cell.estimate:
            return TextStyle(self._size, self._theme.colour_of(cell.verdict), BOLD, tabular=True)
        if cell.tone == HEAT:
            return TextStyle(self._size - 1, self._theme.text, tabular=True)
        if cell.tone or cell.verdict:
            return TextStyle(self._size - 1, self._theme.cell_colours(cell)[0], BOLD)
        if cell.value is None:
            return TextStyle(
                self._size - 3, self._theme.muted, tabular=self._table.columns[at].numeric
            )
        style = replace(self._name_style(row), size=self._size - 1, tabular=True)
        beside_ratios = any(self._marked) and row.kind is RowKind.PLAIN
        return replace(style, colour=self._theme.muted) if beside_ratios else style

    def drawing(self, width: float) -> Drawing:
        spare = max(width - sum(self.widths), 0)
        each = min(spare / len(self.widths), _MOST_SPARE)
        widths = [own + each for own in self.widths]
        widths[0] += spare - each * len(widths)
        edges = [round(edge) for edge in accumulate(widths, initial=0.0)]
        drawing, columns = Drawing(edges[-1]), list(pairwise(edges[1:]))
        self._group_titles(drawing, edges)
        self._titles(drawing, columns)
        for row in self._table.rows:
            self._row(drawing, row, edges[1], columns)
        return drawing

    def _group_titles(self, drawing: Drawing, edges: list[int]) -> None:
        titles, at = [], 0
        for title, count in self._table.spans:
            left, right = edges[at] + 2 * _PADDING, edges[at + count]
            if title:
                own = paragraph(title, self._group, right - left, align=Align.CENTRE)
                titles.append((left, own))
            at += count
        drawing.height = max((title.height + 6 for _left, title in titles), default=0)
        for left, own in titles:
            drawing.place(own, left, drawing.height - 6 - own.height)
            drawing.add(Box(left, drawing.height - 1, own.width, 1, self._theme.neutral))

    def _titles(self, drawing: Drawing, columns: _Edges) -> None:
        middle, style = drawing.height + self._size, self._title
        drawing.text(_PADDING, middle, self._table.corner, style)
        for at, column in enumerate(self._table.columns):
            left, right = columns[at]
            if self._has_bars(at):
                for tick in self._axis.ticks(self._plot, style.width_of):
                    x = self._plot_left(at, right) + self._axis.share(tick) * self._plot
                    drawing.text(x, middle, tick_text(tick), style, Align.CENTRE)
            elif column.numeric:
                drawing.text(right - _PADDING, middle, column.title, style, Align.RIGHT)
            else:
                drawing.text(left + _PADDING, middle, column.title, style)
        drawing.height += 2 * self._size
        drawing.add(Box(0, drawing.height - 1, drawing.width, 1, self._theme.neutral))

    def _plot_left(self, at: int, right: float) -> float:
        return right - self.widths[at + 1] + _PADDING

    def _row(self, drawing: Drawing, row: Row, name_width: float, columns: _Edges) -> None:
        theme, top, style = self._theme, drawing.height, self._name_style(row)
        room = name_width if row.filled else drawing.width
        words = {0: paragraph(row.name, style, room - 2 * _PADDING)}  # by their left edge
        figures = {}
        for at, (cell, (left, right)) in enumerate(zip(row.cells, columns, strict=True)):
            if cell and self._table.columns[at].numeric:
                figures[at] = cell
            elif cell:
                room = right - left - 2 * _PADDING + 1
                words[left] = paragraph(cell.text, self._style(row, at, cell), room)
        height = max(of.height for of in words.values()) + 2 * self._size - style.line_height
        if row.is_heading:
            colour = theme.selection if row.kind is RowKind.PART else theme.band
            drawing.add(Box(0, top, drawing.width, height, colour))
        for left, own in words.items():
            drawing.place(own, left + _PADDING, top + (height - own.height) // 2)
        for at, cell in figures.items():
            left, right = columns[at]
            drawing.place(self._figure(row, at, cell, right - left, height), left, top)
        drawing.height += height
        drawing.add(Box(0, drawing.height - 1, drawing.width, 1, theme.grid))

    def _figure(self, row: Row, at: int, cell: Cell, width: float, height: float) -> Drawing:
        box, theme, middle = Drawing(width, height), self._theme, height / 2 - 0.5
        if self._plot and cell.estimate and has_bar(cell):
            left = self._plot_left(at, width)
            box.add(Box(left + self._axis.share(1) * self._plot, 0, 1, height, theme.neutral))
            box.place(
                ratio_bar(cell.estimate, self._axis, theme, self._plot, self._size), left, middle
            )
        elif ground := theme.cell_colours(cell)[1]:
            wide = min(self.widths[at + 1] + _PADDING, width - 2) if cell.mark else width - 2
            box.add(Box(width - wide, 0, wide, height, ground))
        style, right = self._style(row, at, cell), width - _PADDING
        box.text(right, middle, cell.mark, TextStyle(self._size - 3, style.colour), Align.RIGHT)
        box.text(right - self._mark * self._marked[at], middle, cell.text, style, Align.RIGHT)
        return box
