"""Words for the check-up's timeline, and for its offer of the older kernel. Each has its code."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from statistics import median

from patchtoll.analysis import records as analysis
from patchtoll.analysis.checkup import CheckupCode
from patchtoll.i18n import N_, _, format_date, join_sentences
from patchtoll.model.records import Event, Logged, Records
from patchtoll.model.system import System
from patchtoll.report.numbers import rough_text

Lines = Iterator[tuple[CheckupCode, str]]

_MOST_UPDATES, _MOST_BUILDS, _MOST_BOOTS, _MOST_PROTECTIONS = 5, 3, 5, 4
_TIMED = {
    Logged.BOOT_TIME: N_("A typical start took {before} until {day}, and {after} since."),
    Logged.RESUME_TIME: N_(
        "A typical wake from sleep took {before} until {day}, and {after} since."
    ),
}
_COUNTED = {
    Logged.CAP: N_("Days on which firmware or heat held the processor back"),
    Logged.CRASH: N_("Program crashes"),
    Logged.SYSTEM_CRASH: N_("System crashes or power losses"),
}


def timeline(system: System, records: Records) -> Lines:
    """Newest first, and then the two sides of the latest update."""
    builds = analysis.builds_of(records.events)
    updates = sorted(system.updates, key=lambda update: update.date or "", reverse=True)
    dated: list[tuple[datetime | None, CheckupCode, str]] = [
        (build.first_boot.moment, Logged.BOOT, _build_text(build))
        for build in builds[-_MOST_BUILDS:]
    ]
    for flaw, old, new in list(analysis.changed_protections(builds))[:_MOST_PROTECTIONS]:
        text = _("{subject}: {before} → {after}").format(
            subject=flaw, before=old or _("none"), after=new
        )
        dated.append((builds[-1].first_boot.moment, Logged.PROTECTION, text))
    dated += [(analysis.day_of(each), "update", each.name) for each in updates[:_MOST_UPDATES]]
    dated.sort(key=lambda line: line[0].timestamp() if line[0] else 0, reverse=True)
    for moment, code, text in dated:
        yield code, f"{format_date(moment)} · {text}" if moment else text
    if not updates:
        yield "no-updates", _("No record of recent system updates was found.")
    if turn := analysis.turning_point(system, builds):
        yield from _both_sides(records.events, turn)


def _seconds(value: float) -> str:
    return _("{seconds} s").format(seconds=rough_text(value))


def _build_text(build: analysis.Build) -> str:
    text = _("Started with {build}.").format(build=build.first_boot.text)
    if not build.boot_times_s:
        return text
    times = ", ".join(map(_seconds, build.boot_times_s[-_MOST_BOOTS:]))
    return join_sentences([text, _("Its latest starts took {times}.").format(times=times)])


def _both_sides(events: Sequence[Event], turn: datetime) -> Lines:
    day = format_date(turn)
    for kind in (*_TIMED, *_COUNTED):
        before, after = analysis.around(events, kind, turn)
        if kind in _TIMED and before and after:
            old, new = _seconds(median(before)), _seconds(median(after))
            yield kind, _(_TIMED[kind]).format(before=old, after=new, day=day)
        elif kind in _COUNTED and (before or after):
            line = _("{what} on record: {before} from {start} to {day}, and {after} since.")
            if events[0].moment >= turn:
                line = _("{what} on record: {after} since {start}. The log goes back no further.")
            counts = {"before": len(before), "after": len(after)}
            start = format_date(events[0].moment)
            yield kind, line.format(what=_(_COUNTED[kind]), start=start, day=day, **counts)


def older_kernel_steps(system: System, records: Records, tested: Collection[str | None]) -> Lines:
    """`tested` are the kernels of this computer's runs."""
    if skipped := system.skipped_kernels:
        line = _(
            "This is an older kernel than {kernel}, which is installed. With a test on each, the "
            "comparison shows what the newer one costs. Go back to it afterwards for its fixes."
        )
        yield "on-older-kernel", line.format(kernel=", ".join(skipped))
    elif kernel := analysis.kernel_to_try(system, records, tested):
        steps = (
            _("Kernel {kernel} is still installed, so you can measure what the newer one costs."),
            _("1. Run the test now, if you have not yet."),
            _(
                "2. Restart. Hold Shift or tap Esc to open the boot menu, and choose {kernel}. "
                "It may be under “Advanced options”."
            ),
            _("3. Wait five minutes, run the test again, and compare. That run is the “before”."),
            _("4. Restart as usual, to get the newer kernel and its fixes back."),
        )
        yield from (("older-kernel", step.format(kernel=kernel)) for step in steps)
