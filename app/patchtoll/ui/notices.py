"""What the window says without stopping anyone: a passing message, and files that it skipped."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer, QUrl
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QDesktopServices
from PySide6.QtWidgets import QFrame, QWidget

from patchtoll.i18n import _, ngettext
from patchtoll.store.local_file import DAMAGED
from patchtoll.store.runs import SkippedFile
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import PAGE_MARGINS, Card, Text, button, column, row

_LEAST_MS, _MS_PER_LETTER, _ACTION_MS = 4000, 60, 15_000
_MOST_NAMED = 3


def open_folder(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))


class Toast(QFrame):
    """Floats over the foot of `parent`."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("kind", "toast")
        self.text = Text()
        self.action = button("", self._act)
        self._call: Callable[[], object] | None = None
        close = button(_("Close"), self.hide)
        self.setLayout(row(self.text, self.action, close, grow=0, margins=(16, 8, 10, 8)))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        session.message.connect(self.say)
        session.offer.connect(self.say)
        session.withdrawn.connect(self.hide)
        parent.installEventFilter(self)
        self.hide()

    def say(self, text: str, action: str = "", call: Callable[[], object] | None = None) -> None:
        self.text.setText(text)
        self.action.setText(action)
        self.action.setVisible(bool(call))
        self._call = call
        self._place()
        self.show()
        self.raise_()
        self._timer.start(_LEAST_MS + _MS_PER_LETTER * len(text) + (_ACTION_MS if call else 0))
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _act(self) -> None:
        self.hide()
        if self._call:
            self._call()

    def _place(self) -> None:
        parent = self.parentWidget()
        assert parent
        width = min(640, parent.width() - 40)
        self.resize(width, self.heightForWidth(width))
        self.move((parent.width() - width) // 2, parent.height() - self.height() - 22)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False


class SkippedBanner(QWidget):
    """Names the stored files that could not be opened."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._dismissed: tuple[SkippedFile, ...] = ()
        self.title, self.names = Text(role="heading"), Text()
        buttons = button(_("Open folder"), self._open), button(_("Close"), self._dismiss)
        words = column(self.title, self.names, spacing=2)
        card = Card(row(words, *buttons, grow=0), kind="notice")
        self.setLayout(column(card, margins=(*PAGE_MARGINS[:3], 0)))
        session.library_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        skipped = self._session.library.skipped
        title = ngettext(
            "{count} stored file could not be opened. It has been left as it is.",
            "{count} stored files could not be opened. They have been left as they are.",
            len(skipped),
        )
        if any(file.path.suffix == DAMAGED for file in skipped):
            title = _("Some of what PatchToll stored was damaged.")
        lines = [f"{file.path.name}: {file.reason}" for file in skipped]
        self.title.setText(title.format(count=len(skipped)))
        self.names.setText("\n".join(line[:200] for line in lines[:_MOST_NAMED]))
        if len(lines) > _MOST_NAMED:
            self.names.setText(self.names.text() + "\n" + _("`patchtoll list` names them all."))
        self.setVisible(bool(skipped) and skipped != self._dismissed)

    def _open(self) -> None:
        open_folder(self._session.library.skipped[0].path.parent)

    def _dismiss(self) -> None:
        self._dismissed = self._session.library.skipped
        self.hide()
