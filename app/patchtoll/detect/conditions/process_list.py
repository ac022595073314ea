"""The running programs, and pure parsers for the lists that Windows and macOS give."""

import re
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

# The kernel's threads, and the services that look at each new process or file.
_WINDOWS_SERVANTS = ("system", "registry", "csrss.exe", "msmpeng.exe", "mssense.exe")
_MACOS_SERVANTS = ("syspolicyd", "amfid", "fseventsd")
# SYSTEM_PROCESS_INFORMATION on 64-bit Windows: the next entry's offset; creation, user and kernel
# time; the name's size and address; the process's id and its parent's.
_WINDOWS_ENTRY = struct.Struct("<I28x3qH6xQ8x2Q")
_TICKS_PER_S = 1e7
_PS_LINE = re.compile(r"^ *(\d+) +(\d+) +(\d+):(\d+\.\d+) +(.+)$", re.MULTILINE | re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class Process:
    pid: int
    parent: int
    name: str
    cpu_s: float
    reaped_s: float = 0  # of its children that have ended, where the system adds that up
    started: int = 0  # only Windows needs it: there an orphan keeps its dead parent's id
    serves_tests: bool = False  # our own tests keep it busy


def descendants(processes: Sequence[Process], pid: int) -> set[int]:
    started = {process.pid: process.started for process in processes}
    children = defaultdict(list)
    for process in processes:
        if process.started >= started.get(process.parent, 0):
            children[process.parent].append(process.pid)
    found, waiting = set(), [pid]
    while waiting:
        below = children.pop(waiting.pop(), [])
        found.update(below)
        waiting += below
    return found


def windows_processes(snapshot: bytes, address: int) -> list[Process]:
    """`address` is where Windows wrote the snapshot, as the names are pointers into it."""
    processes, at = [], 0
    while True:
        step, started, user, kernel, size, name_address, pid, parent = _WINDOWS_ENTRY.unpack_from(
            snapshot, at
        )
        name_at = name_address - address
        name = snapshot[name_at : name_at + size].decode("utf-16-le", "replace")
        processes.append(
            Process(
                pid=pid,
                parent=parent,
                name=name,
                cpu_s=(user + kernel) / _TICKS_PER_S,
                started=started,
                serves_tests=name.lower() in _WINDOWS_SERVANTS,
            )
        )
        if not step:
            return processes
        at += step


def macos_processes(listing: str) -> list[Process]:
    """From ps's columns pid, ppid, time and ucomm. Its time is in minutes, however many."""
    return [
        Process(
            pid=int(pid),
            parent=int(parent),
            name=name.strip(),
            cpu_s=int(minutes) * 60 + float(seconds),
            serves_tests=name.strip() in _MACOS_SERVANTS,
        )
        for pid, parent, minutes, seconds, name in _PS_LINE.findall(listing)
    ]
