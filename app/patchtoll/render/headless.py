"""Starts Qt where there is no window and perhaps no display."""

import os
import sys
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from patchtoll.errors import InputError
from patchtoll.i18n import _

_WINDOWS_FONTS = Path(os.environ.get("WINDIR", "C:/Windows")) / "Fonts"
_FONT_FOLDERS = {"win32": _WINDOWS_FONTS, "darwin": Path("/System/Library/Fonts")}
# Qt's search of a font folder passes over collections, which is how these ship.
_COLLECTIONS = ("YuGoth[RMB].ttc", "msyh*.ttc", "Helvetica*.ttc", "AppleSD*.ttc", "Hiragino*.ttc")


def ensure_qt() -> None:
    if QApplication.instance() is None:
        _start_offscreen()
    if not QFontDatabase.families():
        raise InputError(
            _(
                "Pictures need a font, and none is installed. On Debian or Ubuntu, run: {command}"
            ).format(command="sudo apt install fonts-dejavu-core")
        )


def _start_offscreen() -> None:
    folder = _FONT_FOLDERS.get(sys.platform)
    if folder:
        os.environ.setdefault("QT_QPA_FONTDIR", str(folder))
    # A desktop's own platform theme, such as GTK's, would exit for want of a display.
    QApplication(["patchtoll", "-platform", "offscreen", "-platformtheme", "generic"])
    if folder and ".AppleSystemUIFont" not in QFontDatabase.families():
        for pattern in _COLLECTIONS:
            for path in folder.glob(pattern):
                QFontDatabase.addApplicationFont(str(path))
