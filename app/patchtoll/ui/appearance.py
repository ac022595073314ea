"""Keeps the whole application's look and language in step with the session."""

from PySide6.QtCore import QLibraryInfo, QObject, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from patchtoll import i18n
from patchtoll.ui.session import Session
from patchtoll.ui.style import apply_style

_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


class Appearance(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._translator = QTranslator(self)
        self._follow_settings()
        self._follow_language()
        session.settings_changed.connect(self._follow_settings)
        session.theme_changed.connect(self._follow_theme)
        session.language_changed.connect(self._follow_language)

    def _follow_settings(self) -> None:
        """The system draws the title bar, so it must know of a chosen theme."""
        scheme = _SCHEMES.get(self._session.settings.theme or "", Qt.ColorScheme.Unknown)
        QApplication.styleHints().setColorScheme(scheme)

    def _follow_theme(self) -> None:
        apply_style(self._session.theme)

    def _follow_language(self) -> None:
        """Qt's own dialogs and buttons have their own catalogue, and each script its font."""
        QApplication.removeTranslator(self._translator)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if i18n.language() != "en" and self._translator.load(f"qtbase_{i18n.language()}", folder):
            QApplication.installTranslator(self._translator)
        self._follow_theme()
