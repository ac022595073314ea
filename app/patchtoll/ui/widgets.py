"""The pieces that pages are made of. Whatever text they are given stays plain text."""

import html
import logging
import re
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from patchtoll import logfile
from patchtoll.errors import PatchTollError
from patchtoll.i18n import _
from patchtoll.plain_text import one_line, printable

GAP = 12
PAGE_MARGINS = (18, 14, 18, 14)
_LONG_WORD = re.compile(r"[!-~]{24,40}?[,/\\_=](?=[!-~])|[!-~]{40}(?=[!-~])")

# In a row or column, None is a stretch and a number is a space.
Part = QWidget | QLayout | int | None


def restyle(widget: QWidget, **properties: object) -> None:
    """Sets properties that the style sheet selects on."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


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

    def set_tone(self, tone: str) -> None:
        restyle(self, tone=tone)

    def minimumSizeHint(self) -> QSize:
        size = super().minimumSizeHint()
        return size.boundedTo(QSize(120, size.height())) if self.wordWrap() else size


class Card(QFrame):
    """A rounded panel. `body` is its column; the kind `notice` is tinted as a warning."""

    def __init__(self, title: str = "", *parts: Part, kind: str = "card") -> None:
        super().__init__()
        self.setProperty("kind", kind)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(18, 14, 18, 14)
        self.body.setSpacing(8)
        self.heading = Text(title, "heading")
        self.body.addWidget(self.heading)
        self.heading.setVisible(bool(title))
        self.add(*parts)

    def add(self, *parts: Part) -> None:
        fill(self.body, *parts)


class EmptyState(Card):
    """Says why a page has nothing to show, and offers what would fill it."""

    def __init__(self, title: str, message: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.message = Text(title, "title"), Text(message, "muted")
        for text in (self.title, self.message):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        centre = QWidget()
        centre.setMaximumWidth(560)
        centre.setLayout(column(self.title, self.message, 6, row(None, *buttons, None)))
        across = row(None, centre, None)
        across.setStretch(0, 0)
        across.setStretch(1, 1)
        across.setStretch(2, 0)
        self.add(None, across, 30, None)


class ScrollPage(QScrollArea):
    """A column, `body`, that scrolls when the window is too short for it."""

    def __init__(self, margins: tuple[int, int, int, int] = PAGE_MARGINS) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        content = QWidget()
        self.body = column(spacing=GAP)
        self.body.setContentsMargins(*margins)
        content.setLayout(self.body)
        self.setWidget(content)
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)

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


def row(*parts: Part, spacing: int = 8, grow: int | None = None) -> QHBoxLayout:
    """The part at position `grow` takes the spare width."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    fill(layout, *parts)
    if grow is not None:
        layout.setStretch(grow, 1)
    return layout


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    fill(layout, *parts)
    return layout


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def divider() -> QFrame:
    line = QFrame()
    line.setProperty("kind", "divider")
    line.setFixedHeight(1)
    return line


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


def compact(box: QComboBox) -> QComboBox:
    """Keeps a long entry from widening the window."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(18)
    return box


def menu_text(text: str) -> str:
    """For menus, buttons and tabs, where `&` marks a shortcut."""
    return one_line(text).replace("&", "&&")


def tooltip_text(text: str) -> str:
    """Tooltips guess whether they hold markup, so always give them markup."""
    return f"<qt>{html.escape(printable(text))}</qt>".replace("\n", "<br>") if text else ""


def error_text(error: BaseException | str) -> str:
    if isinstance(error, str | PatchTollError):
        return str(error)
    message = _("Unexpected error: {cause}. Details are in {file}.")
    return message.format(cause=repr(error), file=logfile.path())


def show_message(
    parent: QWidget | None, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Information
) -> QMessageBox:
    """Returns at once: there is no nested event loop."""
    box = QMessageBox(parent.window() if parent else QApplication.activeWindow())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("PatchToll")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(printable(text))
    # The connection keeps a box without a parent alive until it is closed.
    box.finished.connect(lambda: box.deleteLater())
    box.open()
    return box


def show_error(parent: QWidget | None, error: BaseException | str) -> QMessageBox:
    logging.getLogger(__name__).error("%s", error)
    return show_message(parent, error_text(error), QMessageBox.Icon.Warning)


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
