"""What one run or one look says by itself: the faults with their evidence, and what is fine."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from patchtoll.analysis.circumstances import without_own_heat
from patchtoll.analysis.mechanisms import (
    BUSY_CORES,
    BUSY_PROGRAM_CORES,
    Level,
    Mechanism,
    findings_of,
    levels_of,
)
from patchtoll.i18n import N_, _
from patchtoll.model.conditions import Conditions, Idle, Observation
from patchtoll.model.diagnosis import Action, CauseCode
from patchtoll.model.run import Run
from patchtoll.report.numbers import percent_text, rough_text
from patchtoll.report.wording.checkup import faults_in, right_now
from patchtoll.report.wording.findings import Culprits, clause_of, worded_findings

# Each topic, after the code that can show it to be fine, and any others that show a fault in it.
_TOPICS = {
    (CauseCode.CLOCK_CAPPED, "steal"): N_("Processor speed"),
    (CauseCode.BACKGROUND_LOAD, "busy"): N_("Background work"),
    ("on-mains", "on-battery", "power-saver"): N_("Power"),
    ("cool", "hot"): N_("Heat"),
    ("memory", "memory-pressure", CauseCode.MEMORY_HOG): N_("Memory"),
    ("disk", "disk-full"): N_("Disk space"),
    (CauseCode.BACKGROUND_DISK, "disk-busy"): N_("Disk activity"),
    (CauseCode.STALLS,): N_("Freezes"),
    (CauseCode.FIRST_START_DELAY,): N_("New programs"),
    (CauseCode.LATE_TIMERS,): N_("Timers"),
    (CauseCode.SLOW_CLOCK_SOURCE,): N_("Reading the time"),
    (CauseCode.SOFTWARE_RENDERING,): N_("Graphics driver"),
}


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    value: float
    text: str


@dataclass(frozen=True, slots=True)
class Fault:
    code: str
    title: str
    reason: str = ""
    advice: str = ""
    bars: tuple[Bar, ...] = ()  # what was measured, then what to hold it against
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True, slots=True)
class Health:
    faults: tuple[Fault, ...] = ()  # worst first
    cautions: tuple[str, ...] = ()  # passing states, such as being on battery
    fine: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    probed: bool = False  # whether the probes ran, without which much goes unseen


def health_of_run(run: Run, culprits: Culprits) -> Health:
    """That other programs were busy is left to the run's disturbance to say."""
    state = without_own_heat(run.conditions)
    return health_of(run, Observation(conditions=state, culprits=dict(culprits)), unsaid=("busy",))


def health_of(run: Run, seen: Observation, unsaid: Collection[str] = ()) -> Health:
    """`run` need not be a stored one. The codes in `unsaid` get no caution."""
    found = worded_findings(run, seen.culprits)
    faults = [_fault(each, level, seen) for each, level in findings_of(run)]
    faults += [
        Fault(each.code, each.message, bars=tuple(_room_bars(each.code, seen.conditions)))
        for each in faults_in(seen)
    ]
    lines, shown = right_now(seen, found), {*unsaid, *(fault.code for fault in faults)}
    bad = {line.code for line in lines if not line.ok}
    read = {*levels_of(run), *(line.code for line in lines if line.ok)}
    topics = [(codes[0], _(name)) for codes, name in _TOPICS.items() if bad.isdisjoint(codes)]
    return Health(
        tuple(faults),
        tuple(line.message for line in lines[len(found) :] if not (line.ok or line.code in shown)),
        tuple(name for code, name in topics if code in read),
        tuple(name for code, name in topics if code not in read),
        probed={CauseCode.BACKGROUND_LOAD, CauseCode.STALLS} <= read,
    )


def _fault(mechanism: Mechanism, level: Level, seen: Observation) -> Fault:
    spec = mechanism.spec
    return Fault(
        spec.code,
        clause_of(spec, level.value, seen.culprits, opening=True),
        _(spec.reason),
        _(spec.next_step),
        _bars(level, mechanism.unit, seen.conditions.idle or Idle()) if mechanism.unit else (),
        spec.actions,
    )


def _bars(level: Level, unit: str, idle: Idle) -> tuple[Bar, Bar]:
    def bar(name: str, value: float) -> Bar:
        if unit in ("cores", "share"):
            return Bar(name, value, percent_text(value))
        return Bar(name, value, f"{rough_text(value)} {unit}")

    measured, up_to = bar(_("Measured"), level.value), _("Fine up to")
    if unit == "MHz":  # the one level that is worse when lower
        return measured, bar(_("Fine from"), level.value * level.severity)
    if unit != "cores":
        return measured, bar(up_to, level.value / level.severity)
    # Load has two limits: for all programs together, and for any one.
    if level.value != idle.busiest_cores and level.value >= BUSY_CORES:
        return measured, bar(up_to, BUSY_CORES)
    return bar(_("Busiest program"), idle.busiest_cores or 0), bar(up_to, BUSY_PROGRAM_CORES)


def _room_bars(code: str, state: Conditions) -> Iterator[Bar]:
    shares = {"memory-pressure": state.memory_used_share, "disk-full": state.scratch.used_share}
    if used := shares.get(code):
        yield Bar(_("In use"), used, percent_text(used))
        yield Bar(_("Free"), 1 - used, percent_text(1 - used))
