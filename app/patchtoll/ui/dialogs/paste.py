"""A box to paste or type a report, a table or a saved system output into."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from patchtoll.i18n import _
from patchtoll.services.intake import Received, take_text
from patchtoll.ui.background import in_background
from patchtoll.ui.dialogs.base import Dialog
from patchtoll.ui.widgets import Text, button, error_text, fill, primary_button


class PasteDialog(Dialog):
    taken = Signal(object)
    file_wanted = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, _("Paste text"))
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setAccessibleName(_("Text to read"))
        self.editor.setPlaceholderText(_("Paste here. The format is recognised by itself."))
        self.editor.textChanged.connect(self._on_edited)
        self.problem = Text(tone="slower")
        self.read = primary_button(_("Read"), self._read)
        outputs = _(
            "To see another computer's protections: the output of lscpu, /proc/cpuinfo, "
            "Get-SpeculationControlSettings, or sysctl and sw_vers."
        )
        reports = _(
            "To import results: a report from UnixBench, sysbench, IOzone, fio or Phoronix, "
            "or a table of name, value and “higher” or “lower”."
        )
        buttons = self.buttons(self.read, button(_("Open a file…"), self._want_file))
        fill(self.body, Text(outputs, "muted"), Text(reports, "muted"), self.editor)
        fill(self.body, self.problem, buttons)
        self._on_edited()
        self.fit(680, 460)

    def _on_edited(self) -> None:
        self.problem.hide()
        self.read.setEnabled(not self.editor.document().isEmpty())

    def _want_file(self) -> None:
        self.reject()
        self.file_wanted.emit()

    def _read(self) -> None:
        text = self.editor.toPlainText()
        self.read.setEnabled(False)
        in_background(lambda: take_text(text), self._on_read, self._refuse, parent=self)

    def _on_read(self, taken: Received) -> None:
        if taken.errors:
            self._refuse(taken.errors[0])
        else:
            self.accept()
            self.taken.emit(taken)

    def _refuse(self, error: Exception | str) -> None:
        """The text stays, so that it can be put right."""
        self.read.setEnabled(True)
        self.problem.setText(error_text(error))
        self.problem.show()
