"""Copy image and the Export menu, for any page that shows a run or a comparison."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from patchtoll.i18n import N_, _
from patchtoll.model.comparison import Machines
from patchtoll.render.pictures import CardOptions
from patchtoll.report.model import Report
from patchtoll.services.export import Subject, export, report_of
from patchtoll.ui.dialogs.files import save_as
from patchtoll.ui.export.picture_dialog import PictureDialog, copy_card
from patchtoll.ui.export.saving import suggested_name
from patchtoll.ui.export.support_dialog import SupportDialog
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import button

FILE_TITLES = {
    ".pdf": N_("PDF report…"),
    ".html": N_("Web page (HTML)…"),
    ".md": N_("Markdown…"),
    ".csv": N_("Spreadsheet (CSV)…"),
    ".json": N_("JSON…"),
    ".txt": N_("Plain text…"),
}
_COPIES = {".txt": N_("Copy text for a ticket"), ".md": N_("Copy Markdown")}


class ExportActions(QObject):
    def __init__(
        self, session: Session, parent: QWidget, subject: Callable[[], Subject | None]
    ) -> None:
        super().__init__(parent)
        self._session, self._page, self._subject = session, parent, subject
        self.copy_image = QAction(_("Copy image"), self)
        self.copy_image.triggered.connect(partial(self._act, self._copy_image))
        self.menu = QMenu(parent)
        self._add(_("Picture (PNG or SVG)…"), self._open_pictures)
        for suffix, title in FILE_TITLES.items():
            self._add(_(title), partial(self._save, suffix))
        self.menu.addSeparator()
        for suffix, title in _COPIES.items():
            self._add(_(title), partial(self._copy_text, suffix))
        self.menu.addSeparator()
        self._support = self._add(_("Send to support…"), self._open_support)
        self.menu.aboutToShow.connect(self._refresh)

    def buttons(self) -> list[QPushButton]:
        opener = button(_("Export"))
        opener.setMenu(self.menu)
        return [button(self.copy_image.text(), self.copy_image.trigger), opener]

    def _add(self, title: str, do: Callable[[Subject], object]) -> QAction:
        action = self.menu.addAction(title)
        action.triggered.connect(partial(self._act, do))
        return action

    def _act(self, do: Callable[[Subject], object], _checked: bool = False) -> None:
        if subject := self._subject():
            do(subject)
        else:
            self._session.message.emit(_("There is nothing to export yet."))

    def _refresh(self) -> None:
        subject = self._subject()
        for action in self.menu.actions():
            action.setEnabled(subject is not None)
        self._support.setVisible(not isinstance(subject, Machines))

    def _report(self, subject: Subject) -> Report:
        return report_of(subject, self._session.settings.classic_names)

    def _content(self, subject: Subject, suffix: str) -> bytes:
        return export(subject, suffix, self._session.settings.classic_names)

    def _copy_image(self, subject: Subject) -> None:
        copy_card(self._session, self._report(subject), CardOptions(dark=self._session.theme.dark))

    def _copy_text(self, suffix: str, subject: Subject) -> None:
        QGuiApplication.clipboard().setText(self._content(subject, suffix).decode())
        self._session.message.emit(_("Copied. Paste it anywhere."))

    def _save(self, suffix: str, subject: Subject) -> None:
        name = suggested_name(subject) + suffix
        save_as(self._session, self._page, name, partial(self._content, subject, suffix))

    def _open_pictures(self, subject: Subject) -> None:
        report = self._report(subject)
        PictureDialog(self._session, self._page, report, suggested_name(subject)).open()

    def _open_support(self, subject: Subject) -> None:
        if not isinstance(subject, Machines):
            SupportDialog(self._session, self._page, subject).open()
