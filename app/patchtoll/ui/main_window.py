"""The window: a sidebar and pages, and the way from one page to another."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from patchtoll.i18n import _
from patchtoll.model.comparison import Machines, Series, Side
from patchtoll.model.run import Run
from patchtoll.services.examples import example_subject
from patchtoll.ui.background import in_background
from patchtoll.ui.intake import Intake
from patchtoll.ui.menus import Menus
from patchtoll.ui.notices import SkippedBanner, Toast
from patchtoll.ui.pages import Pages
from patchtoll.ui.running.launcher import Launcher
from patchtoll.ui.session import Session
from patchtoll.ui.sidebar import Sidebar
from patchtoll.ui.widgets import column, row

_FIRST_SIZE = QSize(1280, 820)
_FRAME = QSize(16, 40)  # room for the title bar and borders


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.current = "home"
        self.runs, self.intake = Launcher(self), Intake(self)
        self._undo: list[Callable[[], object]] = []
        self._untouched = True
        self.setWindowTitle("PatchToll")
        self.setAcceptDrops(True)
        self._build()
        self._restore_geometry()
        session.page_requested.connect(self.show_page)
        session.compare_requested.connect(self.show_sides)
        session.example_requested.connect(self.show_example)
        session.subject_requested.connect(self.show_subject)
        session.default_comparison_requested.connect(self.show_default_comparison)
        session.view_requested.connect(self.show_run)
        session.message.connect(self._on_message)
        session.undoable.connect(self._on_undoable)
        session.language_changed.connect(self._build)

    def start(self, files: Sequence[Path] = (), compare: bool = False) -> None:
        """Does the slow part of starting once the window has been drawn."""

        def on_loaded() -> None:
            self.session.detect()
            if files:
                self.intake.open_files(files)
            elif compare or (self._untouched and len(self.session.library.own_runs) > 1):
                self.show_page("compare")

        self.session.system_changed.connect(self._on_system_detected)
        self.session.system_changed.connect(self._preload_charts)
        QTimer.singleShot(0, self, lambda: self.session.reload(on_loaded))

    def _build(self) -> None:
        """Also after a change of language, which so takes effect at once."""
        self.pages, self.menus = Pages(self.session), Menus(self)
        self.sidebar = Sidebar(self.session, self.menus.examples)
        right, whole = QWidget(), QWidget()
        self.skipped = SkippedBanner(self.session, right)
        right.setLayout(column(self.skipped, self.pages, spacing=0))
        whole.setLayout(row(self.sidebar, right, spacing=0, grow=1))
        self.toast = Toast(right)
        self.setMenuBar(self.menus)
        self.setCentralWidget(whole)
        untouched = self._untouched
        self.show_page(self.current if self.current not in ("run", "fleet") else "home")
        self._untouched = untouched
        self.pages.setFocus()

    def show_page(self, name: str) -> None:
        if self.session.measuring and name != "running":
            return
        fresh = not self.pages.built(name)
        self._turn_to(name)
        if name == "compare" and fresh:
            self.session.when_loaded(self.pages.compare.show_default)

    def _turn_to(self, name: str) -> None:
        self.current, self._untouched = name, False
        self.pages.setCurrentWidget(getattr(self.pages, name))
        self.sidebar.mark("history" if name == "run" else name)
        self.menus.refresh()

    def show_sides(self, sides: Sequence[Side]) -> None:
        self.pages.compare.show_sides(sides)
        self._turn_unless_measuring("compare")

    def show_example(self, example_id: str) -> None:
        in_background(lambda: example_subject(example_id), self.show_subject, parent=self)

    def show_default_comparison(self) -> None:
        self.pages.compare.show_default()
        self._turn_unless_measuring("compare")

    def show_subject(self, subject: Series | Machines) -> None:
        self.pages.compare.show_subject(subject)
        self._turn_unless_measuring("compare")

    def show_run(self, run: Run) -> None:
        self.pages.run.show_run(run)
        self._turn_unless_measuring("run")

    def _turn_unless_measuring(self, name: str) -> None:
        if not self.session.measuring:
            self._turn_to(name)

    def _preload_charts(self) -> None:
        """pyqtgraph defines Qt classes as it loads, which is safe only on the main thread."""
        if len(self.session.library.own_runs) > 1 and not self.session.measuring:
            in_background(
                lambda: import_module("numpy"),
                lambda _numpy: import_module("pyqtgraph"),
                None,
                self,
            )

    def _on_message(self, text: str) -> None:
        self.toast.say(text)

    def _on_system_detected(self) -> None:
        """The page This computer needs no such message: it is its headline."""
        from patchtoll.services.history import changes_since_last_run

        session = self.session
        if self.current == "compare" and changes_since_last_run(session.library, session.system):
            text = _("The system has changed since your last run.")
            self.toast.say(text, _("Run test"), session.run_requested.emit)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def _on_undoable(self, text: str, undo: Callable[[], object]) -> None:
        self._undo.append(undo)
        self.toast.say(text, _("Undo"), self.undo)
        self.menus.refresh()

    def undo(self) -> None:
        self.toast.hide()
        if self._undo:
            self._undo.pop()()
        self.menus.refresh()

    def open_settings(self) -> None:
        from patchtoll.ui.dialogs.settings import SettingsDialog

        SettingsDialog(self.session, self).open()

    def open_about(self) -> None:
        from patchtoll.ui.dialogs.about import AboutDialog

        AboutDialog(self).open()

    def open_log(self) -> None:
        from patchtoll.ui.dialogs.log import LogDialog

        LogDialog(self.session, self).open()

    def _restore_geometry(self) -> None:
        saved = self.session.settings.window.get("geometry", "").encode()
        if not self.restoreGeometry(QByteArray.fromBase64(saved)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.runs.stop()
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.session.update_settings(window=self.session.settings.window | {"geometry": geometry})
        event.accept()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.session.measuring and self.intake.accepts(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.intake.take(event.mimeData())
        event.acceptProposedAction()
