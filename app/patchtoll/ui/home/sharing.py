"""Copying, saving and sending what Check what is slow now has found."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from patchtoll.i18n import _
from patchtoll.model.comparison import Side
from patchtoll.services.checkup import checkup_file
from patchtoll.ui.background import LatestOnly
from patchtoll.ui.dialogs.files import save_as
from patchtoll.ui.home.cards import card
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Text, button, column
from patchtoll.ui.wrap import Wrap


class CheckSharing(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._wording = session, LatestOnly(self)
        self.seen: Side | None = None
        self.buttons = (
            button(_("Copy text for a ticket"), partial(self._with_text, self._copy)),
            button(_("Save as text…"), partial(self._with_text, self._save)),
            button(_("Send to support…"), lambda: session.support_requested.emit(self.seen)),
        )
        self.setLayout(
            column(card(Text(_("Pass this check on"), "heading"), 2, Wrap(*self.buttons)))
        )
        self.hide()

    def offer(self, seen: Side | None) -> None:
        self.seen = seen
        self.setVisible(seen is not None)

    def _with_text(self, then: Callable[[bytes], object]) -> None:
        """Its timeline is read from the logs, which takes a moment."""
        if self.seen:
            work = partial(checkup_file, self._session.library, self.seen, ".txt")
            self._wording.start(work, then)

    def _copy(self, text: bytes) -> None:
        QGuiApplication.clipboard().setText(text.decode())
        self._session.message.emit(_("Copied. Paste it anywhere."))

    def _save(self, text: bytes) -> None:
        save_as(self._session, self, "patchtoll-check.txt", lambda: text)
