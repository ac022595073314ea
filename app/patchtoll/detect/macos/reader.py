"""Reading a running Mac."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from patchtoll.detect.macos import native, records
from patchtoll.detect.macos.keys import describe_mac
from patchtoll.detect.reading import attempt, program_output
from patchtoll.model.system import System

_T = TypeVar("_T")
# The ordinary SystemVersion.plist, and sysctl, do not show a Rapid Security Response.
_CRYPTEX_VERSION = "/System/Cryptexes/OS/System/Library/CoreServices/SystemVersion.plist"
_INSTALL_HISTORY = "/Library/Receipts/InstallHistory.plist"
_EXTENSIONS = "/Library/SystemExtensions/db.plist"
_HARDWARE = ["/usr/sbin/system_profiler", "-json", "-detailLevel", "mini", "SPHardwareDataType"]
_HARDWARE_LIMIT_S = 2.0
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
    "machdep.cpu.microcode_version",
    "machdep.cpu.model",
    "machdep.cpu.stepping",
    "sysctl.proc_translated",  # about the calling process, so no child could ask for us
    *(f"hw.perflevel{level}.physicalcpu" for level in _LEVELS),
)


def read_state(sysctl: Callable[[str], bytes | None] = native.sysctl) -> System:
    keys = _from_file(_CRYPTEX_VERSION, records.parse_security_response) or {}
    for name in (*_TEXT_KEYS, *_NUMBER_KEYS):
        content = sysctl(name)
        if content is not None and name in _TEXT_KEYS:
            keys[name] = content.split(b"\0")[0].decode("utf-8", "replace")
        elif content:
            keys[name] = str(int.from_bytes(content, "little"))
    return describe_mac(keys)


def read_details() -> System:
    """Storage and graphics drivers are part of macOS, and change with its build."""
    return System(
        firmware=records.parse_firmware(program_output(_HARDWARE, _HARDWARE_LIMIT_S) or ""),
        security_software=_from_file(_EXTENSIONS, records.parse_security_extensions),
        updates=_from_file(_INSTALL_HISTORY, records.parse_install_history) or (),
    )


def _from_file(path: str, parse: Callable[[bytes], _T]) -> _T | None:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return None
    return attempt(lambda: parse(content), None)
