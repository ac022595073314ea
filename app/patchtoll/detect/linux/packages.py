"""Recent kernel and microcode packages, from each package manager's record."""

import re
from datetime import UTC, datetime

from patchtoll.model.system import Update

RPM_PACKAGES = (
    "kernel",
    "kernel-core",
    "kernel-default",
    "microcode_ctl",
    "amd-ucode-firmware",
    "ucode-intel",
    "ucode-amd",
)
RPM_FORMAT = r"%{INSTALLTIME} %{NAME} %{VERSION}-%{RELEASE}\n"
_DATE = r"(\d{4}-\d\d-\d\d)"
_DPKG = re.compile(
    rf"^{_DATE} \S+ (?:install|upgrade) "
    r"(linux-image-(?:unsigned-)?\d[^\s:]*|(?:intel|amd64)-microcode)"
    r"\S* \S+ (\S+)$",
    re.MULTILINE,
)
_PACMAN = re.compile(
    rf"^\[{_DATE}[^\]\n]*\] \[ALPM\] (?:installed|upgraded|downgraded) "
    r"(linux(?:-lts|-zen|-hardened|-rt|\d+)?|(?:intel|amd)-ucode) \((?:\S+ -> )?(\S+)\)$",
    re.MULTILINE,
)


def parse_package_log(text: str) -> list[Update]:
    """dpkg.log or pacman.log."""
    rows = (*_DPKG.findall(text), *_PACMAN.findall(text))
    return [Update(name=f"{name} {version}", date=date) for date, name, version in rows]


def parse_rpm_answer(text: str) -> list[Update]:
    return [
        Update(name=name, date=datetime.fromtimestamp(int(seconds), UTC).date().isoformat())
        for seconds, name in re.findall(r"^([0-9]{9,10}) (\S+ \S+)$", text, re.MULTILINE)
    ]
