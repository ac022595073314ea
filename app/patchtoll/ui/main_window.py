"""The window: it puts the menus, the sidebar and the pages together."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from patchtoll.i18n import _
from patchtoll.services.compare import changes_since_last_run
from patchtoll.services.support import Sendable
from patchtoll.store.local_file import settings_problem
from patchtoll.ui.dialogs.support import SupportDialog
from patchtoll.ui.intake import Intake
from patchtoll.ui.menus import Menus, UndoHistory
from patchtoll.ui.notices import SkippedBanner, Toast
from patchtoll.ui.pages import Pages, Sidebar
from patchtoll.ui.running.launcher import Launcher
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import column, holding, row

_FIRST_SIZE = QSize(1280, 820)
SMALLEST_SIZE = QSize(760, 520)  # fits a screen of 800x600, and 1366x768 at 125%
_FRAME = QSize(16, 40)  # room for the title bar and borders


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.pages, self._undo_history = Pages(session), UndoHistory(session, self)
        self.runs, self.intake = Launcher(session, self.pages), Intake(session, self.pages)
        self.setWindowTitle("PatchToll")
        self.setAcceptDrops(True)
        self.setMinimumSize(SMALLEST_SIZE)
        self._build()
        self._restore_geometry()
        session.language_changed.connect(self._build)
        session.support_requested.connect(self._open_support)

    def start(self, files: Sequence[Path] = (), compare: bool = False) -> None:
        """Does the slow part of starting once the window has been drawn."""

        def on_loaded() -> None:
            self.session.detect()
            if files:
                self.intake.open_files(files)
            elif compare:
                self.pages.show_page("compare")

        self.session.system_changed.connect(self._on_system_detected)
        QTimer.singleShot(0, self, lambda: self.session.reload(on_loaded))

    def _build(self) -> None:
        """Also after a change of language, which so takes effect at once."""
        self.pages.setParent(self)  # so that it outlives the old central widget
        self.menus = Menus(self.session, self.pages, self.intake, self.runs, self._undo_history)
        self.sidebar = Sidebar(self.session, self.pages, self.menus.examples)
        right = QWidget()
        self.skipped = SkippedBanner(self.session, right)
        right.setLayout(column(self.skipped, self.pages, spacing=0))
        self.toast = Toast(self.session, right)
        self.setMenuBar(self.menus)
        self.setCentralWidget(holding(row(self.sidebar, right, spacing=0, grow=1)))
        self.pages.rebuild()
        self.pages.show()
        self.pages.setFocus()

    def _open_support(self, subject: Sendable) -> None:
        SupportDialog(self.session, self, subject).open()

    def _on_system_detected(self) -> None:
        """The page This computer needs no such message: it is its headline."""
        session = self.session
        changed = changes_since_last_run(session.library, session.system)
        if self.pages.current == "compare" and changed:
            text = _("The system has changed since your last run.")
            session.offer.emit(text, _("Run test"), session.run_requested.emit)

    def _restore_geometry(self) -> None:
        saved = self.session.settings.window.get("geometry", "").encode(errors="ignore")
        if not self.restoreGeometry(QByteArray.fromBase64(saved)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.runs.stop()
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        if not settings_problem():  # a window's size is no reason to write over a damaged file
            window = self.session.settings.window | {"geometry": geometry}
            self.session.update_settings(window=window)
        event.accept()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.session.measuring and self.intake.accepts(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.intake.take(event.mimeData())
        event.acceptProposedAction()
