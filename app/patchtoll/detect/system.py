"""What this computer is, and the state of its protections."""

import platform
import sys

import psutil

from patchtoll.detect import values
from patchtoll.detect.combine import merge, with_unreported_flaws
from patchtoll.detect.cpu_fallback import cpu_from_library
from patchtoll.detect.reading import attempt
from patchtoll.model.system import Cpu, Os, System

if sys.platform == "win32":
    from patchtoll.detect.windows.reader import read_details, read_state
elif sys.platform == "darwin":
    from patchtoll.detect.macos.reader import read_details, read_state
else:
    from patchtoll.detect.linux.reader import read_details, read_state


def detect_system(quick: bool = False) -> System:
    """Never raises. `quick` reads the patch state alone, and starts no program."""
    system = attempt(read_state, System())
    if not quick:
        system = merge(system, attempt(read_details, System()))
        system = merge(system, attempt(_portable_facts, System()))
        if system.cpu.name is None:
            system = merge(system, System(cpu=attempt(cpu_from_library, Cpu())))
    return with_unreported_flaws(system)


def _portable_facts() -> System:
    cores, threads = psutil.cpu_count(logical=False), psutil.cpu_count()
    return System(
        cpu=Cpu(
            architecture=values.architecture(platform.machine()),
            cores=cores,
            threads=threads,
            smt=threads > cores if cores and threads else None,
        ),
        os=Os(name=platform.system() or None),
        memory_bytes=psutil.virtual_memory().total,
    )
