"""Where the files that ship with the package are."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def resource_path(*parts: str) -> Path:
    """A file under resources/, which a built package holds and a checkout keeps at its top."""
    built = _PACKAGE / "resources"
    root = built if built.is_dir() else _PACKAGE.parents[1] / "resources"
    return root.joinpath(*parts)


def runner_path(name: str) -> Path:
    """The compiled runner `core` or `suites`."""
    suffix = ".exe" if sys.platform == "win32" else ""
    return _PACKAGE / "bin" / f"patchtoll-{name}{suffix}"
