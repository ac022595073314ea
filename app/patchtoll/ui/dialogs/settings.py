"""Settings. Each takes effect as it is changed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from patchtoll.i18n import LANGUAGES, _
from patchtoll.services.watch import switch
from patchtoll.ui.background import in_background
from patchtoll.ui.dialogs.base import Dialog, form
from patchtoll.ui.home.watch_offer import switch_watch, watch_description
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Card, Text, error_text, fill

_WIDTH = 540


class SettingsDialog(Dialog):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window, _("Settings"))
        self._session, self._window = session, window
        settings, system = session.settings, _("Same as the system")
        languages: dict[str | None, str] = {None: system}
        languages.update(LANGUAGES.items())
        self.language = _choice(languages, settings.language)
        self.theme = _choice({None: system, "light": _("Light"), "dark": _("Dark")}, settings.theme)
        self.classic = QCheckBox(_("Use UnixBench's names for the tests"))
        self.classic.setChecked(settings.classic_names)
        self.watch = QCheckBox(_("Keep my baseline up to date"))
        self.watch.setEnabled(False)
        self.watch_status = Text(_("Checking…"), "muted")
        looks = form((_("Language"), self.language), (_("Appearance"), self.theme))
        watching = (self.watch, Text(watch_description(), "muted"), self.watch_status, None)
        fill(
            self.body, Card(looks, self.classic), Card(*watching, title=_("Watch")), self.buttons()
        )
        self.fit(_WIDTH)
        self.language.activated.connect(self._on_language)
        self.theme.activated.connect(self._on_theme)
        self.classic.toggled.connect(self._on_classic)
        self.watch.clicked.connect(self._on_watch)
        self._read_watch()

    def _on_language(self) -> None:
        if self.language.currentData() != self._session.settings.language:
            self._session.update_settings(language=self.language.currentData())
            self.accept()
            SettingsDialog(self._session, self._window).open()

    def _on_theme(self) -> None:
        self._session.update_settings(theme=self.theme.currentData())

    def _on_classic(self, classic: bool) -> None:
        self._session.update_settings(classic_names=classic)

    def _on_watch(self, on: bool) -> None:
        self.watch.setEnabled(False)
        switch_watch(self._session, on, self, self._read_watch)

    def _read_watch(self) -> None:
        in_background(switch.status, self._show_watch, self._show_problem, parent=self)

    def _show_watch(self, status: switch.WatchStatus) -> None:
        self.watch.setEnabled(status.on or bool(status.scheduler))
        self.watch.setChecked(status.on)
        self._say(status.message)

    def _show_problem(self, error: Exception) -> None:
        self._say(error_text(error))

    def _say(self, status: str) -> None:
        self.watch_status.setText(status)
        QTimer.singleShot(0, self, lambda: self.fit(self.width()))  # once the layout knows of it


def _choice(names: dict[str | None, str], current: str | None) -> QComboBox:
    box = QComboBox()
    for value, name in names.items():
        box.addItem(name, value)
    box.setCurrentIndex(list(names).index(current) if current in names else 0)
    return box
