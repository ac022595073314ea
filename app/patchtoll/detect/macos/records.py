"""What macOS keeps in property lists: updates, security extensions, firmware."""

import plistlib
import re
from datetime import datetime
from typing import Any

from patchtoll.detect import values
from patchtoll.model.system import Update

_SYSTEM_UPDATE = re.compile(r"macOS|OS X|Security Update|Security Response|Security Improvement")
_ENDPOINT_SECURITY = "com.apple.system_extension.endpoint_security"


def parse_security_response(content: bytes) -> dict[str, str]:
    """sw_vers's keys from the cryptex's SystemVersion.plist, if a response is installed."""
    version = plistlib.loads(content)
    if not version.get("ProductVersionExtra"):
        return {}
    return {
        "ProductVersionExtra": str(version["ProductVersionExtra"]),
        "BuildVersion": str(version.get("ProductBuildVersion", "")),
    }


def parse_install_history(content: bytes) -> tuple[Update, ...]:
    """System updates alone: the rest of the list names the user's programs."""
    updates = []
    for entry in plistlib.loads(content):
        name, version = (
            values.tidy(entry.get("displayName")),
            values.tidy(entry.get("displayVersion")),
        )
        if name and _SYSTEM_UPDATE.search(name) and _installed_by_system(entry):
            date = entry.get("date")
            updates.append(
                Update(
                    name=f"{name} {version}" if version and version not in name else name,
                    date=date.date().isoformat() if isinstance(date, datetime) else None,
                )
            )
    return values.newest_updates(updates)


def _installed_by_system(entry: dict[str, Any]) -> bool:
    packages = entry.get("packageIdentifiers") or ()
    return entry.get("contentType") != "config-data" and all(
        str(package).startswith("com.apple.") for package in packages
    )


def parse_security_extensions(content: bytes) -> tuple[str, ...]:
    """From /Library/SystemExtensions/db.plist: those that watch files and processes."""
    names = {
        str(extension["identifier"])
        for extension in plistlib.loads(content).get("extensions", ())
        if extension.get("state") == "activated_enabled"
        and _ENDPOINT_SECURITY in extension.get("categories", ())
    }
    return tuple(sorted(names))


def parse_firmware(hardware_json: str) -> str | None:
    """One field of system_profiler's answer, which also holds the serial number."""
    match = re.search(r'"boot_rom_version" *: *"([^"]*)"', hardware_json)
    return values.tidy(match[1]) if match else None
