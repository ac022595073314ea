"""Linux: a .deb and a portable archive."""

import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT, install_debian_packages, run
from packages.freeze import DIST, INSTALLER, SUMMARY, Frozen, require
from patchtoll import __version__

_HOME = "usr/lib/patchtoll"
# The shell tests use coreutils, grep and sh, which every Debian has. Text needs a font.
_OTHER_DEPENDENCIES = ("fontconfig",)


def require_tools() -> None:
    require({"objdump": "binutils", "xz": "xz-utils"})
    if shutil.which("dpkg-deb"):
        # A library must be here for dpkg to name its package, and Qt's Wayland plugin has these.
        install_debian_packages(["dpkg-dev", "libwayland-client0", "libwayland-cursor0"])


def package(frozen: Frozen) -> list[Path]:
    (frozen.folder / "patchtoll-window").symlink_to("patchtoll")
    python = (*frozen.folder.rglob("libpython*"), *frozen.folder.rglob("lib-dynload/*.so"))
    run(["strip", "--strip-debug", *map(str, python)])
    run(["chmod", "-R", "u=rwX,go=rX", str(frozen.folder)])
    archive = frozen.download("linux", ".tar.xz")
    run(
        [
            *("tar", "--create", "--use-compress-program", "xz -T0", "--owner=0", "--group=0"),
            *("--file", str(archive), "--directory", str(frozen.folder.parent), frozen.folder.name),
        ]
    )
    return [archive, _deb(frozen)] if shutil.which("dpkg-deb") else [archive]


def _deb(frozen: Frozen) -> Path:
    tree = frozen.work / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(frozen.folder, tree / _HOME, symlinks=True)
    files = {
        "usr/share/applications/patchtoll.desktop": INSTALLER / "linux/patchtoll.desktop",
        "usr/share/icons/hicolor/scalable/apps/patchtoll.svg": ROOT
        / "resources/icons/patchtoll.svg",
        "usr/share/doc/patchtoll/copyright": ROOT / "LICENSE",
        "DEBIAN/prerm": INSTALLER / "linux/prerm",
    }
    for place, source in files.items():
        (tree / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, tree / place)
    (tree / "DEBIAN/prerm").chmod(0o755)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/patchtoll").symlink_to("../lib/patchtoll/patchtoll")
    (tree / "usr/share/doc/patchtoll/licences").symlink_to("../../../lib/patchtoll/licences")
    architecture = "arm64" if frozen.cpu == "aarch64" else "amd64"
    (tree / "DEBIAN/control").write_text(_control(tree, architecture), encoding="utf-8")
    run(["chmod", "-R", "u=rwX,go=rX", str(tree)])
    deb = DIST / f"patchtoll_{__version__}_{architecture}.deb"
    run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", str(tree), str(deb)])
    return deb


def _control(tree: Path, architecture: str) -> str:
    files = [file for file in tree.rglob("*") if file.is_file() and not file.is_symlink()]
    fields = {
        "Package": "patchtoll",
        "Version": __version__,
        "Architecture": architecture,
        "Maintainer": "The PatchToll contributors",
        "Installed-Size": sum(file.stat().st_size for file in files) // 1024,
        "Depends": ", ".join((_library_dependencies(tree, files), *_OTHER_DEPENDENCIES)),
        "Recommends": "libnotify-bin",
        "Suggests": "fonts-noto-cjk",
        "Section": "utils",
        "Priority": "optional",
        "Description": f"measure what an update cost\n {SUMMARY}",
    }
    return "".join(f"{name}: {value}\n" for name, value in fields.items())


def _library_dependencies(tree: Path, files: list[Path]) -> str:
    """Read from the binaries themselves, so that the list cannot go stale."""
    binaries = [file for file in files if _is_elf(file)]
    (tree.parent / "debian").mkdir(exist_ok=True)
    (tree.parent / "debian/control").write_text("Source: patchtoll\n", encoding="utf-8")
    private = {f"-l{binary.parent}" for binary in binaries}
    found = subprocess.run(
        ["dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *private, *binaries],
        cwd=tree.parent,
        stdout=subprocess.PIPE,
        text=True,
    )
    if found.returncode:
        sys.exit("The package's dependencies could not be worked out.")
    return found.stdout.strip().removeprefix("shlibs:Depends=")


def _is_elf(file: Path) -> bool:
    with file.open("rb") as content:
        return content.read(4) == b"\x7fELF"
