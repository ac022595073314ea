"""Conditions on Linux, from sysfs and procfs."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from patchtoll.detect.conditions.reading import (
    Power,
    Process,
    Sensors,
    chosen_scheduler,
    linux_power,
    pressure_share,
)
from patchtoll.detect.reading import exists, file_text, listing, real_path
from patchtoll.detect.recording import recorded
from patchtoll.model.conditions import PowerSource, Volume

assert sys.platform == "linux"

_SYS = Path("/sys")
_CPU_SENSORS = ("coretemp", "k10temp", "zenpower", "cpu_thermal", "soc_thermal")
_PRESSURE_SHARE = 0.10
_KTHREADD = 2


def _largest(folder: Path, pattern: str) -> float | None:
    """In MHz, degrees or seconds. The files count thousandths of those."""
    texts = (file_text(path) for path in listing(folder, pattern))
    return max((int(text) / 1000 for text in texts if text and text.isdecimal()), default=None)


@recorded
def clocks() -> tuple[float, float]:
    """Seconds since boot, with and without the time spent asleep."""
    return time.clock_gettime(time.CLOCK_BOOTTIME), time.clock_gettime(time.CLOCK_MONOTONIC)


def processes() -> list[Process]:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError), process.oneshot():
            times, name = process.cpu_times(), process.name()
            in_kernel = process.ppid() == _KTHREADD and not process.cmdline()
            memory = process.memory_info()
            found.append(
                Process(
                    pid=process.pid,
                    parent=process.ppid(),
                    name=name.partition("/")[0] if in_kernel else name,  # kworker/0:1-events
                    cpu_s=times.user + times.system,
                    reaped_s=times.children_user + times.children_system,
                    serves_tests=in_kernel,
                    memory_bytes=memory.rss - getattr(memory, "shared", 0),
                    disk_bytes=_disk_bytes(process),
                )
            )
    if not found:
        raise OSError("no process could be read")
    return found


def _disk_bytes(process: psutil.Process) -> int:
    """Hidden for other accounts' programs, and absent from some kernels."""
    with suppress(psutil.Error, OSError, AttributeError):
        counters = process.io_counters()
        return counters.read_bytes + counters.write_bytes
    return 0


def power(root: Path = _SYS) -> Power:
    policy = root / "devices/system/cpu/cpu0/cpufreq"
    return linux_power(
        file_text(root / "firmware/acpi/platform_profile"),
        file_text(policy / "scaling_governor"),
        file_text(policy / "energy_performance_preference"),
    )


def sensors(root: Path = _SYS) -> Sensors:
    cpus = root / "devices/system/cpu"
    chips = (
        chip for chip in listing(root, "class/hwmon/*") if file_text(chip / "name") in _CPU_SENSORS
    )
    heat = [_largest(chip, "temp*_input") for chip in chips]
    waiting = pressure_share(file_text(Path("/proc/pressure/memory")) or "")
    return Sensors(
        source=_power_source(root),
        clock_mhz=_largest(cpus, "cpufreq/policy*/scaling_cur_freq"),
        temperature_c=max(filter(None, heat), default=None),
        throttled_s=_largest(cpus, "cpu0/thermal_throttle/*_total_time_ms"),
        memory_pressure=None if waiting is None else waiting >= _PRESSURE_SHARE,
    )


def _power_source(root: Path) -> PowerSource | None:
    # A mouse or a headset lists its battery too, with the scope Device.
    supplies = [
        s for s in listing(root, "class/power_supply/*") if file_text(s / "scope") != "Device"
    ]
    batteries = [supply for supply in supplies if file_text(supply / "type") == "Battery"]
    # A USB-C port may claim to be online while it charges a phone, so an adapter's word is better.
    adapters = [supply for supply in supplies if file_text(supply / "type") == "Mains"]
    inlets = adapters or [s for s in supplies if s not in batteries and not _gives_power(s)]
    if {file_text(inlet / "online") for inlet in inlets} - {None, "0"}:
        return PowerSource.MAINS
    if not batteries:
        return None
    statuses = {file_text(battery / "status") for battery in batteries}
    return PowerSource.BATTERY if "Discharging" in statuses else PowerSource.MAINS


def _gives_power(supply: Path) -> bool:
    roles = [file_text(role) or "" for role in listing(supply, "device/typec/port*/power_role")]
    all_give = bool(roles) and all("[source]" in role for role in roles)
    return all_give or file_text(supply / "status") == "Discharging"


def is_dozing() -> bool | None:
    """No program runs while Linux sleeps."""
    return False


@recorded
def block_numbers(folder: Path, device: str | None) -> list[str]:
    numbers = [folder.stat().st_dev]
    if device:  # btrfs reports a made-up device number of its own
        with suppress(OSError):
            numbers.append(Path(device).stat().st_rdev)
    return [f"{os.major(number)}:{os.minor(number)}" for number in numbers]


def drive(folder: Path, device: str | None, root: Path = _SYS) -> Volume:
    links = (root / "dev/block" / numbers for numbers in block_numbers(folder, device))
    block = next(filter(exists, links), None)
    if block is None:
        return Volume()
    disk = _whole_disk(real_path(block))
    # Virtual disks claim to rotate, whatever lies beneath them.
    virtual = disk.name.startswith(("vd", "xvd", "loop"))
    media = {"0": "ssd", "1": "hdd"}
    return Volume(
        device=file_text(disk / "device/model") or file_text(disk / "device/name") or disk.name,
        medium=None if virtual else media.get(file_text(disk / "queue/rotational") or ""),
        scheduler=chosen_scheduler(file_text(disk / "queue/scheduler") or ""),
    )


def _whole_disk(block: Path) -> Path:
    """Looks through partitions, encryption and LVM."""
    if exists(block / "partition"):
        return _whole_disk(block.parent)
    beneath = listing(block, "slaves/*")
    return _whole_disk(real_path(beneath[0])) if beneath else block
