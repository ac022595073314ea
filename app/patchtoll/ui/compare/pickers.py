"""The row of buttons that choose the sides of a comparison."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStyle, QStyleOptionButton, QWidget

from patchtoll.i18n import _
from patchtoll.model.comparison import Side
from patchtoll.model.run import Run
from patchtoll.render.drawing import Drawing, Line
from patchtoll.render.fonts import MEDIUM, Style
from patchtoll.render.painting import paint
from patchtoll.report.names import side_views
from patchtoll.services.compare import side_of
from patchtoll.services.examples import Example
from patchtoll.ui.compare.choice_popup import ChoicePopup
from patchtoll.ui.compare.choices import Choice, Choices
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import button, row, tooltip_text

_PADDING, _ARROW = 11, 24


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
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        words = Style(13).width_of(self.role) + 7 + Style(14, weight=MEDIUM).width_of(self.title)
        return QSize(min(int(words) + _PADDING + _ARROW + 2, 400), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(44, super().sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle, words = self._session.theme, self.height() / 2, Drawing()
        end = self.width() - _ARROW
        left = _PADDING + 7 + words.text(_PADDING, middle, self.role, Style(13, theme.muted))
        words.text(left, middle, self.title, Style(14, theme.text, MEDIUM), room=end - left)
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
        self._choices = Choices(session.library)
        self.pickers: list[Picker] = []
        self.sides: list[Side | None] = []
        self.swap = _small_button("⇄", _("Swap before and after"))
        self.swap.clicked.connect(self._swap)
        self.add = _small_button("+", _("Add a state to compare"))
        self.add.clicked.connect(self._add_side)
        self._row = row(self.swap, self.add, None, spacing=6)
        self.setLayout(self._row)
        self.show_sides(())

    def show_sides(self, sides: Sequence[Side | None]) -> None:
        self.sides = list(sides) or [None, None]
        self._keep_pickers(len(self.sides))
        views = iter(side_views(side for side in self.sides if side))
        for position, (picker, side) in enumerate(zip(self.pickers, self.sides, strict=True)):
            role = str(position + 1) if len(self.sides) > 2 else (_("Before"), _("After"))[position]
            if side:
                view = next(views)
                picker.describe(role, view.title, view.line)
            else:
                picker.describe(role, _("Choose…"), _("Choose…"))
        self.swap.setVisible(len(self.sides) == 2 and all(self.sides))
        self.add.setVisible(all(self.sides))

    def _keep_pickers(self, count: int) -> None:
        """Those that stay keep the keyboard's focus."""
        while len(self.pickers) > count:
            self.pickers[-1].hide()
            self.pickers.pop().deleteLater()
        while (position := len(self.pickers)) < count:
            picker = Picker(self._session)
            picker.clicked.connect(self._open_clicked)
            self._row.insertWidget(position, picker)
            QWidget.setTabOrder(self.pickers[-1] if self.pickers else self.swap, picker)
            QWidget.setTabOrder(picker, self.swap)
            self.pickers.append(picker)

    def _open_clicked(self) -> None:
        self.open(next(at for at, picker in enumerate(self.pickers) if picker is self.sender()))

    def _add_side(self) -> None:
        self.open(len(self.sides))

    def open(self, position: int) -> ChoicePopup:
        if self._choices.library is not self._session.library:
            self._choices = Choices(self._session.library)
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
