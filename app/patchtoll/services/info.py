"""Describing this computer, or one whose tool output was sent."""

from pathlib import Path

from patchtoll.detect.system import detect_system
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.system import System
from patchtoll.textfile import read_text


def this_system(quick: bool = False) -> System:
    return detect_system(quick)


def system_from_text(text: str) -> System:
    from patchtoll.detect.saved import read_saved_output

    return read_saved_output(text)


def system_from_file(path: Path) -> System:
    text = read_text(path)
    try:
        return system_from_text(text)
    except InputError as error:
        raise InputError(_("{file}: {cause}").format(file=path.name, cause=error)) from None
