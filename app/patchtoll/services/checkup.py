"""What the computer's present state says: before a run, and with no earlier run."""

from dataclasses import replace
from pathlib import Path

from patchtoll.analysis.changes import same_state
from patchtoll.analysis.everyday import CALL_LOOP, ns_per_call
from patchtoll.catalogue.tests import TESTS
from patchtoll.detect.conditions.monitor import observe_now
from patchtoll.detect.logs import read_records
from patchtoll.detect.system import detect_system
from patchtoll.measure.jobs import Bench, SampleError, Turn
from patchtoll.measure.plan import core_job
from patchtoll.measure.runner import runner_sample
from patchtoll.model.comparison import Side
from patchtoll.model.conditions import Observation
from patchtoll.model.figures import figure_of, summarize
from patchtoll.model.run import Kind
from patchtoll.model.system import System
from patchtoll.plain_text import json_text
from patchtoll.report.formats.text import html, markdown
from patchtoll.report.formats.ticket import checkup_ticket
from patchtoll.report.run_state import present_checkup
from patchtoll.report.wording.checkup import Checkup, checkup_of
from patchtoll.report.wording.findings import worded_findings
from patchtoll.services.library import Library
from patchtoll.services.measuring import new_run
from patchtoll.services.probing import probe_now
from patchtoll.services.support import SUPPORT_SUFFIX, support_file
from patchtoll.store.files import data_folder

CHECKUP_SUFFIXES = (".txt", ".md", ".html", ".json", SUPPORT_SUFFIX)


def look(system: System | None = None, probing: bool = False, pace: float = 1) -> Side:
    """The present moment as a run that is never stored. Takes a second, or six when `probing`."""
    blank = new_run(Kind.CHECK)
    now, results = probe_now(pace) if probing else (observe_now(1.0, data_folder()), [])
    system = system or detect_system()
    run = replace(blank, conditions=now.conditions, system=system, results=tuple(results))
    run = replace(run, findings=worded_findings(run, {}))
    return Side(runs=(run,), programs=now.programs, culprits=now.culprits)


def observation_of(seen: Side) -> Observation:
    state = seen.latest.conditions
    return Observation(conditions=state, programs=seen.programs, culprits=dict(seen.culprits))


def checkup_file(library: Library, seen: Side, suffix: str, programs: bool = False) -> bytes:
    """The content of a file with one of `CHECKUP_SUFFIXES`."""
    if suffix == SUPPORT_SUFFIX:
        return support_file(seen, programs)
    found = checkup(library, seen if programs else Side(runs=seen.runs))
    if suffix == ".json":
        return json_text(found).encode()
    page = {".txt": checkup_ticket, ".md": markdown, ".html": html}[suffix]
    return page(present_checkup(found, seen)).encode()


def checkup(library: Library, seen: Side) -> Checkup:
    """Of what `look` saw. Blocks for up to three seconds, to read the logs."""
    now, system = observation_of(seen), seen.latest.system
    found = worded_findings(seen.latest, now.culprits)
    runs = library.own_runs
    kernels = {run.system.os.kernel for run in runs}
    call_ns, refused_by = None, None
    try:
        call_ns = _call_ns(library)
    except SampleError as error:
        refused_by = error.refused_by
    updated = bool(runs) and not same_state(runs[-1].system, system)
    return checkup_of(
        now, system, call_ns, len(runs), read_records(), kernels, found, refused_by, updated
    )


def _call_ns(library: Library) -> float | None:
    """From the latest run that has it, or else measured now."""
    runs = (run for run in reversed(library.own_runs) if CALL_LOOP in run.measured)
    results = (result for run in runs for result in run.results)
    stored = (figure_of(result) for result in results if result.key == CALL_LOOP)
    rate = next(filter(None, stored), None) or _measured_rate()
    return ns_per_call(rate) if rate else None


def _measured_rate() -> float | None:
    turn = Turn(job=core_job(TESTS[CALL_LOOP.test]), bench=Bench(scratch=Path()), seconds=0.03)
    return summarize(runner_sample(turn).value for _sample in range(5))
