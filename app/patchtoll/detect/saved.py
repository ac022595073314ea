"""Reading the tool outputs that people save or paste."""

import re

from patchtoll.detect.linux.saved import parse_linux_output
from patchtoll.detect.linux.status import STATUS_HEAD
from patchtoll.detect.macos.keys import parse_mac_output
from patchtoll.detect.values import with_unreported_flaws
from patchtoll.detect.windows.module_output import parse_module_output
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.system import System
from patchtoll.plain_text import printable

_PARSERS = (parse_linux_output, parse_mac_output, parse_module_output)
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_MAIL_QUOTES = re.compile(r"^(?:> ?)+", re.MULTILINE)
_LOOKALIKES = str.maketrans({"\xa0": " ", "\u202f": " ", "：": ":", "\ufeff": None, "\u200b": None})
# Longer than any flag list or one-line JSON; it bounds the time that a pattern can take.
_LONGEST_LINE = 8000


def read_saved_output(text: str) -> System:
    text = _cleaned(text)
    systems = [system for parse in _PARSERS if (system := parse(text))]
    if len(systems) > 1:
        raise InputError(_("The text mixes outputs of different systems. Send one computer's."))
    if not systems:
        raise InputError(_why_unreadable(text))
    return with_unreported_flaws(systems[0])


def _cleaned(text: str) -> str:
    """Undo what terminals, mail and web pages add."""
    lines = _COLOURS.sub("", text).translate(_LOOKALIKES).splitlines()
    text = "\n".join(line[:_LONGEST_LINE] for line in lines if line.strip())
    return printable(_MAIL_QUOTES.sub("", text).expandtabs())


def _why_unreadable(text: str) -> str:
    if not text.strip():
        return _("There is no text to read.")
    if re.search(rf"^{STATUS_HEAD}(:|$)", text, re.MULTILINE):
        command = "grep . /sys/devices/system/cpu/vulnerabilities/*"
        return _(
            "These states lack the names of their flaws. Send the output of: {command}"
        ).format(command=command)
    return _(
        "This is not an output that PatchToll knows. It reads lscpu, /proc/cpuinfo, a listing of "
        "/sys/devices/system/cpu/vulnerabilities, Get-SpeculationControlSettings, "
        "sysctl and sw_vers."
    )
