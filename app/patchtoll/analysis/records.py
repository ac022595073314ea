"""The system's logs, before and since the latest update. They are context, and get no verdict."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from patchtoll.model.records import Event, Logged, Records
from patchtoll.model.system import System, Update

_ONE_ROUND = timedelta(days=7)  # what is installed this soon after a new build belongs with it


@dataclass(frozen=True, slots=True)
class Build:
    first_boot: Event
    boot_times_s: list[float] = field(default_factory=list)
    protections: dict[str, str] = field(default_factory=dict)  # of its latest boot, by flaw


def builds_of(events: Sequence[Event]) -> list[Build]:
    """Each stretch of boots with one build, oldest first."""
    builds: list[Build] = []
    for event in events:
        if event.kind is Logged.BOOT and not (builds and builds[-1].first_boot.text == event.text):
            builds.append(Build(event))
        elif builds and event.kind is Logged.BOOT_TIME:
            builds[-1].boot_times_s.append(event.seconds)
        elif builds and event.kind is Logged.PROTECTION:
            flaw, _, state = event.text.partition(":")
            builds[-1].protections[flaw.strip()] = state.strip()
    return builds


def changed_protections(builds: Sequence[Build]) -> Iterator[tuple[str, str | None, str]]:
    """Flaw, before and after. None is a flaw that the earlier kernel did not mention."""
    if len(builds) > 1 and (before := builds[-2].protections):
        for flaw, state in builds[-1].protections.items():
            if before.get(flaw) != state:
                yield flaw, before.get(flaw), state


def day_of(update: Update) -> datetime | None:
    """Its local midnight."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(update.date or "").astimezone(UTC)
    return None


def turning_point(system: System, builds: Sequence[Build]) -> datetime | None:
    """When the latest update took effect: the first boot with its build, or else its day."""
    booted = builds[-1].first_boot.moment if len(builds) > 1 else None
    installed = max(filter(None, map(day_of, system.updates)), default=None)
    if booted and (not installed or system.restart_pending or installed - booted < _ONE_ROUND):
        return booted
    return None if system.restart_pending else installed


def around(
    events: Sequence[Event], kind: Logged, turn: datetime
) -> tuple[list[float], list[float]]:
    """The seconds of each such event, before and since. Every core logs a cap, so days count."""
    found = [event for event in events if event.kind is kind]
    if kind is Logged.CAP:
        found = list({(each.moment.date(), each.moment < turn): each for each in found}.values())
    before = [each.seconds for each in found if each.moment < turn]
    return before, [each.seconds for each in found[len(before) :]]


def kernel_to_try(system: System, records: Records, tested: Collection[str | None]) -> str | None:
    """With a restart pending, the running kernel is itself the one from before."""
    useless = system.restart_pending or system.skipped_kernels or records.older_kernel in tested
    return None if useless else records.older_kernel
