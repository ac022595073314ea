"""Saved listings of the vulnerabilities folder, as grep, head and tail print them."""

import re

from patchtoll.catalogue.flaws import known_flaws
from patchtoll.detect.linux.status import STATUS_HEAD, parse_status
from patchtoll.model.system import Protection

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
