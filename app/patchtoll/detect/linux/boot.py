"""How Linux was started: its distribution, kernel and protection switches."""

import re

from patchtoll.detect.values import tidy
from patchtoll.model.system import Os, OsFamily

# The command line also holds disk identifiers, so only these are kept.
_SWITCHES = frozenset(
    """
    mitigations nopti pti kpti nospectre_v1 nospectre_v2 nospectre_bhb spectre_v2 spectre_v2_user
    spectre_bhi nospec_store_bypass_disable spec_store_bypass_disable ssbd l1tf l1d_flush mds tsx
    tsx_async_abort kvm.nx_huge_pages srbds mmio_stale_data retbleed gather_data_sampling
    spec_rstack_overflow reg_file_data_sampling indirect_target_selection tsa vmscape nosmt
    noibrs noibpb nopcid noinvpcid dis_ucode_ldr
    """.split()  # noqa: SIM905
)


def parse_boot_switches(command_line: str) -> tuple[str, ...]:
    for_kernel = command_line.split(" -- ")[0]  # the rest is for init
    return tuple(
        word for word in for_kernel.split() if word.split("=")[0].replace("-", "_") in _SWITCHES
    )


def parse_os(os_release: str, kernel: str | None, kernel_version: str | None) -> Os:
    entries = dict(re.findall(r"""^(\w+)=["']?(.*?)["']?$""", os_release, re.MULTILINE))
    debian_package = re.search(r"Debian (\d\S*)", kernel_version or "")
    return Os(
        name=tidy(entries.get("NAME")) or "Linux",
        version=tidy(entries.get("VERSION_ID")),
        family=OsFamily.LINUX,
        kernel=kernel,
        kernel_build=debian_package[1] if debian_package else None,
    )


def wsl_name(kernel: str) -> str | None:
    if "microsoft-standard" in kernel or "WSL2" in kernel:
        return "WSL 2"
    return "WSL 1" if kernel.endswith("-Microsoft") else None


def is_later_kernel(candidate: str, running: str) -> bool:
    """A higher version of the same flavour: an LTS kernel kept beside another is no update."""

    def numbers(release: str) -> list[int]:
        return [int(number) for number in re.findall(r"[0-9]+", release)]

    same_flavour = re.findall(r"[a-z]+", candidate) == re.findall(r"[a-z]+", running)
    return same_flavour and numbers(candidate) > numbers(running)
