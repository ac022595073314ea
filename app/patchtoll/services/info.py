"""Describing this computer, or one whose tool output was sent."""

from collections.abc import Callable
from pathlib import Path

from patchtoll.detect.saved import read_saved_output
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.system import System
from patchtoll.services.own_files import read_own
from patchtoll.textfile import decode, read_bytes


def system_from_text(text: str) -> System:

    return read_saved_output(text)


def system_from_text_or_run(text: str) -> System:
    """A run file or a support file gives the system of its last run."""

    contents = read_own(text)
    return contents.runs[-1].system if contents else system_from_text(text)


def system_from_file(path: Path, read: Callable[[str], System] = system_from_text) -> System:
    content = read_bytes(path)
    try:
        return read(decode(content))
    except InputError as error:
        raise InputError(_("{file}: {cause}").format(file=path.name, cause=error)) from None
