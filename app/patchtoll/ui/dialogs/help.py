"""The Help menu's dialogs: the log, ready for a problem report, and About."""

import platform

from PySide6.QtCore import qVersion
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QWidget

from patchtoll import __version__, logfile
from patchtoll.i18n import _
from patchtoll.ui.dialogs.base import Dialog
from patchtoll.ui.dialogs.files import save_as
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Text, button, column, fill, row

_MOST_LETTERS = 100_000


def log_text() -> str:
    versions = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
    try:
        entries = logfile.path().read_text(encoding="utf-8", errors="replace")[-_MOST_LETTERS:]
    except OSError:
        entries = ""
    return f"PatchToll {__version__}, {versions}\n\n{entries or _('Nothing has been logged.')}"


class LogDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, _("Log"))
        self._session = session
        self.text = QPlainTextEdit(log_text(), readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(_("Log"))
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        advice = _("Send this with a problem report. PatchToll itself never sends anything.")
        self.copy = button(_("Copy"), self._copy)
        buttons = self.buttons(None, self.copy, button(_("Save…"), self._choose))
        fill(self.body, Text(advice, "muted"), self.text, buttons)
        self.fit(760, 460)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.text.toPlainText())
        self.copy.setText(_("Copied"))

    def _choose(self) -> None:
        content = self.text.toPlainText().encode("utf-8", "replace")
        save_as(self._session, self, "patchtoll-log.txt", lambda: content, self.accept)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, _("About PatchToll"))
        mark = QLabel()
        mark.setPixmap(QApplication.windowIcon().pixmap(64, 64))
        version = Text(_("Version {version}").format(version=__version__), "muted")
        name = column(None, Text("PatchToll", "title"), version, None, spacing=0)
        promise = _(
            "It only observes. It needs no administrator rights and no network, sends nothing, "
            "and never turns a protection off."
        )
        translated = _(
            "The Korean, Japanese and Chinese texts are model-translated and may hold mistakes."
        )
        licence = _("MIT licence. Uses Qt {version} and PySide6 under the LGPL, version 3.")
        fill(
            self.body,
            row(mark, name, spacing=14, grow=1),
            Text(_("Did that update slow my computer down, by how much, and why?"), "heading"),
            Text(promise),
            Text(translated, "muted"),
            Text(licence.format(version=qVersion()), "muted"),
            self.buttons(),
        )
        self.fit(500)
