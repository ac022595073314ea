"""One run's figures for a picture, with a bar for each test that has an index."""

from patchtoll.i18n import _
from patchtoll.render.drawing import Align, Box, Drawing
from patchtoll.render.fonts import BOLD, Style
from patchtoll.render.theme import Theme
from patchtoll.report.view import FigureCell, FigureRow, RunView

_HEADER = 22
_ROW_HEIGHTS = (21, 44)  # the least leaves a wide card room for every test of the score
_HEADING = 0.85  # a group's heading, in rows
_GAP = 22
_SHORTEST_BARS = 40


def unit_of(cell: FigureCell) -> str:
    if cell.value is None:
        return ""
    return f"{cell.unit} ↓" if cell.lower_is_better else cell.unit


def figure_chart(view: RunView, theme: Theme, width: float, room: float) -> tuple[Drawing, str]:
    """The rows that fit in `room`, and a note on those that do not."""
    every = [(group.title, row) for group in view.groups for row in group.rows]
    rows = list(every)
    while len(rows) > 1 and _HEADER + _units(rows) * _ROW_HEIGHTS[0] > room:
        rows.pop()
    height = min(int((room - _HEADER) / max(_units(rows), 1)), _ROW_HEIGHTS[1])
    note = _("Left out: the last {count} of {total} rows. The PDF report lists them all.")
    left_out = len(every) - len(rows)
    drawing = _FigureChart(view, rows, theme, width).draw(max(height, _ROW_HEIGHTS[0]))
    return drawing, note.format(count=left_out, total=len(every)) if left_out else ""


def _units(rows: list[tuple[str, FigureRow]]) -> float:
    return len(rows) + len({title for title, _row in rows}) * _HEADING


class _FigureChart:
    def __init__(
        self, view: RunView, rows: list[tuple[str, FigureRow]], theme: Theme, width: float
    ) -> None:
        self._rows, self._theme = rows, theme
        self._drawing = Drawing(width, _HEADER)
        self._body, self._small = Style(14, theme.text), Style(12, theme.muted)
        self._columns = {
            at: column.title
            for at, column in enumerate(view.columns)
            if any(row.cells[at] for _title, row in rows)
        }
        cells = [cell for _title, row in rows for cell in row.cells if cell]
        names = max((self._body.width_of(row.name) for _title, row in rows), default=0)
        self._name_width = min(names + 2, width * 0.42)
        self._step = (width - self._name_width) / max(len(self._columns), 1)
        units = max((self._small.width_of(unit_of(cell)) for cell in cells), default=0)
        self._unit_width = min(units + 8, self._step * 0.4)
        self._value_width = max((self._body.width_of(cell.text) for cell in cells), default=0)
        self._bars = self._step - _GAP - self._unit_width - self._value_width - 12
        self._top_index = max((cell.index or 0 for cell in cells), default=0)

    def draw(self, row_height: int) -> Drawing:
        drawing, theme = self._drawing, self._theme
        for place, title in enumerate(self._columns.values()):
            style = Style(13, theme.text, BOLD)
            drawing.text(self._left(place), 9, title, style, room=self._step - _GAP)
        group = None
        for title, row in self._rows:
            if title != group:
                group = title
                drawing.height += int(row_height * _HEADING)
                style = Style(11, theme.muted, BOLD)
                drawing.text(0, drawing.height - 9, title.upper(), style, room=drawing.width)
            middle = drawing.height + row_height / 2
            drawing.add(Box(0, drawing.height, drawing.width, 1, theme.grid))
            fits = self._body.width_of(row.name) <= self._name_width
            style = self._body if fits else Style(11, theme.text)
            drawing.text(0, middle, row.name, style, room=self._name_width)
            for place, column in enumerate(self._columns):
                if cell := row.cells[column]:
                    self._cell(self._left(place), middle, cell)
            drawing.height += row_height
        return drawing

    def _left(self, place: int) -> float:
        return self._name_width + place * self._step + _GAP

    def _cell(self, left: float, middle: float, cell: FigureCell) -> None:
        right = left + self._value_width
        if cell.index and self._bars >= _SHORTEST_BARS:
            length = max(self._bars * cell.index / self._top_index, 2)
            colour = self._theme.tint(self._theme.line_colours(1)[0], 0.7)
            self._drawing.add(Box(right + self._unit_width + 12, middle - 5, length, 10, colour, 2))
        style = self._body if cell.value else Style(14, self._theme.caution)
        self._drawing.text(right, middle, cell.text, style, Align.RIGHT)
        room = self._unit_width - 6
        self._drawing.text(right + 6, middle + 1, unit_of(cell), self._small, room=room)
