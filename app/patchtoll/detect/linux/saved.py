"""Any mix of saved Linux outputs: a sysfs listing, lscpu, cpuinfo, os-release and uname -a."""

import re
from dataclasses import replace
from functools import reduce

from patchtoll.catalogue.flaws import known_flaws
from patchtoll.detect.linux import installed
from patchtoll.detect.linux.cpuinfo import parse_cpuinfo
from patchtoll.detect.linux.lscpu import parse_lscpu
from patchtoll.detect.linux.status import STATUS_HEAD, parse_status
from patchtoll.detect.values import agreeing, merge
from patchtoll.model.system import Protection, System

_WITH_FOLDER = re.compile(r"/vulnerabilities/+([a-z0-9_]+)(?: *:| <==\n| ) *([A-Z].*)")
_BARE = re.compile(rf"^ *(?:==> )?(?:\./)?([a-z0-9_]+)(?: *:| <==\n| ) *({STATUS_HEAD}.*)", re.M)
# What a status goes on to say after its head, and so what the rest of a wrapped one holds.
_STATUS_WORDS = frozenset(
    """
    __user affected aligned always amd and asm attempted automatic avx barriers before bhb bhi
    bhi_dis_s boundary branch buffers but bypass cache clear conditional cpu csv2 dependent disabled
    ebpf eibrs enabled enhanced ept exit file filling flush flushes forced full generic hardening
    host huge hypervisor ibpb ibrs ibrs_fw inversion kernel kvm lfence loaded locked loop microcode
    minimal mitigated mitigation mitigations module necessary no not on only pages pbrsb pointer
    prctl predictor protection pte pti register ret retpoline retpolines return rsb safe
    sanitization seccomp sequence smt speculative split state status stibp store stuffing sw swapgs
    thunk thunks to tsx unknown unprivileged unsupported untrained user usercopy userspace via vm
    vmexit vmx vulnerable with
    """.split()  # noqa: SIM905
)
_SHORTEST_WRAPPED_LINE = 45

_UNAME = re.compile(r"^ *Linux \S+ (\d+\.\d+\S*) (#.*)", re.MULTILINE)


def rejoin_wrapped_statuses(text: str) -> str:
    """Mail breaks long lines between words, and a status's last words can change its meaning."""
    lines: list[str] = []
    open_status = False
    for line in text.split("\n"):
        words = set(re.findall(r"\w+", line.lower()))
        if open_status and words and words <= _STATUS_WORDS and not line.startswith(" "):
            lines[-1] = f"{lines[-1].rstrip()} {line}"
        else:
            lines.append(line)
            started = re.search(rf": *({STATUS_HEAD}|Not$|Processor$)", line.rstrip())
            open_status = bool(started) and len(line) >= _SHORTEST_WRAPPED_LINE
    return "\n".join(lines)


def parse_listing(text: str) -> list[Protection]:
    bare = _BARE.findall(text)
    # Without the folder's name, it takes one familiar flaw to show what the lines are.
    if not any(name in known_flaws() for name, status in bare):
        bare = []
    return [parse_status(name, status) for name, status in (*_WITH_FOLDER.findall(text), *bare)]


def cpu_numbers(text: str | None) -> list[int]:
    """The kernel's list of CPUs, such as 0-3,8."""
    spans = (span.partition("-") for span in (text or "").split(",") if span)
    return [
        cpu for first, _dash, last in spans for cpu in range(int(first), int(last or first) + 1)
    ]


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
    system = reduce(
        merge, filter(None, parts), System(os=installed.parse_os(text, kernel, version))
    )
    return (
        replace(system, hypervisor="WSL 2")
        if installed.wsl_name(kernel or "") == "WSL 2"
        else system
    )
