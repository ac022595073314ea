"""Reading a running Windows system."""

import sys
import sysconfig
from dataclasses import replace

from patchtoll.detect.child import ask_child
from patchtoll.detect.reading import attempt
from patchtoll.detect.values import merge
from patchtoll.detect.windows import describe
from patchtoll.detect.windows.describe import read_computer
from patchtoll.detect.windows.settings import describe_adapters, describe_settings
from patchtoll.model.system import Cpu, System

assert sys.platform == "win32"

from patchtoll.detect.windows import native  # noqa: E402
from patchtoll.detect.windows import native_settings as calls  # noqa: E402


def read_state() -> System:
    return describe.describe_state(native.LocalMachine(), native.system_information)


def read_details() -> System:
    architecture = native.native_architecture()
    emulation = describe.emulation_name(architecture, sysconfig.get_platform())
    details = replace(
        describe.describe_details(native.LocalMachine()),
        cpu=Cpu(architecture=architecture),
        emulation="Wine" if native.under_wine() else emulation,
    )
    for read in (_settings, _graphics):
        details = merge(details, attempt(read, System()))
    # Elsewhere, Windows gives a turbo clock, or whatever the hypervisor made up.
    guest = read_computer(native.LocalMachine()).hypervisor
    if architecture == "x86_64" and not (guest or details.emulation):
        details = merge(details, System(cpu=Cpu(rated_mhz=attempt(calls.base_mhz, None))))
    return details


def _settings() -> System:
    return describe_settings(
        native.LocalMachine(), calls.plan_value, calls.own_policy, calls.counter_hz(), ask_child()
    )


def _graphics() -> System:
    return describe_adapters(native.LocalMachine(), calls.display_adapters())
