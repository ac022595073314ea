"""The pieces that pages are made of. Whatever text they are given stays plain text."""

import html
import logging
import re
from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt, SignalInstance
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from patchtoll import logfile
from patchtoll.bundle import resource_path
from patchtoll.errors import PatchTollError
from patchtoll.plain_text import one_line, printable

GAP = 12
PAGE_MARGINS = (18, 14, 18, 14)
FLUSH = (0, 0, 0, 0)
_LONG_WORD = re.compile(r"[!-~]{24,40}?[,/\\_=](?=[!-~])|[!-~]{40}(?=[!-~])")

# In a row or column, None is a stretch and a number is a space.
Part = QWidget | QLayout | int | None
Margins = tuple[int, int, int, int]
Layout = TypeVar("Layout", bound=QBoxLayout)
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class Text(QLabel):
    """Roles: title, heading, body, muted, small, figure, code. Tones: see style.TONES."""

    def __init__(
        self, text: str = "", role: str = "body", *, tone: str = "", wrap: bool = True
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        self.setProperty("tone", tone)
        self.setText(text)

    def setText(self, text: str) -> None:
        # Qt breaks lines only between words, which would cut off a long path.
        text = printable(text)
        super().setText(_LONG_WORD.sub("\\g<0>\u200b", text) if self.wordWrap() else text)

    def say(self, text: str) -> None:
        """With nothing to say, it takes no room."""
        self.setText(text)
        self.setVisible(bool(text))

    def set_tone(self, tone: str) -> None:
        self.setProperty("tone", tone)
        self.style().unpolish(self)  # so that the style sheet looks again
        self.style().polish(self)

    def sized(self, pixels: int | None) -> Self:
        """With None, as its role has it."""
        self.setStyleSheet(f"QLabel {{ font-size: {pixels}px; }}" if pixels else "")
        return self

    def selectable(self) -> Self:
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return self

    def minimumSizeHint(self) -> QSize:
        size = super().minimumSizeHint()
        return size.boundedTo(QSize(120, size.height())) if self.wordWrap() else size


class Card(QFrame):
    """A rounded panel. `body` is its column; the kind `notice` is tinted as a warning."""

    def __init__(
        self,
        *parts: Part,
        title: str = "",
        kind: str = "card",
        spacing: int = 8,
        margins: Margins = PAGE_MARGINS,
    ) -> None:
        super().__init__()
        self.setProperty("kind", kind)
        heading = [Text(title, "heading")] if title else []
        self.body = column(*heading, *parts, spacing=spacing, margins=margins)
        self.setLayout(self.body)

    def add(self, *parts: Part) -> None:
        fill(self.body, *parts)


class StripedCard(Card):
    """Has a stripe down its left edge, in the colour of its news."""

    stripe = "transparent"

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(0, 0, 6, self.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.stripe))
            painter.drawRoundedRect(self.rect(), 10, 10)


class EmptyState(Card):
    """Says why a page has nothing to show, and offers what would fill it."""

    def __init__(self, title: str, message: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.message = Text(title, "title"), Text(message, "muted")
        for text in (self.title, self.message):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = column(self.title, self.message, 6, row(None, *buttons, None))
        self.add(None, centred(words, widest=560), 30, None)


class ScrollPage(QScrollArea):
    """A column, `body`, that scrolls when the window is too short for it."""

    def __init__(self, margins: Margins = PAGE_MARGINS, spacing: int = GAP) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.body = column(spacing=spacing, margins=margins)
        content = holding(self.body)
        self.setWidget(content)
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)

    def focusNextPrevChild(self, forward: bool) -> bool:  # noqa: N802
        """Qt would centre a tall table, even one that the focus has just left."""
        bar = self.verticalScrollBar()
        place, moved = bar.value(), super().focusNextPrevChild(forward)
        bar.setValue(place)
        focused = QApplication.focusWidget()
        if focused and self.viewport().isAncestorOf(focused):
            seen, room = focused.visibleRegion().boundingRect().height(), self.viewport().height()
            if seen < min(focused.height(), room // 4):
                top = focused.mapTo(self.viewport(), QPoint()).y() + place
                half = min(focused.height() + 2 * GAP, room) // 2
                self.ensureVisible(0, top - GAP + half, 0, half)
        return moved

    def add(self, *parts: Part) -> None:
        fill(self.body, *parts)


def fill(layout: QBoxLayout, *parts: Part) -> None:
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)


