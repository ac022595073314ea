"""How another program starts this copy of PatchToll."""

import os
import sys
from pathlib import Path


def this_program(window: bool = False) -> tuple[str, ...]:
    """On Windows always the executable that opens no console."""
    on_windows = sys.platform == "win32"
    if getattr(sys, "frozen", False):
        name = "patchtoll-window" if window or on_windows else "patchtoll"
        return (_beside_us(f"{name}.exe" if on_windows else name),)
    # -P: a folder called patchtoll in the working directory is never run in our place.
    return (_beside_us("pythonw.exe") if on_windows else sys.executable, "-P", "-m", "patchtoll")


def _beside_us(name: str) -> str:
    sibling = Path(sys.executable).with_name(name)
    return str(sibling) if sibling.is_file() else sys.executable


def home_argument(home: Path) -> str:
    """Windows passes a task no variables, and expands any %NAME% in its arguments."""
    return f"--home-hex={os.fsencode(home).hex()}"


def home_from(hexadecimal: str) -> str:
    return os.fsdecode(bytes.fromhex(hexadecimal))
