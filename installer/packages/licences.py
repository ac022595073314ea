"""Gathers the licences of all that the frozen app holds. Runs in the Python being frozen."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(
    r"(?i)licen[cs]e|copying|notice|authors|^(pyside6-essentials|shib).*\.spdx$"
)
# Qt's wheels name these licences, for Qt and the libraries built into it, without the texts.
_QT_TEXTS = ("LGPL-3.0", "GPL-3.0", "ICU", "FTL", "Libpng", "Zlib", "MIT", "BSD-3-Clause")

_INTRODUCTION = """\
PatchToll is under the MIT licence (PatchToll.txt). It is built on the software listed below,
each under its own licence, whose text is in the folder of that name.

Qt and PySide6, copyright The Qt Company and others, are used unchanged under the GNU LGPL,
version 3 (qt/). They are separate shared libraries, in the PySide6 and shiboken6 folders of this
program, and you may replace them with your own builds of the same version. On macOS, sign the app
again afterwards: codesign --force --deep --sign - PatchToll.app
Their source is at https://download.qt.io/official_releases/ (under qt/ and QtForPython/).

The two runners are built with Zig and hold parts of its C runtime (runners/).

"""


def collect(folder: Path, root: Path, modules: set[str], system_libraries: list[str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    _copy([root / "LICENSE"], folder)
    (folder / "LICENSE").rename(folder / "PatchToll.txt")
    providers = metadata.packages_distributions()
    names = {name for module in modules for name in providers.get(module, ())}
    used = [metadata.distribution(name) for name in (names | {"pyinstaller"}) - {"patchtoll"}]
    lines = [f"Python {sys.version.split()[0]}"]
    _copy([_python_licence()], folder / "python")
    for distribution in sorted(used, key=lambda each: each.name.lower()):
        _copy(_licence_files(distribution), folder / distribution.name.lower())
        lines.append(f"{distribution.name} {distribution.version}")
    texts = Path(str(metadata.distribution("spdx").locate_file("spdx/data")))
    _copy([texts / f"{name}.txt" for name in _QT_TEXTS], folder / "qt")
    for package in sorted(set(filter(None, map(_debian_package, system_libraries)))):
        _copy([Path("/usr/share/doc", package, "copyright")], folder / package)
        lines.append(package)
    (folder / "README.txt").write_text(_INTRODUCTION + "\n".join(lines) + "\n", encoding="utf-8")


def add_runner_licences(folder: Path) -> None:
    """Call this in the Python that built the runners."""
    files = _licence_files(metadata.distribution("ziglang"))
    wanted = ("ziglang", "mingw", "glibc")
    _copy([file for file in files if file.parent.name in wanted], folder / "runners")


def _licence_files(distribution: metadata.Distribution) -> list[Path]:
    return [
        Path(str(file.locate()))
        for file in distribution.files or ()
        if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(file.name)
    ]


def _copy(files: list[Path], folder: Path) -> None:
    for file in files:
        folder.mkdir(parents=True, exist_ok=True)
        taken = (folder / file.name).exists()
        shutil.copyfile(file, folder / (f"{file.parent.name}-{file.name}" if taken else file.name))


def _python_licence() -> Path:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return next(file for place in places for file in place.glob("LICENSE*.txt"))


def _debian_package(library: str) -> str | None:
    if not shutil.which("dpkg") or library.startswith(f"{sys.base_prefix}/lib/libpython"):
        return None
    name = f"*/{Path(library).resolve().name}"
    owner = subprocess.run(["dpkg", "-S", name], capture_output=True, text=True).stdout
    return owner.partition(":")[0] or None
