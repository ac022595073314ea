"""Choosing the sides of a comparison: a row of buttons, and the searchable list that each opens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, partial

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QObject,
    QPoint,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QTableView,
    QWidget,
)

from patchtoll.i18n import _, format_date, local_time
from patchtoll.model.comparison import Side
from patchtoll.model.run import Kind, Run
from patchtoll.render.drawing import Drawing, Line
from patchtoll.render.fonts import BOLD, MEDIUM, TextStyle
from patchtoll.render.painting import paint
from patchtoll.render.theme import Theme
from patchtoll.report.history import disturbance_note, flagged
from patchtoll.report.names import Moments, os_text, side_view, side_views
from patchtoll.services.compare import own_states, side_of
from patchtoll.services.examples import EXAMPLES, Example
from patchtoll.services.library import Library
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Index, Role, Text, as_list, button, column, row, tooltip_text

Choice = Side | Run | Example
Entry = Choice | str  # a string is a heading

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_TOP = QModelIndex()

_PADDING, _ARROW = 11, 24


@dataclass(frozen=True)
class SideChoices:
    """Rows are worded only when shown or searched, as there may be thousands."""

    library: Library

    @cached_property
    def moments(self) -> Moments:
        return Moments(self.library.runs)

    @cached_property
    def _sections(self) -> list[tuple[str, list[Choice]]]:
        library = self.library
        newest_first = library.runs[::-1]
        others = (run for run in newest_first if not library.is_own(run))
        states = [side for side in own_states(library) if len(side.runs) > 1 or side.name]
        return [
            (_("System states, with their runs pooled"), [*reversed(states)]),
            (_("Runs on this computer"), [run for run in newest_first if library.is_own(run)]),
            (_("Imports and other computers"), [run for run in others if run.kind is not Kind.LAB]),
            (_("Examples"), [*EXAMPLES]),
        ]

    @cached_property
    def _searchable(self) -> list[list[str]]:
        days: dict[date, str] = {}

        def day_of(moment: datetime) -> str:
            day = local_time(moment).date()
            if day not in days:
                days[day] = f"{day} {format_date(moment)}"
            return days[day]

        def words(choice: Choice) -> str:
            if not isinstance(choice, Run):
                return describe(choice, self.moments)
            started = day_of(choice.started) if choice.started else ""
            return f"{choice.label or ''} {os_text(choice.system)} {started} {choice.id}"

        return [[words(each).casefold() for each in found] for _title, found in self._sections]

    def entries(self, search: str = "") -> Iterator[Entry]:
        wanted = search.casefold().split()
        for position, (title, found) in enumerate(self._sections):
            if wanted:
                texts = zip(found, self._searchable[position], strict=True)
                found = [each for each, text in texts if all(word in text for word in wanted)]
            if found:
                yield title
                yield from found


def describe(entry: Entry, among: Moments) -> str:
    if isinstance(entry, str):
        return entry
    if isinstance(entry, Example):
        return _(entry.title)
    side = entry if isinstance(entry, Side) else Side(runs=(entry,))
    return _with_disturbances(side_view(side, among).line, side)


def _with_disturbances(line: str, side: Side) -> str:
    notes = dict.fromkeys(filter(None, map(disturbance_note, side.runs)))
    return " · ".join((flagged(line, *side.runs), *notes))


class _Entries(QAbstractListModel):
    def __init__(self, theme: Theme, among: Moments, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self._theme, self._among = theme, among

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or isinstance(self.entries[index.row()], str):
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        entry = self.entries[index.row()]
        if role == Role.DisplayRole:
            return describe(entry, self._among)
        if role == Role.ToolTipRole:
            return tooltip_text(describe(entry, self._among))
        if isinstance(entry, str) and role == Role.FontRole:
            return TextStyle(12, weight=BOLD).font
        if isinstance(entry, str) and role == Role.ForegroundRole:
            return QColor(self._theme.muted)
        return None


class ChoicePopup(QFrame):
    chosen = Signal(object)  # None removes the side

    def __init__(
        self, anchor: QWidget, choices: SideChoices, theme: Theme, removable: bool
    ) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setStyleSheet(
            f"ChoicePopup {{ background: {theme.card}; border: 1px solid {theme.neutral}; }}"
        )
        self._choices, self._model = choices, _Entries(theme, choices.moments, self)
        self.search, self.list = QLineEdit(), self._list()
        self.search.setPlaceholderText(_("Search by name, system or date"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._choose_current)
        self.search.installEventFilter(self)
        self._nothing = Text(_("Nothing matches."), "muted")
        layout = column(self.search, self._nothing, self.list, margins=(8, 8, 8, 8))
        if removable:
            layout.addWidget(button(_("Remove this state"), lambda: self._choose(None)))
        self.setLayout(layout)
        self._filter("")
        self._open_under(anchor)

    def _list(self) -> QTableView:
        # A table, because a list view asks about every row before it shows the first.
        view = QTableView()
        view.setAccessibleName(_("States, runs and examples"))
        view.setModel(self._model)
        as_list(view)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.horizontalHeader().setStretchLastSection(True)
        view.horizontalHeader().hide()
        view.clicked.connect(self._choose_at)
        view.activated.connect(self._choose_at)
        return view

    def _open_under(self, anchor: QWidget) -> None:
        screen = anchor.screen().availableGeometry()
        height = min(110 + 30 * len(self._model.entries), 440)
        self.resize(QSize(660, height).boundedTo(screen.size()))
        corner = anchor.mapToGlobal(QPoint(0, anchor.height() + 4))
        self.move(
            max(min(corner.x(), screen.right() - self.width()), screen.left()),
            max(min(corner.y(), screen.bottom() - self.height()), screen.top()),
        )
        self.show()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.list, event)
            return True
        return False

    def _filter(self, search: str) -> None:
        self._model.beginResetModel()
        self._model.entries = list(self._choices.entries(search))
        self._model.endResetModel()
        self._nothing.setVisible(not self._model.entries)
        self.list.setCurrentIndex(self._model.index(1))

    def _choose_current(self) -> None:
        self._choose_at(self.list.currentIndex())

    def _choose_at(self, index: QModelIndex) -> None:
        if index.isValid() and not isinstance(entry := self._model.entries[index.row()], str):
            self._choose(entry)

    def _choose(self, choice: object) -> None:
        if self.isVisible():
            self.close()
            self.chosen.emit(choice)


class Picker(QPushButton):
    """Shortens its words to the room that it is given."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.role = self.title = ""
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def describe(self, role: str, title: str, details: str) -> None:
        self.role, self.title = role, title
        self.setAccessibleName(f"{role}: {details}")
        self.setToolTip(tooltip_text(details))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(28, super().sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle, words = self._session.theme, self.height() / 2, Drawing()
        end = self.width() - _ARROW
        role = TextStyle(13, theme.muted)
        left = _PADDING + 7 + words.text(_PADDING, middle, self.role, role, room=end - _PADDING)
        style = TextStyle(14, theme.text, MEDIUM)
        # Versions and dates differ at their ends.
        title = style.metrics.elidedText(self.title, Qt.TextElideMode.ElideMiddle, end - left)
        words.text(left, middle, title, style)
        words.add(*(Line(end + 10, middle + 2, dx, -4, theme.muted, 1.5) for dx in (-4, 4)))
        option = QStyleOptionButton()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            paint(painter, words.shapes)


class PickerBar(QWidget):
    sides_chosen = Signal(object)  # a list, with None for a side still to choose
    example_chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._choices = SideChoices(session.library)
        self.pickers: list[Picker] = []
        self.sides: list[Side | None] = []
        self.swap = _small_button("⇄", _("Swap before and after"))
        self.swap.clicked.connect(self._swap)
        self.add = _small_button("+", _("Add a state to compare"))
        self.add.clicked.connect(self._add_side)
        self._row = row(self.swap, self.add, spacing=6)
        self.setLayout(self._row)
        self.show_sides(())

    def show_sides(self, sides: Sequence[Side | None]) -> None:
        self.sides = list(sides) or [None, None]
        self._keep_pickers(len(self.sides))
        views = iter(side_views(side for side in self.sides if side))
        peers = bool(self.sides[0] and self.sides[0].is_peers)
        roles = (_("Peers"), _("This computer")) if peers else (_("Before"), _("After"))
        for position, (picker, side) in enumerate(zip(self.pickers, self.sides, strict=True)):
            role = str(position + 1) if len(self.sides) > 2 else roles[position]
            if side:
                view = next(views)
                picker.describe(
                    role, flagged(view.title, *side.runs), _with_disturbances(view.line, side)
                )
            else:
                picker.describe(role, _("Choose…"), _("Choose…"))
        self.swap.setVisible(len(self.sides) == 2 and all(self.sides) and not peers)
        self.add.setVisible(all(self.sides) and not peers)

    def _keep_pickers(self, count: int) -> None:
        """Those that stay keep the keyboard's focus."""
        while len(self.pickers) > count:
            self.pickers[-1].hide()
            self.pickers.pop().deleteLater()
        while (position := len(self.pickers)) < count:
            picker = Picker(self._session)
            picker.clicked.connect(self._open_clicked)
            self._row.insertWidget(position, picker, 1)
            QWidget.setTabOrder(self.pickers[-1] if self.pickers else self.swap, picker)
            QWidget.setTabOrder(picker, self.swap)
            self.pickers.append(picker)

    def _open_clicked(self) -> None:
        self.open(next(at for at, picker in enumerate(self.pickers) if picker is self.sender()))

    def _add_side(self) -> None:
        self.open(len(self.sides))

    def open(self, position: int) -> ChoicePopup:
        if self._choices.library is not self._session.library:
            self._choices = SideChoices(self._session.library)
        existing = position < len(self.sides)
        anchor = self.pickers[position] if existing else self.add
        removable = existing and len(self.sides) > 2
        popup = ChoicePopup(anchor, self._choices, self._session.theme, removable)
        popup.chosen.connect(partial(self._choose, position))
        return popup

    def _choose(self, position: int, choice: Choice | None) -> None:
        if isinstance(choice, Example):
            self.example_chosen.emit(choice.id)
            return
        side = side_of([choice], self._session.library) if isinstance(choice, Run) else choice
        sides = list(self.sides)
        sides[position : position + 1] = [side] if side else []
        self.sides_chosen.emit(sides)

    def _swap(self) -> None:
        self.sides_chosen.emit(self.sides[::-1])


def _small_button(symbol: str, name: str) -> QPushButton:
    made = button(symbol)
    made.setAccessibleName(name)
    made.setToolTip(tooltip_text(name))
    return made
