"""Reading a running Linux system. `root` lets tests supply a tree of their own."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from patchtoll.detect import values
from patchtoll.detect.linux import graphics, installed, settings
from patchtoll.detect.linux.cpuinfo import parse_cpuinfo
from patchtoll.detect.linux.saved import cpu_numbers
from patchtoll.detect.linux.status import parse_status
from patchtoll.detect.reading import (
    attempt,
    changed_at,
    exists,
    file_text,
    listing,
    program_output,
    real_path,
)
from patchtoll.detect.values import merge
from patchtoll.model.system import UNNAMED_HYPERVISOR, CoreType, Cpu, System, Update

_ROOT = Path("/")
_CPUS = "sys/devices/system/cpu"
_RPM_LIMIT_S = 1.5
_PCI_STORAGE, _PCI_GRAPHICS = "0x01", "0x03"
_INTEL_CORE_KINDS = {
    "cpu_core": "Performance",
    "cpu_atom": "Efficiency",
    "cpu_lowpower": "Low-power",
}
_CONTAINER_SIGNS = {
    ".dockerenv": "Docker",
    "run/.containerenv": "Podman",
    ".flatpak-info": "Flatpak",
    "run/secrets/kubernetes.io": "Kubernetes",
}
# What is installed, not what is running: a list of processes differs from minute to minute.
_SECURITY_SIGNS = {
    "sys/fs/selinux/enforce": "SELinux",
    "opt/CrowdStrike": "CrowdStrike Falcon",
    "opt/microsoft/mdatp": "Microsoft Defender",
    "opt/sentinelone": "SentinelOne",
    "opt/sophos-spl": "Sophos",
    "opt/eset": "ESET",
    "opt/carbonblack": "Carbon Black",
    "opt/Elastic/Endpoint": "Elastic Defend",
    "usr/sbin/clamonacc": "ClamAV",
    "usr/sbin/auditd": "auditd",
    "usr/sbin/fapolicyd": "fapolicyd",
}
_NOT_SCANNERS = {"AppArmor", "SELinux", "auditd", "fapolicyd"}


def read_state(root: Path = _ROOT) -> System:
    kernel = file_text(root / "proc/sys/kernel/osrelease")
    release = file_text(root / "etc/os-release") or file_text(root / "usr/lib/os-release")
    statuses = ((path.name, file_text(path)) for path in listing(root / _CPUS / "vulnerabilities"))
    reported = System(
        os=installed.parse_os(release or "", kernel, file_text(root / "proc/sys/kernel/version")),
        protections=tuple(parse_status(name, text) for name, text in statuses if text),
    )
    described = parse_cpuinfo(file_text(root / "proc/cpuinfo") or "") or System()
    system = merge(reported, described)
    smt = {"0": False, "1": True}.get(file_text(root / _CPUS / "smt/active") or "", system.cpu.smt)
    return replace(
        system,
        cpu=replace(system.cpu, smt=smt),
        hypervisor=_hypervisor(root, kernel or "", described),
        container=_container(root, kernel or ""),
    )


def read_details(root: Path = _ROOT) -> System:
    command_line = file_text(root / "proc/cmdline")
    new_kernel, skipped = attempt(lambda: _later_kernels(root), None) or (None, None)
    flags = (root / "run/reboot-required", root / "run/reboot-needed")
    details = System(
        cpu=Cpu(core_types=attempt(lambda: _intel_core_types(root), ())),
        model=_model(root),
        firmware=values.tidy(_dmi(root, "bios_version")),
        boot_switches=None if command_line is None else installed.parse_boot_switches(command_line),
        security_software=_security_software(root),
        storage_drivers=attempt(lambda: _drivers(root, _PCI_STORAGE, "block/[vxm]*"), None),
        graphics_drivers=attempt(lambda: _drivers(root, _PCI_GRAPHICS, "class/drm/card?"), None),
        restart_pending=any(map(exists, flags)) or new_kernel,
        skipped_kernels=skipped,
        updates=attempt(lambda: _updates(root), ()),
    )
    if set(details.security_software or ()) - _NOT_SCANNERS:
        details = replace(details, scanner_versions=settings.read_scanner_versions())
    for read in (settings.read_settings, graphics.read_graphics):
        details = merge(details, attempt(partial(read, root), System()))
    if _container(root, ""):  # it sees the host's graphics chip, but may not be allowed to use it
        details = replace(details, software_rendering=None)
    return details


def _dmi(root: Path, name: str) -> str | None:
    return file_text(root / "sys/class/dmi/id" / name)


def _model(root: Path) -> str | None:
    maker = _dmi(root, "sys_vendor")
    # Lenovo keeps a type code in the product's name, and "ThinkPad T480" in its version.
    family = values.tidy(_dmi(root, "product_version")) if maker == "LENOVO" else None
    board = file_text(root / "sys/firmware/devicetree/base/model")
    return values.computer_model(maker, family or _dmi(root, "product_name")) or values.tidy(board)


def _hypervisor(root: Path, kernel: str, described: System) -> str | None:
    if wsl := installed.wsl_name(kernel):
        return wsl if wsl == "WSL 2" else None
    if described.cpu.architecture == "x86_64" and not described.hypervisor:
        return None
    clocks = file_text(root / "sys/devices/system/clocksource/clocksource0/available_clocksource")
    named = values.hypervisor_of_model(_dmi(root, "sys_vendor"), _dmi(root, "product_name"))
    if named in (None, "QEMU") and "kvm-clock" in (clocks or ""):
        return "KVM"
    if file_text(root / "sys/hypervisor/type") == "xen":
        return "Xen"
    if described.hypervisor == UNNAMED_HYPERVISOR and "hyperv" in (clocks or ""):
        return "Hyper-V"
    return named or described.hypervisor


def _container(root: Path, kernel: str) -> str | None:
    for path, name in _CONTAINER_SIGNS.items():
        if exists(root / path):
            return name
    if wsl := installed.wsl_name(kernel):  # systemd calls both versions a container
        return wsl if wsl == "WSL 1" else None
    return values.tidy(file_text(root / "run/systemd/container"))


def _intel_core_types(root: Path) -> tuple[CoreType, ...]:
    kinds = []
    for unit, name in _INTEL_CORE_KINDS.items():
        cores = {
            file_text(root / _CPUS / f"cpu{number}/topology/thread_siblings_list")
            for number in cpu_numbers(file_text(root / "sys/devices" / unit / "cpus"))
        }
        if cores:
            kinds.append(CoreType(name=name, cores=None if None in cores else len(cores)))
    return tuple(kinds) if len(kinds) > 1 else ()


def _security_software(root: Path) -> tuple[str, ...]:
    names = [name for path, name in _SECURITY_SIGNS.items() if exists(root / path)]
    if file_text(root / "sys/module/apparmor/parameters/enabled") == "Y":
        names.append("AppArmor")
    return tuple(sorted(names))


def _drivers(root: Path, pci_class: str, other_devices: str) -> tuple[str, ...] | None:
    """Of built-in controllers, so that plugging in a USB stick is no change."""
    devices = [
        device
        for device in listing(root / "sys/bus/pci/devices")
        if (file_text(device / "class") or "").startswith(pci_class)
        and file_text(device / "removable") != "removable"
    ] or [path / "device" for path in listing(root / "sys", other_devices)]
    names = set()
    for driver in (device / "driver" for device in devices):
        if exists(driver):
            version = file_text(driver / "module/version")
            names.add(" ".join(filter(None, (real_path(driver).name, version))))
    return tuple(sorted(names)) or None


def _kernels(root: Path) -> tuple[str, list[Path]]:
    """The running one, and the installed ones' folders. A container has its host's."""
    kernel = file_text(root / "proc/sys/kernel/osrelease") or ""
    if not kernel or _container(root, kernel) or installed.wsl_name(kernel):
        return kernel, []
    return kernel, [path.parent for path in listing(root / "lib/modules", "*/kernel")]


def _later_kernels(root: Path) -> tuple[bool | None, tuple[str, ...] | None]:
    """Whether one awaits a restart; and those that this boot could have had, and passed over."""
    kernel, folders = _kernels(root)
    if not folders:
        return None, None
    btime = re.search(r"^btime ([0-9]+)", file_text(root / "proc/stat") or "", re.MULTILINE)
    booted = int(btime[1]) if btime else 0
    later = [path for path in folders if installed.is_later_kernel(path.name, kernel)]
    # Not mtime, which rpm sets to the day when the package was built.
    skipped = tuple(path.name for path in later if changed_at(path / "kernel") < booted)
    return len(later) > len(skipped), skipped


def older_kernel(root: Path = _ROOT) -> str | None:
    """The latest that can still be booted, of those before the running one."""
    kernel, folders = _kernels(root)
    found = None
    for path in folders:
        images = (path / "vmlinuz", root / f"boot/vmlinuz-{path.name}")
        older = installed.is_later_kernel(kernel, path.name) and any(map(exists, images))
        if older and (found is None or installed.is_later_kernel(path.name, found)):
            found = path.name
    return found


def _updates(root: Path) -> tuple[Update, ...]:
    updates = []
    for log in ("dpkg.log", "dpkg.log.1", "pacman.log"):
        updates += installed.parse_package_log(file_text(root / "var/log" / log) or "")
    has_database = any(exists(root / path) for path in ("var/lib/rpm", "usr/lib/sysimage/rpm"))
    if not updates and has_database:
        command = ["rpm", "-q", "--queryformat", installed.RPM_FORMAT, *installed.RPM_PACKAGES]
        updates = installed.parse_rpm_answer(program_output(command, _RPM_LIMIT_S) or "")
    return values.newest_updates(updates)
