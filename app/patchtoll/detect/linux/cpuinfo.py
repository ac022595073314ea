"""/proc/cpuinfo: the processor, and what old kernels say about its flaws."""

import re
from collections import Counter

from patchtoll.catalogue.flaws import known_flaws
from patchtoll.detect import values
from patchtoll.model.system import (
    UNNAMED_HYPERVISOR,
    CoreType,
    Cpu,
    Protection,
    ProtectionState,
    Reason,
    System,
)

# Names for the numbers that ARM processors report, as in the kernel's asm/cputype.h.
_VENDORS = {
    0x41: "ARM",
    0x42: "Broadcom",
    0x43: "Cavium",
    0x46: "Fujitsu",
    0x48: "HiSilicon",
    0x4E: "NVIDIA",
    0x51: "Qualcomm",
    0x53: "Samsung",
    0x61: "Apple",
    0x6D: "Microsoft",
    0xC0: "Ampere",
}
# Apple numbers each chip's efficiency core, and then its performance core.
_APPLE_CHIPS = {
    0x22: "M1",
    0x24: "M1 Pro",
    0x28: "M1 Max",
    0x32: "M2",
    0x34: "M2 Pro",
    0x38: "M2 Max",
}
_CORES = {
    0x41: {
        0xC07: "Cortex-A7",
        0xC09: "Cortex-A9",
        0xC0F: "Cortex-A15",
        0xD03: "Cortex-A53",
        0xD04: "Cortex-A35",
        0xD05: "Cortex-A55",
        0xD07: "Cortex-A57",
        0xD08: "Cortex-A72",
        0xD09: "Cortex-A73",
        0xD0A: "Cortex-A75",
        0xD0B: "Cortex-A76",
        0xD0C: "Neoverse-N1",
        0xD0D: "Cortex-A77",
        0xD40: "Neoverse-V1",
        0xD41: "Cortex-A78",
        0xD42: "Cortex-A78AE",
        0xD44: "Cortex-X1",
        0xD46: "Cortex-A510",
        0xD47: "Cortex-A710",
        0xD48: "Cortex-X2",
        0xD49: "Neoverse-N2",
        0xD4B: "Cortex-A78C",
        0xD4C: "Cortex-X1C",
        0xD4D: "Cortex-A715",
        0xD4E: "Cortex-X3",
        0xD4F: "Neoverse-V2",
        0xD80: "Cortex-A520",
        0xD81: "Cortex-A720",
        0xD82: "Cortex-X4",
        0xD84: "Neoverse-V3",
        0xD85: "Cortex-X925",
        0xD87: "Cortex-A725",
        0xD8E: "Neoverse-N3",
    },
    0x43: {0x0A1: "ThunderX", 0x0AF: "ThunderX2"},
    0x46: {0x001: "A64FX"},
    0x48: {0xD01: "Kunpeng 920"},
    0x4E: {0x003: "Denver 2", 0x004: "Carmel"},
    0x51: {0x001: "Oryon", 0x804: "Kryo 4xx Gold", 0x805: "Kryo 4xx Silver"},
    0x61: {
        part + offset: f"Apple {chip} ({kind} core)"
        for part, chip in _APPLE_CHIPS.items()
        for offset, kind in enumerate(("efficiency", "performance"))
    },
    0x6D: {0xD49: "Azure Cobalt 100"},
    0xC0: {0xAC3: "AmpereOne", 0xAC4: "AmpereOne"},
}

_Block = dict[str, str]
# Names in the `bugs` line that are not those of the flaw's file.
_BUG_FLAWS = {
    "cpu_meltdown": "meltdown",
    "cpu_insecure": "meltdown",
    "swapgs": "spectre_v1",
    "bhi": "spectre_v2",
    "eibrs_pbrsb": "spectre_v2",
    "spectre_v2_user": "spectre_v2",
    "taa": "tsx_async_abort",
    "mmio_unknown": "mmio_stale_data",
    "srso": "spec_rstack_overflow",
    "rfds": "reg_file_data_sampling",
    "its": "indirect_target_selection",
    "gds": "gather_data_sampling",
}


def arm_vendor(implementer: str) -> str | None:
    return _VENDORS.get(_number(implementer))


def arm_core_name(implementer: str, part: str) -> str:
    name = _CORES.get(_number(implementer), {}).get(_number(part))
    return name or f"{arm_vendor(implementer) or 'ARM'} part {part}"


def _number(text: str) -> int:
    try:
        return int(text, 16)
    except ValueError:
        return -1


