"""Conditions on macOS."""

import ctypes
import plistlib
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.parsers.expat import ExpatError

import psutil

from patchtoll.detect.conditions.reading import (
    Power,
    Process,
    Sensors,
    macos_power,
    macos_processes,
)
from patchtoll.detect.macos.reader import sysctl
from patchtoll.detect.reading import program_output
from patchtoll.model.conditions import PowerSource, Volume

assert sys.platform == "darwin"

_system = ctypes.CDLL(None)
_MEMORY_WARNING = 2
_NAME_BYTES = 16  # MAXCOMLEN
_THERMAL_HEAVY = 2  # OSThermalPressureLevel on macOS: nominal 0, moderate 1, heavy 2


def _output(*command: str) -> str:
    return program_output(list(command), seconds=2) or ""


def clocks() -> tuple[float, float]:
    """Seconds since boot, with and without the time spent asleep."""
    return time.clock_gettime(time.CLOCK_MONOTONIC_RAW), time.clock_gettime(time.CLOCK_UPTIME_RAW)


def processes() -> list[Process]:
    """Only ps may see the times of other accounts' programs, Spotlight and the updater included."""
    columns = ("-o", "pid=", "-o", "ppid=", "-o", "rss=", "-o", "time=", "-o", "ucomm=")
    return [_fully_named(each) for each in macos_processes(_output("/bin/ps", "-Aww", *columns))]


def _fully_named(process: Process) -> Process:
    if len(process.name.encode()) >= _NAME_BYTES - 1:  # the last may have been a space
        with suppress(psutil.Error, OSError):
            return replace(
                process, name=Path(psutil.Process(process.pid).exe()).name or process.name
            )
    return process


def power() -> Power:
    return macos_power(_output("/usr/bin/pmset", "-g"))


def sensors() -> Sensors:
    battery = psutil.sensors_battery()
    unplugged = battery is not None and battery.power_plugged is False
    memory, heat = _sysctl_int("kern.memorystatus_vm_pressure_level"), _thermal_pressure()
    return Sensors(
        source=PowerSource.BATTERY if unplugged else PowerSource.MAINS,
        throttled=None if heat is None else heat >= _THERMAL_HEAVY,
        memory_pressure=None if memory is None else memory >= _MEMORY_WARNING,
    )


def _sysctl_int(name: str) -> int | None:
    content = sysctl(name)
    return int.from_bytes(content, "little") if content else None


def _thermal_pressure() -> int | None:
    token, level = ctypes.c_int(), ctypes.c_uint64()
    if _system.notify_register_check(b"com.apple.system.thermalpressurelevel", ctypes.byref(token)):
        return None
    failed = _system.notify_get_state(token, ctypes.byref(level))
    _system.notify_cancel(token)
    return None if failed else level.value


def drive(folder: Path, device: str | None) -> Volume:
    if not (device and device.startswith("/dev/")):
        return Volume()
    try:
        facts = plistlib.loads(_output("/usr/sbin/diskutil", "info", "-plist", device).encode())
    except (ValueError, ExpatError):
        return Volume()
    # The volume's own name is the user's text, so the bus stands for the device.
    return Volume(
        device=facts.get("BusProtocol") or None,
        medium={True: "ssd", False: "hdd"}.get(facts.get("SolidState")),
    )
