"""A folder that can be typed or browsed for."""

import os
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from patchtoll.i18n import _
from patchtoll.ui.dialogs.files import choose_folder
from patchtoll.ui.widgets import button, row


class FolderField(QWidget):
    def __init__(self, hint: str) -> None:
        super().__init__()
        self.path = QLineEdit(placeholderText=hint)
        self.path.setAccessibleName(hint)
        self.setLayout(row(self.path, button(_("Browse…"), self._browse), grow=0))

    def value(self) -> Path | None:
        text = self.path.text().strip()
        # Path.expanduser raises for an unknown user.
        return Path(os.path.expanduser(text)).absolute() if text else None  # noqa: PTH111

    def set_value(self, folder: Path | str | None) -> None:
        self.path.setText(str(folder or ""))

    def _browse(self) -> None:
        choose_folder(self, _("Choose a folder"), self.set_value)
