"""Any mix of saved Linux outputs: a sysfs listing, lscpu, cpuinfo, os-release and uname -a."""

import re
from dataclasses import replace
from functools import reduce

from patchtoll.detect.combine import agreeing, merge
from patchtoll.detect.linux import boot
from patchtoll.detect.linux.cpuinfo import parse_cpuinfo
from patchtoll.detect.linux.listings import parse_listing, rejoin_wrapped_statuses
from patchtoll.detect.linux.lscpu import parse_lscpu
from patchtoll.model.system import System

_UNAME = re.compile(r"^ *Linux \S+ (\d+\.\d+\S*) (#.*)", re.MULTILINE)


def parse_linux_output(text: str) -> System | None:
    text = rejoin_wrapped_statuses(text)
    listed, lscpu = parse_listing(text), parse_lscpu(text)
    stated = (*listed, *(lscpu.protections if lscpu else ()))
    agreeing((each.id, (each.state, each.methods)) for each in stated if not each.inferred)
    # The kernel's own words come first, then lscpu's copy of them, then what cpuinfo implies.
    parts = [System(protections=tuple(listed)) if listed else None, lscpu, parse_cpuinfo(text)]
    if not any(parts):
        return None
    uname = _UNAME.search(text)
    kernel, version = uname.groups() if uname else (None, None)
    system = reduce(merge, filter(None, parts), System(os=boot.parse_os(text, kernel, version)))
    return replace(system, hypervisor="WSL 2") if boot.wsl_name(kernel or "") == "WSL 2" else system
