"""What tests, their params, runs, sides and verdicts are called."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress

from patchtoll.catalogue.spec import GROUP_TITLES, Group
from patchtoll.catalogue.tests import TESTS
from patchtoll.i18n import N_, _, counted, format_date, format_time
from patchtoll.model.comparison import Side, Verdict
from patchtoll.model.run import Mode, Param, ResultKey, Run
from patchtoll.model.system import OsFamily, System
from patchtoll.plain_text import one_line

PARAM_TITLES = {
    "depth": N_("Requests at once"),
    "request_bytes": N_("Request size"),
    "working_set_bytes": N_("Memory in use"),
    "read_percent": N_("Share of reads"),
    "clients": N_("Clients"),
}

_VERDICTS = {
    Verdict.SLOWER: N_("Slower"),
    Verdict.FASTER: N_("Faster"),
    Verdict.UNCHANGED: N_("Unchanged"),
    Verdict.UNCLEAR: N_("No change found"),
    Verdict.NOT_COMPARABLE: N_("Not comparable"),
    Verdict.MIXED: N_("Mixed"),
}
_UNITS = {
    "lps": N_("per second"),
    "lpm": N_("per minute"),
    "KBps": N_("KB/s"),
    "IOPS": N_("requests/s"),
    "tps": N_("transactions/s"),
    "qps": N_("queries/s"),
    "Mops/s": N_("million/s"),
}
_TRADEMARKS = re.compile(r"\((?:R|TM|tm)\)| CPU\b| Processor\b")
_ID_ENDING = 6  # the random part of a run's id


def unit_text(unit: str) -> str:
    """Run files and JSON keep the short form."""
    return _(_UNITS[unit]) if unit in _UNITS else one_line(unit)


def param_text(name: str, value: Param) -> str:
    """A param that another tool or a later version wrote is shown as it is."""
    if name == "command_id":
        return f"#{value}"
    if type(value) is int and 0 <= value < 2**63:
        if name == "depth":
            return _("{count} at once").format(count=value)
        if name == "clients":
            return counted("{count} client", "{count} clients", value)
        if name == "read_percent":
            return _("{percent}% reads").format(percent=value)
        if name in ("request_bytes", "working_set_bytes"):
            return _binary_size(value)
    return f"{name} {value}"


def _binary_size(size_bytes: int) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size_bytes >= scale and size_bytes % scale == 0:
            return f"{size_bytes // scale} {unit}"
    return f"{size_bytes} B"


@dataclass(frozen=True, slots=True)
class Naming:
    """Which names a report may use. By default it has no private ones."""

    classic: bool = False  # UnixBench's names for the tests
    programs: bool = False  # the names of busy programs
    commands: Mapping[str, str] = field(default_factory=dict)  # the user's own, by their id

    def test(self, key: ResultKey, carried: str | None = None) -> str:
        command = self.commands.get(str(dict(key.params).get("command_id")))
        return test_name(key, command or carried, self.classic)

    def culprits(self, side: Side) -> Mapping[str, str]:
        return side.culprits if self.programs else {}

    def score(self, runs: Iterable[Run]) -> str:
        return "System Benchmarks Index Score" if self._is_unixbench(runs) else _("Test score")

    def score_in_prose(self, runs: Iterable[Run]) -> str:
        return _("index score") if self._is_unixbench(runs) else _("test score")

    def _is_unixbench(self, runs: Iterable[Run]) -> bool:
        """Only UnixBench's own figures make a UnixBench score."""
        return self.classic and all(run.source == "unixbench" for run in runs)


@dataclass(frozen=True, slots=True, kw_only=True)
class SideView:
    title: str  # the label or state, or else the OS, or else the date
    system: str
    machine: str
    dates: str  # "9 Jan 2026 10:00", or "3 runs · 9 Jan 2026 – 11 Jan 2026"
    named: bool = True  # its title is a name or a system of its own, and not just a date

    @property
    def details(self) -> str:
        """What the title does not already say."""
        return " · ".join(part for part in (self.system, self.dates) if part not in self.title)

    @property
    def line(self) -> str:
        return f"{self.title} · {self.details}" if self.details else self.title


def verdict_text(verdict: Verdict) -> str:
    return _(_VERDICTS[verdict])


def test_name(key: ResultKey, fallback: str | None = None, classic: bool = False) -> str:
    """`fallback` is the name that a result carries, which says all there is to say."""
    if fallback:
        return one_line(fallback)
    spec = TESTS.get(key.test)
    parts = [key.test]
    metric = "" if key.metric == "rate" else key.metric
    if spec:
        parts = [spec.classic_name if classic and spec.classic_name else _(spec.name)]
        metric = next((_(known.name) for known in spec.metrics if known.id == key.metric), metric)
    parts += [param_text(name, value) for name, value in key.params]
    return one_line(", ".join(part for part in (*parts, metric) if part))


