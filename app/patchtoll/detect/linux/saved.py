"""Any mix of saved Linux outputs: the kernel's own files, and tools that report on them."""

import re
from dataclasses import replace
from functools import reduce

from patchtoll.catalogue.flaws import known_flaws
from patchtoll.detect.linux import dmesg, installed
from patchtoll.detect.linux.checker import parse_checker
from patchtoll.detect.linux.cpuinfo import parse_cpuinfo
from patchtoll.detect.linux.inxi import parse_inxi
from patchtoll.detect.linux.lscpu import parse_lscpu
from patchtoll.detect.linux.status import STATUS_HEAD, continues_status, parse_status
from patchtoll.detect.values import agreeing, merge
from patchtoll.model.system import Protection, Reason, System

_WITH_FOLDER = re.compile(r"/vulnerabilities/+([a-z0-9_]+)(?: *:| <==\n| ) *([A-Z].*)")
_BARE = re.compile(rf"^ *(?:==> )?(?:\./)?([a-z0-9_]+)(?: *:| <==\n| ) *({STATUS_HEAD}.*)", re.M)
_SHORTEST_WRAPPED_LINE, _LONGEST_JOINED_LINE = 45, 1000
_CAT = re.compile(rf"\bcat (.{{1,300}}+)((?:\n *{STATUS_HEAD}.*){{1,40}})")
# A bare state, or one that the kernel logs of a flaw that is newer than PatchToll.
_UNNAMED = re.compile(r"^(?:[A-Z][\w ]{1,40}: )?((?:Vulnerable|Processor vulnerable)\b.*)", re.M)
_MOST_FLAWS = 100

_UNAME = re.compile(r"^ *Linux \S+ (\d+\.\d+\S*) (#.*)", re.MULTILINE)


def rejoin_wrapped_statuses(text: str) -> str:
    """Mail breaks long lines between words, and a status's last words can change its meaning."""
    lines: list[str] = []
    open_status = False
    for line in text.split("\n"):
        is_new = line.startswith(" ") or dmesg.LINE.match(line)
        if open_status and continues_status(line) and not is_new:
            lines[-1] = f"{lines[-1].rstrip()} {line}"
            open_status = len(lines[-1]) < _LONGEST_JOINED_LINE
        else:
            lines.append(line)
            started = re.search(rf": *({STATUS_HEAD}|Not$|Processor$)", line.rstrip())
            open_status = bool(started) and len(line) >= _SHORTEST_WRAPPED_LINE
    return "\n".join(lines)


def _named_by_command(cat: re.Match[str]) -> str:
    """`cat` prints states alone, in the order of its files."""
    names = [name for name in re.findall(r"\w+\*?", cat[1]) if name in known_flaws()]
    statuses = cat[2].strip().split("\n")
    if len(names) != len(statuses) or "*" in cat[1]:
        return cat[0]
    return "".join(
        f"\n{name}:{status.strip()}" for name, status in zip(names, statuses, strict=True)
    )


def _unread(text: str, read: tuple[Protection, ...]) -> tuple[Protection, ...]:
    """Lines that speak of a state but were not understood, so that none is dropped unseen."""
    names = "|".join(name.replace("_", "[_ ]") for name in known_flaws())
    # After inxi's label or the folder's name, a flaw is meant even where nothing follows.
    lines = re.finditer(
        rf"(?i)(?P<label>Type\W{{1,9}}|Vulnerability |/vulnerabilities/)?(?<![\w-])({names})\b"
        rf"(?(label)|[*`\"]{{0,2}} {{0,40}}(?:[:=|] *\S|{STATUS_HEAD})).*",
        text,
    )
    # Names with more capitals are of the kernel's log, which says much else of each flaw.
    found = {line[2].lower().replace(" ", "_"): line[0] for line in lines if line[2][1:].islower()}
    stated = {_letters(each.raw or "") for each in read[:_MOST_FLAWS]}
    for line in dict.fromkeys(_UNNAMED.findall(text)):
        start = _letters(line)  # the rest may be wrapped
        if not any(each.startswith(start) for each in stated):
            found.setdefault("unnamed", line)
    return tuple(
        Protection(id=name, raw=" ".join(line.split())[:100], reason=Reason.UNRECOGNISED)
        for name, line in found.items()
    )


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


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
    text = _CAT.sub(_named_by_command, rejoin_wrapped_statuses(text))
    inxi, checker, log = parse_inxi(text), parse_checker(text), dmesg.parse_dmesg(text)
    text = dmesg.LINE.sub("", text)  # they look like lscpu's
    listed, lscpu = parse_listing(text), parse_lscpu(text)
    stated = (*listed, *(each for tool in (lscpu, inxi) if tool for each in tool.protections))
    agreeing((each.id, (each.state, each.methods)) for each in stated if not each.inferred)
    # The kernel's own words come first, then the tools' copies of them, then what cpuinfo implies.
    parts = [
        System(protections=tuple(listed)) if listed else None,
        lscpu,
        inxi,
        checker,
        log,
        parse_cpuinfo(text),
    ]
    if not any(parts):
        return None
    uname = _UNAME.search(text)
    kernel, version = uname.groups() if uname else (None, None)
    system = reduce(
        merge, filter(None, parts), System(os=installed.parse_os(text, kernel, version))
    )
    system = merge(system, System(protections=_unread(text, system.protections)))
    if installed.wsl_name(system.os.kernel or "") == "WSL 2":
        return replace(system, hypervisor="WSL 2")
    return system
