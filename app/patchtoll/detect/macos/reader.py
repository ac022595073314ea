"""Reading a running Mac, from sysctl and the property lists of updates and extensions."""

import ctypes
import plistlib
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from patchtoll import bundle
from patchtoll.detect import values
from patchtoll.detect.macos.keys import describe_mac
from patchtoll.detect.reading import attempt, file_bytes, program_output, together
from patchtoll.detect.recording import recorded
from patchtoll.model.system import System, Update

_SYSTEM_UPDATE = re.compile(r"macOS|OS X|Security Update|Security Response|Security Improvement")
# InstallAssistant only puts the "Install macOS" program into Applications.
_SYSTEM_PACKAGE = re.compile(r"com\.apple\.(?!pkg\.InstallAssistant)")
_ENDPOINT_SECURITY = "com.apple.system_extension.endpoint_security"

_T = TypeVar("_T")
# The ordinary SystemVersion.plist, and sysctl, do not show a Rapid Security Response.
_CRYPTEX_VERSION = "/System/Cryptexes/OS/System/Library/CoreServices/SystemVersion.plist"
# A program built with an older SDK is told 10.16 or 16.0, except through this link.
_TRUE_VERSION = "/System/Library/CoreServices/.SystemVersionPlatform.plist"
_INSTALL_HISTORY = "/Library/Receipts/InstallHistory.plist"
_EXTENSIONS = "/Library/SystemExtensions/db.plist"
# The program that scans. XProtect.bundle beside it holds only signatures.
_XPROTECT = "/Library/Apple/System/Library/CoreServices/XProtect.app/Contents/Info.plist"
_HARDWARE = ["/usr/sbin/system_profiler", "-json", "-detailLevel", "mini", "SPHardwareDataType"]
_HARDWARE_LIMIT_S, _OTHERS_LIMIT_S = 2.0, 1.0
_LEVELS = range(3)
_TEXT_KEYS = (
    "hw.model",
    "kern.bootargs",
    "kern.osproductversion",
    "kern.osrelease",
    "kern.osversion",
    "machdep.cpu.brand_string",
    "machdep.cpu.features",
    "machdep.cpu.leaf7_features",
    "machdep.cpu.vendor",
    *(f"hw.perflevel{level}.name" for level in _LEVELS),
)
_NUMBER_KEYS = (
    "hw.logicalcpu",
    "hw.memsize",
    "hw.optional.arm64",
    "hw.physicalcpu",
    "kern.hv_vmm_present",
    "machdep.cpu.leaf7_feature_bits_edx",
    "machdep.cpu.microcode_version",
    "machdep.cpu.model",
    "machdep.cpu.stepping",
    "sysctl.proc_translated",  # about the calling process, so no child could ask for us
    *(f"hw.perflevel{level}.physicalcpu" for level in _LEVELS),
)
has_native_runners = recorded(bundle.has_native_runners)


@cache
def _system_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)


@recorded
def sysctl(name: str) -> bytes | None:
    """Asks for the size first: some numeric keys answer in the width that they are offered."""
    query, size, nothing = _system_library().sysctlbyname, ctypes.c_size_t(), ctypes.c_size_t(0)
    if query(name.encode(), None, ctypes.byref(size), None, nothing):
        return None
    buffer = ctypes.create_string_buffer(size.value)
    if query(name.encode(), buffer, ctypes.byref(size), None, nothing):
        return None
    return buffer.raw[: size.value]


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
        name = values.tidy(entry.get("displayName"))
        version = values.tidy(entry.get("displayVersion"))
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
        _SYSTEM_PACKAGE.match(str(package)) for package in packages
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


def parse_scanner_version(content: bytes) -> tuple[str, ...] | None:
    version = values.tidy(plistlib.loads(content).get("CFBundleShortVersionString"))
    return (f"XProtect Remediator {version}",) if version else None


def parse_graphics_chips(displays_json: str) -> str | None:
    """All of them, since a Mac with two switches between them by itself."""
    names = re.findall(r'"sppci_model" *: *"([^"]*)"', displays_json)
    return values.tidy(", ".join(sorted(set(names))))


def parse_firmware(hardware_json: str) -> str | None:
    """One field of system_profiler's answer, which also holds the serial number."""
    match = re.search(r'"boot_rom_version" *: *"([^"]*)"', hardware_json)
    return values.tidy(match[1]) if match else None


def read_state(sysctl: Callable[[str], bytes | None] = sysctl) -> System:
    keys = _from_file(_CRYPTEX_VERSION, parse_security_response) or {}
    for name in (*_TEXT_KEYS, *_NUMBER_KEYS):
        content = sysctl(name)
        if content is not None and name in _TEXT_KEYS:
            keys[name] = content.split(b"\0")[0].decode("utf-8", "replace")
        elif content:
            keys[name] = str(int.from_bytes(content, "little"))
    if version := _from_file(_TRUE_VERSION, lambda text: plistlib.loads(text)["ProductVersion"]):
        keys["ProductVersion"] = version
    system = describe_mac(keys)
    return replace(system, emulation=None) if has_native_runners() else system


def read_details() -> System:
    """Storage and graphics drivers are part of macOS, and change with its build."""
    hardware, displays, file_vault = together(
        lambda: program_output(_HARDWARE, _HARDWARE_LIMIT_S),
        lambda: program_output([*_HARDWARE[:-1], "SPDisplaysDataType"], _OTHERS_LIMIT_S),
        lambda: program_output(["/usr/bin/fdesetup", "isactive"], _OTHERS_LIMIT_S),
    )
    return System(
        firmware=parse_firmware(hardware or ""),
        renderer=parse_graphics_chips(displays or ""),
        encrypted={"true": True, "false": False}.get((file_vault or "").strip()),
        scanner_versions=_from_file(_XPROTECT, parse_scanner_version),
        security_software=_from_file(_EXTENSIONS, parse_security_extensions),
        updates=_from_file(_INSTALL_HISTORY, parse_install_history) or (),
    )


def _from_file(path: str, parse: Callable[[bytes], _T]) -> _T | None:
    content = file_bytes(Path(path))
    return attempt(lambda: parse(content), None) if content else None
