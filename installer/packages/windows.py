"""Windows: a per-user installer and a portable zip."""

import os
import shutil
import sys
from pathlib import Path

from environment import ROOT, run
from packages.freeze import INSTALLER, Frozen, require
from patchtoll import __version__

_TIMESTAMPS = "http://timestamp.digicert.com"


def require_tools() -> None:
    if sys.platform == "win32":
        nsis = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
        os.environ["PATH"] += f"{os.pathsep}{nsis}"
        if not shutil.which("makensis"):
            sys.exit("Install NSIS, then start again: winget install NSIS.NSIS")
    require({"makensis": "nsis"})


def package(frozen: Frozen) -> list[Path]:
    # The runners stay unsigned: a signature would change their hash with every release.
    _sign(*frozen.folder.glob("*.exe"))
    base = str(frozen.download("windows", "-portable"))
    portable = Path(shutil.make_archive(base, "zip", frozen.folder.parent, frozen.folder.name))
    setup = frozen.download("windows", "-setup.exe")
    definitions = {
        "VERSION": __version__,
        "FOLDER": frozen.folder,
        "ICON": ROOT / "resources/icons/patchtoll.ico",
        "OUTPUT": setup,
    }
    options = [f"-D{name}={value}" for name, value in definitions.items()]
    script = INSTALLER / "windows/patchtoll.nsi"
    run(["makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *options, str(script)])
    _sign(setup)
    return [portable, setup]


def _sign(*files: Path) -> None:
    """WINDOWS_SIGNING_THUMBPRINT names a certificate in the user's store."""
    thumbprint = os.environ.get("WINDOWS_SIGNING_THUMBPRINT")
    if not thumbprint:
        return
    kits = Path(os.environ["PROGRAMFILES(X86)"], "Windows Kits/10/bin")
    signtool = shutil.which("signtool") or str(max(kits.glob("*/x64/signtool.exe")))
    stamping = ("/tr", _TIMESTAMPS, "/td", "SHA256")
    run([signtool, "sign", "/sha1", thumbprint, "/fd", "SHA256", *stamping, *map(str, files)])
