"""Starting and ending the window's process."""

import logging
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QApplication, QMessageBox

from patchtoll import __version__
from patchtoll.ui.background import wait_for_work
from patchtoll.ui.main_window import MainWindow
from patchtoll.ui.session import Session
from patchtoll.ui.style import Appearance
from patchtoll.ui.widgets import icon, show_error

_GRACE_S = 0.7
_log = logging.getLogger(__name__)


def run_window(files: Sequence[Path] = (), compare: bool = False) -> int:
    app = make_application()
    sys.excepthook = report_unexpected
    # Each call into Qt gives up the interpreter's lock, and waits this long to get it back.
    sys.setswitchinterval(0.0005)
    # Python sees no signal while Qt waits. The workers end by themselves when we do.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = make_window()
    window.show()
    window.start(files, compare)
    status = app.exec()
    if not wait_for_work(_GRACE_S):
        # What is left only reads, or writes atomically, and would hold up the exit.
        logging.shutdown()
        os._exit(status)
    return status


def make_application() -> QApplication:
    app = QApplication.instance() or QApplication(["patchtoll"])
    assert isinstance(app, QApplication)
    app.setApplicationName("PatchToll")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("patchtoll")
    app.setWindowIcon(icon("patchtoll.png"))
    return app


def make_window() -> MainWindow:
    session = Session()
    Appearance(session)
    return MainWindow(session)


def report_unexpected(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Qt sends a slot's exceptions here. One that repeats at every repaint is shown once."""
    _log.error("Unexpected error", exc_info=(kind, error, trace))
    open_boxes = (widget for widget in QApplication.topLevelWidgets() if widget.isVisible())
    if not any(isinstance(widget, QMessageBox) for widget in open_boxes):
        show_error(None, error)
