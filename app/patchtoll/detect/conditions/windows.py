"""Conditions on Windows, from calls that need no admin rights."""

import ctypes
import os
import struct
import sys
import uuid
from ctypes import wintypes
from pathlib import Path

from patchtoll.detect.conditions.reading import (
    Power,
    Process,
    Sensors,
    windows_power,
    windows_processes,
)
from patchtoll.model.conditions import PowerSource, Volume

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32")
_ntdll = ctypes.WinDLL("ntdll")
_powrprof = ctypes.WinDLL("powrprof")
_kernel32.GetTickCount64.restype = ctypes.c_uint64
_kernel32.CreateFileW.restype = wintypes.HANDLE

_PROCESSOR_INFORMATION = 11
_SYSTEM_PROCESS_INFORMATION = 5
_LENGTH_MISMATCH = 0xC0000004 - 2**32
_SNAPSHOT_BYTES = (2**20, 2**23, 2**26)
_NO_SYSTEM_BATTERY, _UNKNOWN_BATTERY = 128, 255
_SHARE_READ_WRITE, _OPEN_EXISTING = 3, 3
_IOCTL_STORAGE_QUERY_PROPERTY = 0x2D1400
_DEVICE_PROPERTY, _SEEK_PENALTY_PROPERTY = 0, 7


def clocks() -> tuple[float, float]:
    """Seconds since boot, with and without the time spent asleep."""
    awake_100ns = ctypes.c_uint64()
    _kernel32.QueryUnbiasedInterruptTime(ctypes.byref(awake_100ns))
    return _kernel32.GetTickCount64() / 1e3, awake_100ns.value / 1e7


def processes() -> list[Process]:
    """In one call: psutil makes it again for each process that an ordinary user cannot open."""
    for size in _SNAPSHOT_BYTES:
        snapshot = ctypes.create_string_buffer(size)
        status = _ntdll.NtQuerySystemInformation(_SYSTEM_PROCESS_INFORMATION, snapshot, size, None)
        if status != _LENGTH_MISMATCH:
            break
    return windows_processes(snapshot.raw, ctypes.addressof(snapshot)) if status >= 0 else []


def _power_status() -> tuple[PowerSource | None, bool | None]:
    status = ctypes.create_string_buffer(12)  # SYSTEM_POWER_STATUS
    if not _kernel32.GetSystemPowerStatus(status):
        return None, None
    line, battery, _percent, saver = status.raw[:4]
    source = {0: PowerSource.BATTERY, 1: PowerSource.MAINS}.get(line)
    no_battery = battery != _UNKNOWN_BATTERY and battery & _NO_SYSTEM_BATTERY
    return PowerSource.MAINS if no_battery else source, saver == 1


def power() -> Power:
    plan = overlay = None
    scheme = ctypes.c_void_p()
    if _powrprof.PowerGetActiveScheme(None, ctypes.byref(scheme)) == 0 and scheme:
        plan = str(uuid.UUID(bytes_le=ctypes.string_at(scheme, 16)))
        _kernel32.LocalFree(scheme)
    guid = ctypes.create_string_buffer(16)
    read_overlay = getattr(_powrprof, "PowerGetEffectiveOverlayScheme", None)  # from Windows 10
    if read_overlay and read_overlay(guid) == 0:
        overlay = str(uuid.UUID(bytes_le=guid.raw))
    return windows_power(plan, overlay, _power_status()[1])


def sensors() -> Sensors:
    layout = struct.Struct("6I")  # PROCESSOR_POWER_INFORMATION
    table = ctypes.create_string_buffer(layout.size * (os.cpu_count() or 1))
    throttled = None
    if _powrprof.CallNtPowerInformation(_PROCESSOR_INFORMATION, None, 0, table, len(table)) == 0:
        limits = [(row[3], row[1]) for row in layout.iter_unpack(table.raw) if row[1] and row[3]]
        # Every core must be held back: a hybrid CPU's small cores have lower limits anyway.
        throttled = all(limit < 0.95 * most for limit, most in limits) if limits else None
    return Sensors(source=_power_status()[0], throttled=throttled)


def mount_of(folder: Path) -> tuple[str | None, str | None]:
    """Asks only this volume: listing them all waits for each network drive that is out of reach."""
    root = ctypes.create_unicode_buffer(len(str(folder)) + wintypes.MAX_PATH)
    name = ctypes.create_unicode_buffer(wintypes.MAX_PATH + 1)
    if not _kernel32.GetVolumePathNameW(str(folder), root, len(root)):
        return None, None
    known = _kernel32.GetVolumeInformationW(root, None, 0, None, None, None, name, len(name))
    return root.value, name.value.lower() if known else None


def drive(folder: Path, device: str | None) -> Volume:
    letter = (device or "").rstrip("\\")
    if not letter.endswith(":"):
        return Volume()
    # Asking for no access at all is what lets an ordinary user open the volume.
    handle = wintypes.HANDLE(
        _kernel32.CreateFileW(rf"\\.\{letter}", 0, _SHARE_READ_WRITE, None, _OPEN_EXISTING, 0, None)
    )
    if handle.value == wintypes.HANDLE(-1).value:
        return Volume()
    try:
        descriptor = _storage_property(handle, _DEVICE_PROPERTY)
        penalty = _storage_property(handle, _SEEK_PENALTY_PROPERTY)
    finally:
        _kernel32.CloseHandle(handle)
    product_offset = int.from_bytes(descriptor[16:20], "little")
    product = descriptor[product_offset:].split(b"\0")[0] if product_offset else b""
    return Volume(
        device=product.decode("ascii", "replace").strip() or None,
        medium=("hdd" if penalty[8] else "ssd") if len(penalty) > 8 else None,
    )


def _storage_property(handle: wintypes.HANDLE, property_id: int) -> bytes:
    query = struct.pack("3I", property_id, 0, 0)  # STORAGE_PROPERTY_QUERY, a standard query
    answer, size = ctypes.create_string_buffer(1024), wintypes.DWORD()
    done = _kernel32.DeviceIoControl(
        handle,
        _IOCTL_STORAGE_QUERY_PROPERTY,
        query,
        len(query),
        answer,
        len(answer),
        ctypes.byref(size),
        None,
    )
    return answer.raw[: size.value] if done else b""
