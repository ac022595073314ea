import sys

import msgspec
import pytest

from patchtoll.detect.linux import installed
from patchtoll.detect.linux.cpuinfo import parse_cpuinfo
from patchtoll.detect.linux.reader import older_kernel, read_details, read_state
from patchtoll.detect.values import merge
from patchtoll.model.system import CoreType, Update

CPUS = "sys/devices/system/cpu"
CPUINFO = """processor\t: 0
vendor_id\t: {vendor}
model name\t: Example  CPU
microcode\t: {microcode}
siblings\t: 4
cpu cores\t: 2
flags\t\t: fpu lm {flags}
bugs\t\t: {bugs}
"""


def cpuinfo(vendor="GenuineIntel", microcode="0xf4", flags="", bugs=""):
    return CPUINFO.format(vendor=vendor, microcode=microcode, flags=flags, bugs=bugs)


@pytest.fixture
def read(tmp_path):
    def from_files(files):
        root = tmp_path / "root"
        for name, text in ({"proc/cpuinfo": cpuinfo()} | files).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
        return merge(read_state(root), read_details(root))

    return from_files


def test_a_laptop(read):
    system = read(
        {
            "etc/os-release": 'NAME="Debian GNU/Linux"\nVERSION_ID="12"\n',
            "proc/sys/kernel/osrelease": "6.1.0-9-amd64\n",
            "proc/sys/kernel/version": "#1 SMP Debian 6.1.27-1 (2023-05-08)\n",
            "proc/cmdline": "root=UUID=secret ro mitigations=auto,nosmt nopti -- mds=off\n",
            f"{CPUS}/vulnerabilities/meltdown": "Mitigation: PTI\n",
            f"{CPUS}/vulnerabilities/next_year": "Vulnerable\n",
            f"{CPUS}/smt/active": "0\n",
            "sys/class/dmi/id/sys_vendor": "LENOVO\n",
            "sys/class/dmi/id/product_version": "ThinkPad T480\n",
            "sys/class/dmi/id/product_serial": "secret\n",
            "sys/class/dmi/id/bios_version": "N24ET76W (1.51 )\n",
            "sys/module/apparmor/parameters/enabled": "Y\n",
            "lib/modules/6.1.0-9-amd64/kernel/a": "",
            "lib/modules/6.1.0-10-amd64/kernel/a": "",
            "var/log/dpkg.log": "2026-01-05 09:00:00 upgrade intel-microcode:amd64 3.1 3.2\n"
            "2026-01-06 09:00:00 install secret-game:amd64 <none> 1.0\n"
            "2026-01-07 09:00:00 install linux-image-6.1.0-10-amd64:amd64 <none> 6.1.38-1\n",
        }
    )
    assert [(each.id, each.state) for each in system.protections] == [
        ("meltdown", "mitigated"),
        ("next_year", "vulnerable"),
    ]
    assert (system.cpu.name, system.cpu.microcode, system.cpu.smt) == ("Example CPU", "0xf4", False)
    assert (system.os.version, system.os.kernel_build) == ("12", "6.1.27-1")
    assert (system.model, system.firmware) == ("LENOVO ThinkPad T480", "N24ET76W (1.51 )")
    assert system.boot_switches == ("mitigations=auto,nosmt", "nopti")
    assert (system.security_software, system.restart_pending) == (("AppArmor",), True)
    assert (system.hypervisor, system.container) == (None, None)
    assert system.updates == (
        Update(name="linux-image-6.1.0-10-amd64 6.1.38-1", date="2026-01-07"),
        Update(name="intel-microcode 3.2", date="2026-01-05"),
    )
    assert b"secret" not in msgspec.json.encode(system)


@pytest.mark.parametrize(
    ("version", "model"), [("ThinkPad X9", "LENOVO ThinkPad X9"), ("None", "LENOVO 10AB")]
)
def test_a_lenovo_with_no_family_name_goes_by_its_type_code(read, version, model):
    facts = {"sys_vendor": "LENOVO", "product_name": "10AB", "product_version": version}
    assert read({f"sys/class/dmi/id/{name}": text for name, text in facts.items()}).model == model


@pytest.mark.parametrize(
    ("vendor", "flags", "bugs", "state", "methods"),
    [
        ("GenuineIntel", "pti", "cpu_insecure", "mitigated", ("PTI",)),
        ("GenuineIntel", "kaiser", "", "mitigated", ("PTI",)),
        ("GenuineIntel", "ibrs", "cpu_meltdown spectre_v1", "vulnerable", ()),
        ("AuthenticAMD", "pti", "fxsave_leak cpu_insecure", "not-affected", ("PTI",)),
    ],
)
def test_an_old_kernel_has_only_the_bugs_line(read, vendor, flags, bugs, state, methods):
    system = read({"proc/cpuinfo": cpuinfo(vendor=vendor, flags=flags, bugs=bugs)})
    meltdown = next(each for each in system.protections if each.id == "meltdown")
    assert (meltdown.state, meltdown.methods, meltdown.inferred) == (state, methods, True)
    assert all(each.state == "unknown" for each in system.protections if each is not meltdown)


