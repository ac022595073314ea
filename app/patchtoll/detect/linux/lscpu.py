"""The output of lscpu: flat or as a tree, wrapped by the terminal, in any language, or JSON."""

import re

from patchtoll.catalogue.flaws import known_flaws
from patchtoll.detect import values
from patchtoll.detect.linux.cpuinfo import parse_microcode, protections_from_flags
from patchtoll.detect.linux.status import STATUS_HEAD, continues_status, parse_status
from patchtoll.model.system import UNNAMED_HYPERVISOR, CoreType, Cpu, Protection, System

_Rows = list[tuple[str, str]]
_ROW = re.compile(r" *([^:]{1,60}): *")
_JSON_ROW = re.compile(r'"field": *"([^"]*):",\s*"data": *"([^"]*)"')
# Labels are translated and values are not, so other facts are found by their values.
_NAME = re.compile(
    r"Model name|Nom de modèle|Modellname|Nombre del modelo|Nome do modelo|Имя модели"
    r"|型号名称|モデル名|모델 이름"
)
_THREADS = re.compile(r"CPU(\(s\))?|Processeur\(s\)")
_THREADS_PER_CORE = re.compile(
    r"Thread\(s\) p\w+ \w+|Hilo.* por núcleo|Потоков на ядро|每个核的线程数|コアあたりのスレッド数"
    r"|코어 ?당 스레드.*"
)
_CORES_PER_GROUP = re.compile(r"Core\(s\) per (socket|cluster)")
_ARCHITECTURES = re.compile(
    r"x86_64|i[3-6]86|aarch64|armv\d+l|riscv64|ppc64(le)?|s390x|loongarch64"
)
_X86_VENDORS = re.compile(r"GenuineIntel|AuthenticAMD|HygonGenuine|CentaurHauls")
_X86_NAMES = re.compile(r"(\d+th Gen )?(Intel|AMD)[ (].*")
_HYPERVISORS = {"Microsoft": "Hyper-V", "Oracle": "VirtualBox"}


def parse_lscpu(text: str) -> System | None:
    rows = _JSON_ROW.findall(text) or _unwrapped_rows(text)
    protections, labelled = _protections(rows), dict(rows)
    architecture = _by_value(rows, _ARCHITECTURES)
    threads = values.count(_by_label(rows, _THREADS))
    if not protections and not (threads and (architecture or _by_label(rows, _NAME))):
        return None
    flags = next((value for label, value in rows if value.startswith("fpu ")), "").split()
    vendor = labelled.get("Hypervisor vendor")
    wsl_1 = vendor == "Windows Subsystem for Linux"
    hypervisor = _HYPERVISORS.get(vendor or "", vendor) or (
        UNNAMED_HYPERVISOR if "hypervisor" in flags else None
    )
    return System(
        cpu=_cpu(rows, architecture, threads, guest=hypervisor is not None),
        protections=protections or protections_from_flags([], flags, None),
        hypervisor=None if wsl_1 else hypervisor,
        container="WSL 1" if wsl_1 else None,
    )


def _unwrapped_rows(text: str) -> _Rows:
    """A line that starts under the previous value continues it, perhaps in mid-word."""
    rows: list[tuple[str, list[str]]] = []
    value_column = None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        if value_column and indent >= value_column and line.strip():
            rows[-1][1].append(line[value_column:])
        elif value_column and indent and _goes_on(rows[-1][1], line):
            rows[-1][1].append(line[indent:])
        elif match := _ROW.match(line):
            value = line[match.end() :]
            rows.append((match[1].strip(), [value]))
            value_column = match.end() if value else None
        else:
            value_column = None
    return [(label, "".join(parts).strip()) for label, parts in rows]


def _goes_on(parts: list[str], line: str) -> bool:
    """Where a web page has collapsed the indentation, only its first word can tell."""
    if not parts[0].startswith(("Mitigation", "Vulnerable")) or not line.strip():
        return False
    word = line.split()[0]
    return continues_status(word) or continues_status(parts[-1].rpartition(" ")[2] + word)


def _by_label(rows: _Rows, pattern: re.Pattern[str]) -> str | None:
    return next((value for label, value in rows if pattern.fullmatch(label)), None)


def _by_value(rows: _Rows, pattern: re.Pattern[str]) -> str | None:
    return next((value for label, value in rows if pattern.fullmatch(value)), None)


def _cpu(rows: _Rows, architecture: str | None, threads: int | None, guest: bool) -> Cpu:
    labelled = dict(rows)
    named = (values.tidy(value) for label, value in rows if _NAME.fullmatch(label))
    names = list(dict.fromkeys(filter(None, named)))
    counts = [values.count(value) for label, value in rows if _CORES_PER_GROUP.fullmatch(label)]
    per_core = values.count(_by_label(rows, _THREADS_PER_CORE))
    vendor = _by_value(rows, _X86_VENDORS) or values.tidy(labelled.get("Vendor ID"))
    online = _online_threads(labelled) or threads
    return Cpu(
        name=" + ".join(names) or values.tidy(_by_value(rows, _X86_NAMES)),
        vendor=vendor,
        architecture=values.architecture(architecture),
        cores=online if per_core == 1 else _cores_of_sockets(rows),
        threads=online,
        core_types=tuple(
            CoreType(name=name, cores=count) for name, count in zip(names, counts, strict=True)
        )
        if len(names) == len(counts) > 1
        else (),
        smt=per_core > 1 if per_core else None,
        microcode=parse_microcode(labelled.get("Microcode version"), guest),
    )


def _cores_of_sockets(rows: _Rows) -> int | None:
    """Intel's efficiency cores have one thread each, so threads cannot simply be divided."""
    per_socket = _by_label(rows, re.compile(r"(Core|Cœur|Kern)\(\w\) p\w+ (socket|Sockel|Socket)"))
    sockets = _by_label(rows, re.compile(r"Socket\(s\)|Sockel"))
    return (values.count(per_socket) or 0) * (values.count(sockets) or 0) or None


def _online_threads(labelled: dict[str, str]) -> int | None:
    """CPU(s) also counts the threads that `nosmt` took offline."""
    spans = re.findall(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", labelled.get("On-line CPU(s) list", ""))
    return sum(max(0, int(last or first) - int(first)) + 1 for first, last in spans) or None


def _protections(rows: _Rows) -> tuple[Protection, ...]:
    statuses = [
        (_flaw_id(label), value)
        for label, value in rows
        if not label.islower() and "/" not in label and re.match(STATUS_HEAD, value)
    ]
    if not any(flaw_id in known_flaws() for flaw_id, value in statuses):
        return ()
    return tuple(parse_status(flaw_id, value) for flaw_id, value in statuses if flaw_id)


def _flaw_id(label: str) -> str | None:
    """The file's name follows a word for "Vulnerability", and starts at the last capital."""
    match = re.search(r"[A-Z][a-z0-9 ]*$", label)
    if not match or match[0].startswith(("Status", "Hypervisor")):
        return None
    return match[0].lower().replace(" ", "_")
