"""What the frozen app leaves out. The spec calls these."""

import re
import sys
from pathlib import Path, PurePath

Entry = tuple[str, str, str]  # PyInstaller's: where it goes, where it is from, its kind

# fmt: off
UNUSED_MODULES = [
    "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtSql", "PySide6.QtXml",
    "PySide6.QtUiTools", "PySide6.QtDesigner", "PySide6.QtPrintSupport", "PySide6.QtTest",
    "pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter",
    "tkinter", "setuptools", "pkg_resources", "pytest", "hypothesis", "mypy", "numpy.f2py",
    # rich needs these only for source code and Markdown, which we never print.
    "pygments", "markdown_it", "mdurl", "numpy.testing", "numpy.polynomial", "unittest", "pdb",
    # Nothing here uses the network, and hashlib has SHA-256 of its own.
    "ssl", "_ssl", "_hashlib", "readline", "curses",
]
# fmt: on

_QT_LIBRARIES = re.compile(r"Core|Gui|Widgets|Svg|OpenGL|DBus|XcbQpa|WaylandClient|WlShell")
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.|styles/|iconengines/"
    r"|imageformats/(lib)?q(svg|ico)\.|platformthemes/libqxdgdesktopportal"
    r"|platforminputcontexts/lib(compose|ibus)|wayland-shell-integration/libxdg|wayland-decoration"
)
_LANGUAGE_FILE = re.compile(r"(root|en|ko|ja|zh)(_\w+)?\.dat|qtbase_(ko|ja|zh_CN)\.qm|LICENSE.*")
# A desktop has the rest, and its own copies match its drivers, fonts and themes.
_KEPT_LINUX_LIBRARIES = re.compile(
    r"lib(python|ffi|sqlite3|bz2|lzma|xcb-(cursor|icccm|keysyms|image|render-util|util))"
)
_WINDOWS_OWN = re.compile(r"api-ms-win-|ucrtbase|opengl32sw", re.IGNORECASE)


def trimmed(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if _wanted(PurePath(entry[0]), entry[1], entry[2])]


def is_system_library(source: str, kind: str) -> bool:
    """One that came from the build machine's own packages."""
    from_python = "site-packages" in source or "lib-dynload" in source
    return sys.platform == "linux" and kind == "BINARY" and not from_python


def _wanted(place: PurePath, source: str, kind: str) -> bool:
    path = place.as_posix()
    if "/plugins/" in path:
        return bool(_QT_PLUGINS.search(path))
    if qt_library := re.search(r"(?:^|/)(?:libQt6|Qt6|Qt(?=\w+(?:\.framework|$)))(\w+)", path):
        return bool(_QT_LIBRARIES.match(qt_library[1]))
    if re.match(r"babel/locale-data/|PySide6/(Qt/)?translations/", path):
        return bool(_LANGUAGE_FILE.fullmatch(place.name))
    if is_system_library(source, kind):
        return bool(_KEPT_LINUX_LIBRARIES.match(Path(source).name))
    return not (_WINDOWS_OWN.match(place.name) or path.startswith("pyqtgraph/examples/"))
