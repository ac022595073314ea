"""Windows' raw answers, put together. Pure, so that it is tested on every system."""

from collections.abc import Callable
from dataclasses import replace

from patchtoll.detect.reading import attempt
from patchtoll.detect.windows import registry as keys
from patchtoll.detect.windows.flag_words import decode_flag_words
from patchtoll.detect.windows.protections import interpret_fields
from patchtoll.detect.windows.registry import Registry
from patchtoll.model.system import System

# NtQuerySystemInformation's classes, with the size of each answer.
_SPECULATION_CONTROL, _KERNEL_VA_SHADOW, _ISOLATED_USER_MODE = (201, 8), (196, 4), (165, 16)


def describe_state(registry: Registry, query: Callable[[int, int], bytes | None]) -> System:
    computer = keys.read_computer(registry)
    cpu = keys.read_cpu(registry, guest=computer.hypervisor is not None)
    # Builds from before the second word accept only the size of the first.
    speculation = query(*_SPECULATION_CONTROL) or query(_SPECULATION_CONTROL[0], 4)
    intel = cpu.vendor in ("GenuineIntel", None)
    fields = decode_flag_words(speculation, query(*_KERNEL_VA_SHADOW), intel)
    isolation = query(*_ISOLATED_USER_MODE)
    return replace(
        computer,
        cpu=cpu,
        os=keys.read_os(registry),
        protections=interpret_fields(fields, cpu.vendor),
        vbs=bool(isolation[0] & 1) if isolation else None,
        memory_integrity=bool(isolation[0] & 2) if isolation else None,
    )


def describe_details(registry: Registry) -> System:
    return System(
        boot_switches=keys.read_overrides(registry),
        security_software=keys.read_security_software(registry),
        storage_drivers=keys.read_drivers(registry, keys.STORAGE, keys.SATA),
        graphics_drivers=keys.read_drivers(registry, keys.GRAPHICS),
        restart_pending=keys.read_restart_pending(registry),
        updates=attempt(lambda: keys.read_updates(registry), ()),
    )


def emulation_name(native: str | None, python_platform: str) -> str | None:
    """x64 code on ARM is not WOW64, so only this comparison shows it."""
    return "x64 on ARM" if native == "arm64" and python_platform != "win-arm64" else None