def parse_cpuinfo(text: str) -> System | None:
    blocks = _processor_blocks(text)
    if not blocks:
        return None
    first = blocks[0]
    flags = first.get("flags", "").split()
    guest = "hypervisor" in flags
    cpu = _arm_cpu(blocks) if "cpu part" in first else _cpu(blocks, flags)
    hyper_v = first.get("microcode") == "0xffffffff"
    return System(
        cpu=cpu,
        protections=protections_from_flags(first.get("bugs", "").split(), flags, cpu.vendor),
        hypervisor="Hyper-V" if guest and hyper_v else UNNAMED_HYPERVISOR if guest else None,
    )


def parse_microcode(text: str | None, guest: bool) -> str | None:
    """Hexadecimal, except on kernels of the 2.6.32 era."""
    if text and re.fullmatch(r"0x[0-9a-fA-F]{1,16}", text):
        return values.microcode(int(text, 16), guest)
    return values.microcode(values.count(text), guest)


def _processor_blocks(text: str) -> list[_Block]:
    blocks: list[_Block] = [{}]
    for line in text.splitlines():
        label, colon, value = line.partition(":")
        label = label.strip()
        if label == "processor":
            blocks.append({})
        # lscpu has a "Model name" too; here only ARM's labels have capitals.
        if colon and (label.islower() or label.startswith("CPU ")):
            blocks[-1].setdefault(label.lower(), value.strip())
    return [
        block for block in blocks if block.keys() & {"vendor_id", "model name", "cpu part", "bugs"}
    ]


def _cpu(blocks: list[_Block], flags: list[str]) -> Cpu:
    first = blocks[0]
    # People often send one processor's block, which still counts its package's cores.
    packages = len({block.get("physical id") for block in blocks})
    cores, siblings = values.count(first.get("cpu cores")), values.count(first.get("siblings"))
    return Cpu(
        name=values.tidy(first.get("model name")),
        vendor=values.tidy(first.get("vendor_id")),
        architecture="x86_64" if "lm" in flags else None,
        cores=cores * packages if cores else None,
        threads=max(len(blocks), siblings * packages) if siblings else None,
        smt=siblings > cores if cores and siblings else None,
        microcode=parse_microcode(first.get("microcode"), "hypervisor" in flags),
    )


def _arm_cpu(blocks: list[_Block]) -> Cpu:
    implementer = blocks[0].get("cpu implementer", "")
    kinds = Counter(
        arm_core_name(block.get("cpu implementer", ""), block["cpu part"])
        for block in blocks
        if "cpu part" in block
    )
    # One block may be an excerpt, and says nothing of the other cores.
    threads = len(blocks) if len(blocks) > 1 else None
    return Cpu(
        name=" + ".join(kinds),
        vendor=arm_vendor(implementer),
        architecture="arm64" if blocks[0].get("cpu architecture") == "8" else None,
        threads=threads,
        core_types=tuple(CoreType(name=name, cores=cores) for name, cores in kinds.items())
        if len(kinds) > 1
        else (),
    )


def protections_from_flags(
    bugs: list[str], flags: list[str], vendor: str | None
) -> tuple[Protection, ...]:
    """`bugs` lists what the processor has, patched or not, among unrelated errata."""
    found: dict[str, Protection] = {}
    for bug in bugs:
        flaw_id = _BUG_FLAWS.get(bug, bug)
        if flaw_id in known_flaws():
            reason = Reason.VENDOR_SILENT if bug == "mmio_unknown" else Reason.AFFECTED
            found.setdefault(flaw_id, Protection(id=flaw_id, raw=f"bugs: {bug}", reason=reason))
    if meltdown := _meltdown(bugs, flags, vendor):
        found["meltdown"] = meltdown
    return tuple(found.values())


def _meltdown(bugs: list[str], flags: list[str], vendor: str | None) -> Protection | None:
    bug = next((name for name in bugs if _BUG_FLAWS.get(name) == "meltdown"), None)
    isolation = next((flag for flag in flags if flag in ("pti", "kaiser")), None)
    # cpu_insecure was at first set on AMD too. A kernel that knows Spectre knows Meltdown.
    immune = vendor == "AuthenticAMD" if bug else "spectre_v1" in bugs
    if immune:
        state = ProtectionState.NOT_AFFECTED
    elif isolation:
        state = ProtectionState.MITIGATED
    elif bug and "fpu" in flags:
        state = ProtectionState.VULNERABLE
    else:
        return None
    return Protection(
        id="meltdown",
        state=state,
        methods=("PTI",) if isolation else (),
        inferred=True,
        raw=f"bugs: {bug or 'no cpu_meltdown'}; flags: {isolation or 'no pti'}",
        reason=Reason.ON_ANYWAY if immune and isolation else None,
    )
