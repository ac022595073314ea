"""Tests by runs, each cell a speed against the baseline. A table, so keys and readers work."""

from math import log2

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from patchtoll.i18n import _, format_date
from patchtoll.model.run import Mode
from patchtoll.render.theme import Theme
from patchtoll.report.history import Measure, Timeline
from patchtoll.report.names import mode_title, run_title
from patchtoll.report.numbers import MISSING, figure_text, ratio_text
from patchtoll.ui.widgets import Index, Role, tooltip_text

STRONGEST_TINT = 0.42  # reached at half or double speed; text stays readable on it


def cell_colour(ratio: float, theme: Theme) -> str:
    colour = theme.slower if ratio < 1 else theme.faster
    return theme.tint(colour, STRONGEST_TINT * min(1, abs(log2(ratio))))


class _Model(QAbstractTableModel):
    def __init__(self, timeline: Timeline, measures: list[Measure], theme: Theme) -> None:
        super().__init__()
        self.timeline, self._theme = timeline, theme
        rows = [(measure.name, key) for measure in measures for key in measure.keys]
        self._rows = sorted(rows, key=lambda row: row[1].mode is Mode.ALL)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.timeline.runs)

    def _row_name(self, row: int) -> str:
        name, key = self._rows[row]
        return f"{name[:48]} · {mode_title(key.mode)}" if key.mode is Mode.ALL else name[:60]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation == Qt.Orientation.Vertical:
            return self._row_name(section) if role == Role.DisplayRole else None
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        run, mark = self.timeline.runs[section], self.timeline.marks.get(section)
        if role == Role.ToolTipRole:
            return tooltip_text("\n".join((run_title(run), *(mark.details if mark else ()))))
        return ("◆ " if mark else "") + (format_date(run.started) if run.started else "")

    def data(self, index: Index, role: int = 0) -> object:
        reading = self.timeline.readings(self._rows[index.row()][1]).get(index.column())
        if role == Role.DisplayRole:
            return ratio_text(reading.ratio) if reading else MISSING
        if role == Role.BackgroundRole and reading:
            return QColor(cell_colour(reading.ratio, self._theme))
        if role == Role.ToolTipRole and reading:
            figure = f"{self._row_name(index.row())}: {figure_text(reading.value)} {reading.unit}"
            return tooltip_text(f"{run_title(self.timeline.runs[index.column()])}\n{figure}")
        return None


class _Cells(QStyledItemDelegate):
    """The style sheet's item rule would paint over the colours."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area = option.rect.adjusted(1, 1, -1, -1)
        painter.fillRect(area, index.data(Role.BackgroundRole) or option.palette.base())
        painter.setPen(option.palette.text().color())
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, index.data())
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.drawRect(area.adjusted(0, 0, -1, -1))


class HeatMap(QTableView):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("Heat map of tests by runs"))
        self.setItemDelegate(_Cells(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        for header, size in ((self.horizontalHeader(), 112), (self.verticalHeader(), 26)):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(size)
            header.setDefaultSectionSize(size)
        self.activated.connect(self._on_activated)

    def draw(self, timeline: Timeline, measures: list[Measure], theme: Theme) -> None:
        model = _Model(timeline, measures, theme)
        self.setModel(model)
        self._model = model
        self.updateGeometries()
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())

    def _on_activated(self, index: Index) -> None:
        self.picked.emit(self._model.timeline.runs[index.column()])