def mode_title(mode: Mode, copies: Iterable[int | None] = ()) -> str:
    if mode is Mode.SINGLE:
        return _("One core")
    if mode is Mode.FIXED:
        return _("Set load")
    if mode is not Mode.ALL:
        return one_line(mode)
    counts = set(copies)
    if len(counts) == 1 and (count := counts.pop()) and count > 1:
        return _("All {count} threads").format(count=count)
    return _("All threads")


def in_mode(name: str, mode: Mode) -> str:
    """For a table. One core goes without saying."""
    return f"{name} · {mode_title(mode)}" if mode is Mode.ALL else name


def on_threads(name: str, mode: Mode) -> str:
    """Likewise, for a sentence."""
    return _("{test} on all threads").format(test=name) if mode is Mode.ALL else name


def group_title(group: str) -> str:
    return _(GROUP_TITLES[Group(group)])


def os_text(system: System) -> str:
    os = system.os
    text = " ".join(part for part in (os.name, os.version) if part)
    detail = os.kernel if os.family is OsFamily.LINUX else os.build
    if detail and detail not in text:
        text = f"{text} ({detail})" if text else detail
    return one_line(text)


def machine_text(system: System) -> str:
    cpu = " ".join(_TRADEMARKS.sub("", system.cpu.name or "").split())
    parts = dict.fromkeys(part for part in (system.model, cpu) if part)
    return one_line(" · ".join(parts))


class Moments:
    """When a run started, in words that tell it from the runs beside it.

    Runs that share a minute get seconds, and those that share a second the end of their id.
    """

    def __init__(self, runs: Iterable[Run] = ()) -> None:
        starts = {run.id: int(run.started.timestamp()) for run in runs if run.started}.values()
        self._seconds, self._minutes = Counter(starts), Counter(start // 60 for start in starts)

    def time_of(self, run: Run) -> str:
        if not run.started:
            return ""
        second = int(run.started.timestamp())
        if self._seconds[second] > 1:
            return f"{format_time(run.started)} #{one_line(run.id[-_ID_ENDING:])}"
        return format_time(run.started, seconds=self._minutes[second // 60] > 1)

    def of(self, run: Run) -> str:
        return f"{format_date(run.started)} {self.time_of(run)}" if run.started else ""


def _label(run: Run) -> str | None:
    """An example's label is ours to translate; any other is the user's own text."""
    return _(run.label) if run.label and run.id.startswith("example:") else run.label


def run_title(run: Run, among: Moments | None = None) -> str:
    return one_line(_label(run) or (among or Moments()).of(run) or run.id)


def _dates(runs: tuple[Run, ...], among: Moments) -> str:
    if len(runs) == 1:
        return among.of(runs[0])
    moments = [run.started for run in runs if run.started]
    count = counted("{count} run", "{count} runs", len(runs))
    if not moments:
        return count
    days = dict.fromkeys((format_date(min(moments)), format_date(max(moments))))
    return f"{count} · {' – '.join(days)}"


def side_view(side: Side, among: Moments | None = None) -> SideView:
    latest = side.latest
    labels = {run.label for run in side.runs}
    system = os_text(latest.system)
    title = side.name or (_label(latest) if len(labels) == 1 else None) or system
    return SideView(
        title=one_line(title or run_title(latest, among)),
        system=system,
        machine=machine_text(latest.system),
        dates=_dates(side.runs, among or Moments()),
        named=bool(title),
    )


def side_views(sides: Iterable[Side]) -> tuple[SideView, ...]:
    """Sides that would share a title go by their dates."""
    sides = list(sides)
    titles = [side_view(side).title for side in sides]
    alike = [titles.count(title) > 1 for title in titles]
    among = Moments(side.latest for side in compress(sides, alike))
    views = (side_view(side, among) for side in sides)
    return tuple(
        replace(view, title=view.dates if view.title == view.system else view.line, named=False)
        if shared and view.dates
        else view
        for view, shared in zip(views, alike, strict=True)
    )


def state_names(sides: Iterable[SideView]) -> list[str]:
    """No two are alike."""
    titles = [side.title if side.named else "" for side in sides]
    return [
        title if title and titles.count(title) == 1 else _("State {number}").format(number=number)
        for number, title in enumerate(titles, 1)
    ]
