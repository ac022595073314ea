"""Asking the operating system without ever raising, hanging or opening a console."""

import logging
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from patchtoll.environment import user_environment

_T = TypeVar("_T")
_FILE_LIMIT_BYTES = 4_000_000
_log = logging.getLogger(__name__)


def attempt(read: Callable[[], _T], otherwise: _T) -> _T:
    """One odd reading must cost only that reading, so this catches everything."""
    try:
        return read()
    except Exception:
        _log.warning("A reading failed", exc_info=True)
        return otherwise


def file_text(path: Path) -> str | None:
    """Stripped text, or None if it is empty or unreadable. Of a huge log, only the end."""
    try:
        with path.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _FILE_LIMIT_BYTES))
            content = file.read(_FILE_LIMIT_BYTES)
    except OSError:
        return None
    return content.decode("utf-8", "replace").strip(" \t\r\n\0") or None


def listing(folder: Path, pattern: str = "*") -> list[Path]:
    try:
        return sorted(folder.glob(pattern))
    except OSError:
        return []


def program_output(command: list[str], seconds: float) -> str | None:
    """Standard output, or None. Past the limit, the program and its children are ended."""
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=user_environment() | {"LC_ALL": "C"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        return None
    try:
        output = process.communicate(timeout=seconds)[0]
    except subprocess.TimeoutExpired:
        return None
    finally:
        if process.returncode is None:
            _end_with_children(process)
    return output.decode("utf-8", "replace")


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    import psutil  # not on the way to the window

    children = []
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=0.5)
