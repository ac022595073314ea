"""The window's palette and style sheet, made from the shared theme."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QLibraryInfo, QObject, Qt, QTranslator
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from patchtoll import i18n
from patchtoll.bundle import resource_path
from patchtoll.render.fonts import app_font
from patchtoll.render.theme import Theme
from patchtoll.ui.session import Session

TONES = ("slower", "faster", "good", "caution", "muted")
_BODY_PIXELS = 14
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


def colours(theme: Theme) -> dict[str, str]:
    """Every colour that the style sheet names."""
    named = {name: value for name, value in asdict(theme).items() if isinstance(value, str)}
    return named | {
        "grid": theme.grid,
        "notice": theme.caution_background,
        "hover": theme.tint(theme.selection, 0.55),
        "primary_hover": theme.tint(theme.text, 0.82),
        "focus": theme.faster,
        **{f"{tone}_tint": theme.tint(named[tone], 0.1) for tone in TONES},
    }


def style_sheet(theme: Theme) -> str:
    icons = resource_path("icons").as_posix()
    values = colours(theme) | {"icons": icons, "shade": "dark" if theme.dark else "light"}
    sheet = Template(resource_path("window.qss").read_text(encoding="utf-8")).substitute(values)
    return sheet + "".join(
        f'QLabel[tone="{tone}"] {{ color: {values[tone]}; }}'
        f'QLabel[role="pill"][tone="{tone}"] {{ background: {values[f"{tone}_tint"]}; }}'
        for tone in TONES
    )


def palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    made = QPalette(QColor(theme.card), QColor(theme.background))
    words = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, colour in (
        ((role.Base, role.Button, role.ToolTipBase), theme.card),
        ((role.Window, role.AlternateBase), theme.background),
        (words, theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight,), theme.tint(theme.faster, 0.25)),
        ((role.Link, role.LinkVisited, role.Accent), theme.faster),
    ):
        for each in roles:
            made.setColor(each, QColor(colour))
    for each in words:
        made.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.neutral))
    return made


def apply_style(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if not app.styleSheet():
        app.setStyle("Fusion")
    font = app_font()
    font.setPixelSize(_BODY_PIXELS)
    app.setFont(font)
    app.setPalette(palette(theme))
    app.setStyleSheet(style_sheet(theme))


class Appearance(QObject):
    """Keeps the whole application's look and language in step with the session."""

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
