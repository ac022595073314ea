"""py-cpuinfo, for a processor that the operating system does not name.

It sleeps, starts programs and runs machine code, so it gets a process of its own that can be ended.
"""

import json
import sys

from patchtoll.detect.reading import program_output
from patchtoll.detect.values import tidy
from patchtoll.model.system import Cpu

PROBE_OPTION = "--cpu-probe"
_LIMIT_S = 2.3  # it sleeps for one second of this


def cpu_from_library() -> Cpu:
    if not getattr(sys, "frozen", False):
        command = [sys.executable, "-P", "-m", "cpuinfo", "--json"]
    elif sys.platform == "win32":
        # Under a windowed program, each tool that it starts would flash a console.
        return Cpu()
    else:
        command = [sys.executable, "info", PROBE_OPTION]
    return parse_library_answer(program_output(command, _LIMIT_S) or "")


def library_answer() -> str:
    """What a frozen build, which has no `python -m`, prints when it is its own probe."""
    import cpuinfo

    return json.dumps(cpuinfo.get_cpu_info())


def parse_library_answer(text: str) -> Cpu:
    try:
        answer = json.loads(text)
        return Cpu(name=tidy(answer.get("brand_raw")), vendor=tidy(answer.get("vendor_id_raw")))
    except (ValueError, AttributeError):
        return Cpu()
