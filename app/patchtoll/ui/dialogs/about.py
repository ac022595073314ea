"""About PatchToll."""

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from patchtoll import __version__
from patchtoll.i18n import _
from patchtoll.ui.dialogs.base import Dialog
from patchtoll.ui.widgets import Text, column, fill, row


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
