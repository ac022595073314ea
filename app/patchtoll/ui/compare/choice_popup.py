"""The searchable list that a picker opens."""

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
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QTableView, QWidget

from patchtoll.i18n import _
from patchtoll.render.fonts import BOLD, Style
from patchtoll.render.theme import Theme
from patchtoll.ui.compare.choices import Choices, Entry, describe
from patchtoll.ui.widgets import Index, Role, Text, as_list, button, column, tooltip_text

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_TOP = QModelIndex()


class _Entries(QAbstractListModel):
    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self._theme = theme

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or isinstance(self.entries[index.row()], str):
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        entry = self.entries[index.row()]
        if role == Role.DisplayRole:
            return describe(entry)
        if role == Role.ToolTipRole:
            return tooltip_text(describe(entry))
        if isinstance(entry, str) and role == Role.FontRole:
            return Style(12, weight=BOLD).font
        if isinstance(entry, str) and role == Role.ForegroundRole:
            return QColor(self._theme.muted)
        return None


class ChoicePopup(QFrame):
    chosen = Signal(object)  # None removes the side

    def __init__(self, anchor: QWidget, choices: Choices, theme: Theme, removable: bool) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setStyleSheet(
            f"ChoicePopup {{ background: {theme.card}; border: 1px solid {theme.neutral}; }}"
        )
        self._choices, self._model = choices, _Entries(theme, self)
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
        self.resize(QSize(560, height).boundedTo(screen.size()))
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
