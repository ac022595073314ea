"""What one run or one check says of the computer itself, which a first ticket needs most."""

from collections.abc import Iterator

from patchtoll.analysis.circumstances import without_own_heat
from patchtoll.analysis.eligibility import disturbance
from patchtoll.analysis.warnings import WARNINGS
from patchtoll.catalogue.facts import POWER_FACTS
from patchtoll.i18n import _, format_list, join_sentences
from patchtoll.model.comparison import Side
from patchtoll.model.conditions import Observation
from patchtoll.model.diagnosis import WarningCode
from patchtoll.model.records import Records
from patchtoll.model.run import Finding, Kind, Run
from patchtoll.plain_text import one_line
from patchtoll.report.home.health import health_of_run
from patchtoll.report.lines import distinct
from patchtoll.report.model import Report, Section, SectionKind
from patchtoll.report.names import side_view
from patchtoll.report.numbers import percent_text, size_text
from patchtoll.report.wording.checkup import Checkup, faults_in
from patchtoll.report.wording.findings import Culprits, worded_findings
from patchtoll.report.wording.records import timeline
from patchtoll.report.wording.system import in_words


def findings_with_faults(run: Run, culprits: Culprits | None = None) -> tuple[Finding, ...]:
    """As the check-up counts them: with power saving, heat, short memory and a full disk."""
    seen = Observation(conditions=without_own_heat(run.conditions))
    return *worded_findings(run, culprits or {}), *faults_in(seen)


def faults_of(run: Run, culprits: Culprits) -> Iterator[str]:
    """Worded anew, in the reader's language and with the names that the run file leaves out."""
    for each in findings_with_faults(run, culprits):
        yield join_sentences([each.message, each.next_step or ""])
    yield from health_of_run(run, culprits).cautions
    if (code := disturbance(run)) is WarningCode.SUSPENDED:
        yield _("The computer slept during this run, so it is never chosen as a baseline.")
    elif code and run.kind is not Kind.CHECK:
        disturbed = _("The run was disturbed, so its figures understate the computer.")
        yield join_sentences([_(WARNINGS[code].message), disturbed])


def state_sections(side: Side) -> Iterator[Section]:
    run = side.latest
    if not (run.measured_by_us or run.kind is Kind.CHECK):
        return
    yield Section(
        SectionKind.STATE, _("The computer at the time"), tuple(map(one_line, _state(side)))
    )
    updates = [one_line(text) for _code, text in timeline(run.system, Records())]
    if run.system.restart_pending:
        updates.insert(0, _("An update is waiting for a restart to finish."))
    yield Section(SectionKind.STATE, _("Recent updates"), tuple(updates))


def _state(side: Side) -> Iterator[str]:
    run = side.latest
    state, health = run.conditions, health_of_run(run, {})
    if health.probed and not health.faults:
        yield _("No background work, freezes, late timers or held-down clock was found.")
    elif not health.probed:
        yield _("This run did not look for background work or freezes.")
    facts = {
        _("Other programs"): _load(side),
        _("Power"): _power(run),
        _("Memory"): _room(state.memory_used_share, run.system.memory_bytes),
        _("Disk"): _disk(run),
    }
    for name, value in facts.items():
        yield _("{name}: {value}").format(name=name, value=value or _("not recorded"))


def _load(side: Side) -> str | None:
    if (share := side.latest.conditions.other_cpu_share) is None:
        return None
    names = distinct((*(each.name for each in side.programs), *side.culprits.values()))
    text = (
        _("{percent} of the processor, chiefly {names}")
        if names
        else _("{percent} of the processor")
    )
    return text.format(percent=percent_text(share), names=names and format_list(list(names)))


def _power(run: Run) -> str:
    known = ((fact, fact.read(run)) for fact in POWER_FACTS)
    return "; ".join(
        (in_words(fact, value) or "")
        if fact.id == "power-source"
        else f"{_(fact.title)} {in_words(fact, value)}"
        for fact, value in known
        if value is not None
    )


def _room(used: float | None, total_bytes: int | None) -> str | None:
    if used is None or not total_bytes:
        return None
    size = f"{total_bytes / 2**30:.1f} GiB"
    return _("{percent} of {size} in use").format(percent=percent_text(used), size=size)


def _disk(run: Run) -> str | None:
    free = run.conditions.scratch.free_bytes
    return None if free is None else _("{size} free").format(size=size_text(free))


def present_checkup(found: Checkup, seen: Side) -> Report:
    view = side_view(seen)
    return Report(
        headline=found.headline,
        summary=found.summary,
        machine=view.machine,
        sides=((_("Check-up"), view),),
        sections=tuple(
            Section(
                SectionKind.STATE, of.title, tuple("! " * (not e.ok) + e.message for e in of.lines)
            )
            for of in found.sections
        ),
    )