@pytest.mark.parametrize(
    ("files", "hypervisor", "container"),
    [
        ({}, "unknown", None),
        ({"sys/class/dmi/id/sys_vendor": "VMware, Inc.", ".dockerenv": ""}, "VMware", "Docker"),
        ({"proc/sys/kernel/osrelease": "5.15.1-microsoft-standard-WSL2"}, "WSL 2", None),
        ({"proc/sys/kernel/osrelease": "4.4.0-19041-Microsoft"}, None, "WSL 1"),
    ],
)
def test_guests(read, files, hypervisor, container):
    system = read({"proc/cpuinfo": cpuinfo(microcode="0x1", flags="hypervisor"), **files})
    assert (system.hypervisor, system.container, system.cpu.microcode) == (
        hypervisor,
        container,
        None,
    )


def test_decimal_microcode(read):
    assert read({"proc/cpuinfo": cpuinfo(microcode="26")}).cpu.microcode == "0x1a"


def test_intel_core_types(read):
    siblings = {
        f"{CPUS}/cpu{n}/topology/thread_siblings_list": s
        for n, s in enumerate(["0-1", "0-1", "2", "3", "4"])
    }
    siblings["sys/devices/cpu_lowpower/cpus"] = "4"
    system = read(
        {"sys/devices/cpu_core/cpus": "0-1", "sys/devices/cpu_atom/cpus": "2,3", **siblings}
    )
    assert system.cpu.core_types == (
        CoreType(name="Performance", cores=1),
        CoreType(name="Efficiency", cores=2),
        CoreType(name="Low-power", cores=1),
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_drivers_of_built_in_controllers(read, tmp_path):
    files = {"sys/drivers/nvme/bind": "", "sys/drivers/nvidia/module/version": "550.1"}
    for slot, kind, driver in (("a", "0x010802", "nvme"), ("b", "0x030000", "nvidia")):
        device = tmp_path / "root/sys/bus/pci/devices" / slot
        device.mkdir(parents=True)
        (device / "driver").symlink_to(tmp_path / "root/sys/drivers" / driver)
        files[f"sys/bus/pci/devices/{slot}/class"] = kind
    system = read(files)
    assert (system.storage_drivers, system.graphics_drivers) == (("nvme",), ("nvidia 550.1",))


def test_a_system_that_hides_everything(tmp_path):
    system = merge(read_state(tmp_path), read_details(tmp_path))
    assert (system.protections, system.boot_switches, system.restart_pending) == ((), None, None)


def test_other_package_managers():
    pacman = "[2026-02-01T10:00:00+0100] [ALPM] upgraded linux-lts (6.6.1-1 -> 6.6.2-1)\n"
    assert installed.parse_package_log(pacman + pacman.replace("-lts", "-firmware")) == [
        Update(name="linux-lts 6.6.2-1", date="2026-02-01")
    ]
    rpm = "package kernel is not installed\n1767225600 kernel-core 6.8.5-301.fc40\n"
    assert installed.parse_rpm_answer(rpm) == [
        Update(name="kernel 6.8.5-301.fc40", date="2026-01-01")
    ]


def test_another_flavour_of_kernel_is_no_pending_restart():
    assert not installed.is_later_kernel("6.9.1-arch1-1", "6.6.2-1-lts")


@pytest.mark.parametrize(
    ("booted", "pending", "skipped"), [(1, True, ()), (2**33, False, ("6.1.0-10-amd64",))]
)
def test_a_later_kernel_is_pending_only_if_it_came_after_the_boot(read, booted, pending, skipped):
    files = {"proc/sys/kernel/osrelease": "6.1.0-9-amd64", "proc/stat": f"cpu 1\nbtime {booted}"}
    system = read(files | {f"lib/modules/6.1.0-{n}-amd64/kernel/a": "" for n in (9, 10)})
    assert (system.restart_pending, system.skipped_kernels) == (pending, skipped)


def test_the_older_kernel_is_the_latest_that_can_be_booted(read, tmp_path):
    files = {f"lib/modules/6.1.0-{n}-amd64/kernel/a": "" for n in (9, 10, 11, 12)}
    read(files | {"proc/sys/kernel/osrelease": "6.1.0-12-amd64"})
    assert older_kernel(tmp_path / "root") is None
    read({f"boot/vmlinuz-6.1.0-{n}-amd64": "" for n in (9, 10, 12)})
    assert older_kernel(tmp_path / "root") == "6.1.0-10-amd64"


@pytest.mark.parametrize(
    ("parts", "name", "threads", "kinds"),
    [
        (["0xd05", "0xd05", "0xd0b"], "Cortex-A55 + Cortex-A76", 3, [2, 1]),
        (["0xd0b"], "Cortex-A76", None, []),  # perhaps an excerpt
        (["0xfff", "0xfff"], "ARM part 0xfff", 2, []),
    ],
)
def test_an_arm_processor_is_named_from_its_part_numbers(parts, name, threads, kinds):
    block = "processor\t: {}\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: {}\n\n"
    cpu = parse_cpuinfo("".join(block.format(*each) for each in enumerate(parts))).cpu
    assert (cpu.name, cpu.threads, cpu.architecture) == (name, threads, "arm64")
    assert [kind.cores for kind in cpu.core_types] == kinds
