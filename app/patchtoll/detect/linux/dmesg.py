"""What the kernel logs as it starts. It is silent on a flaw that the processor does not have."""

import re

from patchtoll.detect import values
from patchtoll.detect.linux import installed
from patchtoll.detect.linux.status import STATUS_HEAD, parse_status
from patchtoll.model.system import Cpu, Os, Protection, Reason, System

# The prefixes of arch/x86/kernel/cpu/bugs.c.
_FLAWS = {
    "Spectre V1": "spectre_v1",
    "Spectre V2": "spectre_v2",
    "Speculative Store Bypass": "spec_store_bypass",
    "L1TF": "l1tf",
    "MDS": "mds",
    "TAA": "tsx_async_abort",
    "SRBDS": "srbds",
    "MMIO Stale Data": "mmio_stale_data",
    "RETBleed": "retbleed",
    "GDS": "gather_data_sampling",
    "Speculative Return Stack Overflow": "spec_rstack_overflow",
    "Register File Data Sampling": "reg_file_data_sampling",
    "ITS": "indirect_target_selection",
    "Transient Scheduler Attacks": "tsa",
    "VMSCAPE": "vmscape",
}
NAMES = "|".join(_FLAWS)
LINE = re.compile(rf"\b({NAMES})(?: mitigation)? ?: (?:User space: .*|({STATUS_HEAD}.*))")
# Other lines, each with what the flaw's file would say.
_MEANINGS = {
    "page tables isolation: enabled": ("meltdown", "Mitigation: PTI"),
    "detected: Kernel page table isolation": ("meltdown", "Mitigation: PTI"),
    "page tables isolation: disabled on command line": ("meltdown", "Vulnerable"),
    "L1TF mitigation not effective": ("l1tf", "Vulnerable"),
    "No mitigation for L1TF": ("l1tf", "Vulnerable"),
    "Unprivileged eBPF is enabled with eIBRS": (
        "spectre_v2",
        "Vulnerable: eIBRS with unprivileged eBPF",
    ),
}
# Warnings, each with what it adds to a state. Alone, one shows only that the flaw is there.
_GAPS = {
    "System may be vulnerable to spectre v2": ("spectre_v2", " - vulnerable module loaded"),
    "leaves CPU vulnerable to RETBleed": ("retbleed", ""),
    "MDS CPU bug present and SMT on": ("mds", "; SMT vulnerable"),
    "TAA CPU bug present and SMT on": ("tsx_async_abort", "; SMT vulnerable"),
    "MMIO Stale Data CPU bug present and SMT on": ("mmio_stale_data", "; SMT vulnerable"),
    "IBPB-extending microcode not applied": ("spec_rstack_overflow", ", no microcode"),
}
# The compiler's version comes before the "#", and may be Debian's too.
_VERSION = re.compile(r"^Linux version (\d\S{1,99}) [^#\n]*#?(.*)", re.MULTILINE)
_COMMAND_LINE = re.compile(r"^((?:Kernel c|C)ommand line): (.*)", re.MULTILINE)


def parse_dmesg(text: str) -> System | None:
    stated = [(_FLAWS[name], status.strip()) for name, status in LINE.findall(text) if status]
    meant = [meaning for phrase, meaning in _MEANINGS.items() if phrase in text]
    statuses = values.agreeing(stated) | values.agreeing(meant)
    versions = _VERSION.findall(text)
    if not statuses and not versions:
        return None
    warned = []
    for phrase, (flaw_id, gap) in _GAPS.items():
        if phrase in text and flaw_id not in statuses:
            warned.append(Protection(id=flaw_id, raw=phrase, reason=Reason.AFFECTED))
        elif phrase in text and gap not in statuses[flaw_id]:
            statuses[flaw_id] += gap
    # A log of several boots would lend one's protections to another, which logs none that are off.
    values.agreeing(("Linux", release) for release, _rest in versions)
    switches = values.agreeing(
        (label, installed.parse_boot_switches(line)) for label, line in _COMMAND_LINE.findall(text)
    )
    cpu = re.search(r"CPU0: (.{1,100}?) \(fam", text)
    return System(
        cpu=Cpu(name=values.tidy(cpu[1]) if cpu else None),
        os=installed.parse_os("", *versions[0]) if versions else Os(),
        protections=(*(parse_status(*status) for status in statuses.items()), *warned),
        # The second is the loader's alone, without the switches that are built in.
        boot_switches=switches.get("Kernel command line", switches.get("Command line")),
    )
