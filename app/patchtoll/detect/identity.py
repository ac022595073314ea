"""Which computer and which boot this is, as one-way hashes."""

import hashlib
import platform
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from patchtoll.model.system import Machine


def this_machine() -> Machine:
    return Machine(id=machine_id(), boot=_hashed("boot", machine_id() + _raw_boot_id()))


@cache
def machine_id() -> str:
    """The same for every account. The host name stands in where the system has no id."""
    return _hashed("machine", _raw_machine_id() or platform.node())


def _hashed(purpose: str, raw: str) -> str:
    return hashlib.sha256(f"patchtoll {purpose} {raw}".encode()).hexdigest()[:16]


def _first_text(*paths: str) -> str | None:
    for path in paths:
        with suppress(OSError, ValueError):
            if text := Path(path).read_text(encoding="ascii").strip():
                return text
    return None


if sys.platform == "win32":
    import winreg

    def _registry(key: str, name: str) -> str | None:
        access = winreg.KEY_READ | winreg.KEY_WOW64_64KEY
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, key, 0, access) as handle:
            return str(winreg.QueryValueEx(handle, name)[0])
        return None

    def _raw_machine_id() -> str | None:
        return _registry(r"SOFTWARE\Microsoft\Cryptography", "MachineGuid")

    def _boot_marker() -> str | None:
        memory = r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management"
        return _registry(memory + r"\PrefetchParameters", "BootId")

elif sys.platform == "darwin":
    import ctypes

    def _raw_machine_id() -> str | None:
        uuid, five_seconds = ctypes.create_string_buffer(16), (ctypes.c_long * 2)(5, 0)
        return None if ctypes.CDLL(None).gethostuuid(uuid, five_seconds) else uuid.raw.hex()

    def _boot_marker() -> str | None:
        text, size = ctypes.create_string_buffer(64), ctypes.c_size_t(64)
        failed = ctypes.CDLL(None).sysctlbyname(
            b"kern.bootsessionuuid", text, ctypes.byref(size), None, ctypes.c_size_t(0)
        )
        return None if failed else text.value.decode()

else:

    def _raw_machine_id() -> str | None:
        return _first_text("/etc/machine-id", "/var/lib/dbus/machine-id")

    def _boot_marker() -> str | None:
        return _first_text("/proc/sys/kernel/random/boot_id")


def _raw_boot_id() -> str:
    if marker := _boot_marker():
        return marker
    import psutil

    # The boot time wobbles by a second or so as the clock is corrected.
    return str(round(psutil.boot_time() / 300))
