"""The text that CrystalDiskMark copies or saves, and KDiskMark's, which is laid out alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from patchtoll.importers.draft import Draft
from patchtoll.importers.numbers import NUMBER, in_bytes, read_date
from patchtoll.importers.reports import (
    UNSHOWN,
    Settings,
    decimal,
    empty_section,
    figure,
    job_code,
    read_lines,
)
from patchtoll.model.system import Os, OsFamily, System

ROW = r"(?:\d\)|Read|Write|\d[Ki]{1,2}B) ?:\s{1,9}\d{1,6}[.,]\d{3} MB/s"
SIGN = rf"{ROW}|DiskMark \d[\w. ]{{1,60}}\(C\)|KDiskMark \(\d"

_BANNER = re.compile(r"(CrystalDiskMark|KDiskMark) \(?((\d{1,2})\.\d[\d.]{0,8})")
_SECTION = re.compile(r"\[(Read|Write|Mix)\](?: Read (\d{1,3})%)?")
_RATE = re.compile(
    r"\b(?P<pattern>Sequential|Random|SEQ|RND)(?: (?P<direction>Read|Write))?"
    r"(?: ?(?P<block>\d{1,4}) ?(?P<prefix>[KM])i?B)?"
    r"(?: ?\((?:QD?= ?(?P<depth>\d{1,4}))?,? ?(?:T= ?(?P<threads>\d{1,3}))?\))?"
    rf" ?: ?(?P<rate>{NUMBER}) MB/s"
)
_FILE = re.compile(r"\bTest(?: Size)? ?: (\d{1,6}) ?([MG])i?B")
_WINDOWS = re.compile(r"\bOS ?: (Windows [\w .]{1,60}?) ?\[\d{1,2}\.\d Build (\d{1,6})\]")


@dataclass
class _Report:
    tool: str = "CrystalDiskMark"
    version: str | None = None
    rates: dict[tuple[str, tuple[tuple[str, int], ...]], float] = field(default_factory=dict)
    footer: list[str] = field(default_factory=list)


def read(text: str) -> Iterator[Draft]:
    return read_lines(text, _drafts)


def _drafts(lines: Iterator[str]) -> Iterator[Draft]:
    report, section = _Report(), ""
    for line in lines:
        if row := _RATE.search(line):
            key = _test(row, section)
            if re.search(r"\d [KM]iB \(Q", line):  # only KDiskMark has this space
                report.tool = "KDiskMark"
            if key in report.rates or report.footer:
                yield _draft(report)
                report = _Report(report.tool, report.version)
            report.rates[key] = decimal(row["rate"])
        elif banner := _BANNER.search(line):
            yield from [_draft(report)] if report.rates else ()
            report, section = _Report(banner[1], banner[2]), ""
        elif heading := _SECTION.search(line):
            section = f"mix of {heading[2]}% reads" if heading[2] else heading[1]
        elif report.rates and re.search(r"\b(?:Test(?: Size)?|Mode|Date|OS|Target) ?:", line):
            report.footer += [line] if report.footer or _FILE.search(line) else []
    yield from [_draft(report)] if report.rates or report.version else ()


def _test(row: re.Match[str], section: str) -> tuple[str, tuple[tuple[str, int], ...]]:
    pattern = "sequential" if row["pattern"][0] == "S" else "random"
    block = round(in_bytes(int(row["block"]), row["prefix"])) if row["block"] else 0
    depth, threads = int(row["depth"] or 0), int(row["threads"] or 0)
    name = f"{pattern} {row['direction'] or section}".strip().lower()
    return name, (("block_bytes", block), ("depth", depth), ("threads", threads))


def _draft(report: _Report) -> Draft:
    source, footer = report.tool.lower(), "\n".join(report.footer[:7])
    # Without [Read] or [Write] above it, a row could be either. A test that was not run shows 0.
    rates = {key: rate for key, rate in report.rates.items() if rate and " " in key[0]}
    if not rates:
        return empty_section(source, report.tool)
    size, drive = _FILE.search(footer), re.search(r"\[([A-Z]): \d", footer)
    notes: set[str] = set()
    target = re.search(r"Target ?: (/\S*)", footer)  # KDiskMark's folder
    shared: Settings = {
        "file_bytes": round(in_bytes(int(size[1]), size[2])) if size else UNSHOWN,
        "drive": drive[1] if drive else job_code(target[1], notes) if target else UNSHOWN,
        # All zeros or ones, which some drives compress.
        "plain_data": "Fill" in footer if footer else UNSHOWN,
        "workload": None if report.version else UNSHOWN,
    }
    date = re.search(r"Date ?:(.*)", re.sub(r" (?=\d:)", " 0", footer))
    draft = Draft(
        source=source,
        version=report.version,
        started=read_date(date[1]) if date else None,
        notes=notes,
    )
    if windows := _WINDOWS.search(footer):
        draft.system = System(os=Os(name=windows[1], family=OsFamily.WINDOWS, build=windows[2]))
    if any(" " not in name for name, _settings in report.rates):
        draft.notes |= empty_section(source, report.tool).notes
    # Its author says that major versions do not score alike.
    workload = int((report.version or "0").partition(".")[0])
    return draft.add(
        figure(report.tool, name, rate, "MB/s", dict(settings) | shared, workload=workload)
        for (name, settings), rate in rates.items()
    )