def row(
    *parts: Part, spacing: int = 8, grow: int | None = None, margins: Margins = FLUSH
) -> QHBoxLayout:
    """The part at position `grow` takes the spare room."""
    return _filled(QHBoxLayout(), parts, spacing, grow, margins)


def column(
    *parts: Part, spacing: int = 8, grow: int | None = None, margins: Margins = FLUSH
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, grow, margins)


def _filled(
    layout: Layout, parts: Iterable[Part], spacing: int, grow: int | None, margins: Margins
) -> Layout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    fill(layout, *parts)
    if grow is not None:
        layout.setStretch(grow, 1)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def centred(layout: QLayout, widest: int) -> QHBoxLayout:
    content = holding(layout)
    content.setMaximumWidth(widest)
    return row(0, content, 0, spacing=0, grow=1)


def labelled(lines: Iterable[tuple[str, QWidget]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(6)
    grid.setColumnStretch(1, 1)
    for line, (label, value) in enumerate(lines):
        grid.addWidget(Text(label, "muted", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(value, line, 1)
    return grid


def as_list(view: QTableView, row_height: int = 30) -> None:
    """Whole rows are selected, and the Tab key leaves the table."""
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(row_height)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def refill(layout: QBoxLayout, *parts: Part) -> None:
    clear(layout)
    fill(layout, *parts)


def divider() -> QFrame:
    line = QFrame()
    line.setProperty("kind", "divider")
    line.setFixedHeight(1)
    return line


def icon(name: str) -> QIcon:
    return QIcon(str(resource_path("icons", name)))


def button(text: str, on_click: Callable[[], object] | None = None, kind: str = "") -> QPushButton:
    """Kinds: primary, link, or none for an ordinary one."""
    made = QPushButton(menu_text(text))
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def primary_button(text: str, on_click: Callable[[], object] | None = None) -> QPushButton:
    return button(text, on_click, "primary")


def compact(box: QComboBox, letters: int = 18) -> QComboBox:
    """Keeps a long entry from widening the window."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(letters)
    return box


def tab_bar(*titles: str) -> QTabBar:
    bar = QTabBar(expanding=False, usesScrollButtons=False)
    for title in titles:
        bar.addTab(title)
    return bar


def text_view(name: str) -> QPlainTextEdit:
    view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    view.setAccessibleName(name)
    return view


def menu_text(text: str) -> str:
    """For menus, buttons and tabs, where `&` marks a shortcut."""
    return one_line(text).replace("&", "&&")


def tooltip_text(text: str) -> str:
    """Tooltips guess whether they hold markup, so always give them markup."""
    return f"<qt>{html.escape(printable(text))}</qt>".replace("\n", "<br>") if text else ""


def error_text(error: BaseException | str) -> str:
    return str(error) if isinstance(error, str | PatchTollError) else logfile.unexpected_text(error)


def show_error(parent: QWidget | None, error: BaseException | str) -> None:
    """Returns at once: there is no nested event loop."""
    logging.getLogger(__name__).error("%s", error)
    box = QMessageBox(parent.window() if parent else QApplication.activeWindow())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("PatchToll")
    box.setIcon(QMessageBox.Icon.Warning)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(printable(error_text(error)))
    # The connection keeps a box without a parent alive until it is closed.
    box.finished.connect(lambda: box.deleteLater())
    box.open()


class LazyPage(ScrollPage):
    """Redraws after a change only once someone looks at it."""

    def __init__(self, *changes: SignalInstance) -> None:
        super().__init__()
        self._stale = True
        for signal in changes:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._stale = False
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError
