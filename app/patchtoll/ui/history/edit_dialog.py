"""Renaming a run, writing a note on it, and naming the state that runs were taken in."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from patchtoll.errors import PatchTollError
from patchtoll.i18n import _
from patchtoll.model.run import Run
from patchtoll.services.library import edit
from patchtoll.ui.dialogs.base import Dialog, form
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Text, compact, fill, primary_button, show_error


class EditDialog(Dialog):
    """For several runs at once, only the state."""

    def __init__(self, session: Session, runs: Sequence[Run], parent: QWidget) -> None:
        super().__init__(parent, _("Edit run") if len(runs) == 1 else _("Name their state"))
        self._session, self._runs = session, runs
        library = session.library
        self.label = QLineEdit(runs[0].label or "", maxLength=200)
        self.note = QPlainTextEdit(library.notes_of(runs[0]).note, tabChangesFocus=True)
        self.state = compact(QComboBox(editable=True))
        self.state.addItems(sorted(set(library.states.values())))
        self.state.setCompleter(None)  # type: ignore[arg-type]
        states = {library.notes_of(run).state for run in runs}
        self.state.setCurrentText((states.pop() or "") if len(states) == 1 else "")
        single = [(_("Label"), self.label), (_("Note"), self.note)] if len(runs) == 1 else []
        about = _(
            "Name a state when you changed something that PatchToll cannot see, such as a BIOS "
            "setting. Runs in one state are pooled, and the change is not mistaken for noise."
        )
        self.save = primary_button(_("Save"), self._save)
        fields = form(*single, (_("State"), self.state))
        fill(self.body, fields, Text(about, "small"), self.buttons(self.save))
        self.fit(520, 330 if single else None)

    def _save(self) -> None:
        try:
            if len(self._runs) == 1:
                edit(self._runs[0], self.label.text(), self.note.toPlainText())
            for run in self._runs:
                edit(run, state=self.state.currentText())
        except PatchTollError as error:
            show_error(self, error)
        else:
            self.accept()
        self._session.reload()
