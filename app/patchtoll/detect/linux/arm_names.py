"""Names for the numbers that ARM processors report, as in the kernel's asm/cputype.h."""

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
