"""Reading a running Windows system."""

import sys
import sysconfig
from dataclasses import replace

from patchtoll.detect.windows import describe
from patchtoll.model.system import Cpu, System

assert sys.platform == "win32"

from patchtoll.detect.windows import native  # noqa: E402


def read_state() -> System:
    return describe.describe_state(native.LocalMachine(), native.system_information)


def read_details() -> System:
    architecture = native.native_architecture()
    emulation = describe.emulation_name(architecture, sysconfig.get_platform())
    return replace(
        describe.describe_details(native.LocalMachine()),
        cpu=Cpu(architecture=architecture),
        emulation="Wine" if native.under_wine() else emulation,
    )
