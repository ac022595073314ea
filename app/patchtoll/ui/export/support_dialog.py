"""Shows what a support file will hold before it is saved."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from patchtoll.i18n import _
from patchtoll.model.comparison import Series
from patchtoll.model.run import Run
from patchtoll.services.export import SUPPORT_SUFFIX, export, support_file, support_preview
from patchtoll.ui.dialogs.base import Dialog
from patchtoll.ui.dialogs.files import save_as
from patchtoll.ui.export.saving import suggested_name
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Text, fill, primary_button


class SupportDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, subject: Run | Series) -> None:
        super().__init__(parent, _("Send to support"))
        self._session, self._subject = session, subject
        self.preview = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.preview.setAccessibleName(_("Preview"))
        self.programs = QCheckBox(_("Include the names of busy programs"))
        self.programs.toggled.connect(self._refresh)
        if isinstance(subject, Series) and not any(side.programs for side in subject.sides):
            self.programs.setEnabled(False)
            self.programs.setText(_("No busy programs were recorded, so there are none to name"))
        purpose = _(
            "PatchToll sends nothing by itself. Save this file and attach it to your email or "
            "ticket. Support can open it in their own PatchToll."
        )
        buttons = self.buttons(primary_button(_("Save file…"), self._save))
        fill(self.body, Text(purpose), self.preview, self.programs, buttons)
        self.programs.setHidden(isinstance(subject, Run))
        self._refresh()
        self.fit(720, 560)

    def _refresh(self) -> None:
        if isinstance(self._subject, Series):
            text = support_preview(self._subject, self.programs.isChecked())
        else:
            privacy = _("It holds no user name, computer name, serial number, path or command.")
            text = f"{privacy}\n\n{export(self._subject, '.txt').decode()}"
        self.preview.setPlainText(text)

    def _save(self) -> None:
        content = partial(support_file, self._subject, self.programs.isChecked())
        name = suggested_name(self._subject) + SUPPORT_SUFFIX
        save_as(self._session, self, name, content, self.accept)
