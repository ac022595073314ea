"""Measuring this computer, and storing the run so that no failure throws the measurement away."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from patchtoll.catalogue.tests import indexes_of
from patchtoll.detect.conditions.monitor import ConditionsMonitor, describe_volume
from patchtoll.errors import InputError, MeasureError, StoreError
from patchtoll.i18n import _, join_sentences
from patchtoll.measure.cpus import check_cpus, usable_cpu_count
from patchtoll.measure.jobs import Bench, Stage
from patchtoll.measure.plan import plan_stages
from patchtoll.measure.rounds import Measurement, Progress, drift_of
from patchtoll.measure.runner import runner_hashes
from patchtoll.measure.selection import CORE, Selection, checked_suites, checked_tests
from patchtoll.measure.suite_plan import prepare_stages
from patchtoll.measure.user_command import check_command
from patchtoll.model.conditions import Observation
from patchtoll.model.notes import UserCommand
from patchtoll.model.order import next_sequence, start_of
from patchtoll.model.run import Kind, Result, Run
from patchtoll.plain_text import given_name
from patchtoll.report.wording.findings import worded_findings
from patchtoll.report.wording.refusals import nothing_measured
from patchtoll.services.commands import save_command
from patchtoll.services.library import load_library
from patchtoll.services.measuring import detect_unless_cancelled, new_run, open_bench
from patchtoll.services.probing import IDLE_S, watch_idly
from patchtoll.services.status_cache import prepare_status
from patchtoll.store.files import write_atomically
from patchtoll.store.run_file import encode_run
from patchtoll.store.runs import NotKeptError, RunStore, file_name

_log = logging.getLogger(__name__)

# The stages' limits leave this long for detection; a slower machine gets fewer rounds.
_PREPARING_S = 2.0


def keep_run(run: Run, seen: Observation, folder: Path | None, copy_to: Path | None) -> None:
    """`folder` is the one that it measured. The copy is made even if it cannot be stored here."""
    counts = len(run.measured), len(run.results)
    _log.info("Run %s (%s): %d of %d results in %s s", run.id, run.kind, *counts, run.duration_s)
    store_error = _store(run, seen, folder)
    copy = copy_to / file_name(run.id) if copy_to else None
    copy_error = _copy(run, copy) if copy else None
    if store_error:
        said = [_("The run could not be stored on this computer."), store_error]
        if copy:
            said.append(copy_error or _("It was copied to {file}.").format(file=copy))
        raise NotKeptError(join_sentences(said), run)
    if copy_error:
        message = _("The run is stored on this computer, but it could not be copied. {cause}")
        raise NotKeptError(message.format(cause=copy_error), run)


def _store(run: Run, seen: Observation, folder: Path | None) -> str | None:
    store = RunStore()
    try:
        store.save(run)
    except StoreError as error:
        return str(error)
    try:
        if seen.programs or seen.culprits or folder:
            where = str(folder.absolute()) if folder else None
            store.update_notes(run.id, programs=seen.programs, culprits=seen.culprits, folder=where)
    except StoreError as error:  # the run itself is safe
        _log.warning("Cannot store a run's notes: %s", error)
    return None


def _copy(run: Run, path: Path) -> str | None:
    try:
        write_atomically(path, encode_run(run))
    except StoreError as error:
        return str(error)
    return None


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    label: str | None = None
    quick: bool = False
    until_steady: bool = False  # waits some minutes for calm, where a default run gives up
    suites: tuple[str, ...] = (CORE,)
    tests: tuple[str, ...] = ()  # if there are any, only these are run
    folder: Path | None = None  # where the scratch folder is made
    cpus: tuple[int, ...] | None = None
    commands: tuple[UserCommand, ...] = ()
    left_out: tuple[str, ...] = ()  # why kept commands are not among those, for the user
    copy_to: Path | None = None  # a folder that also gets the run file
    machine_name: str | None = None
    pace: float = 1.0  # under 1 only to test PatchToll itself


@dataclass(frozen=True)
class Cost:
    seconds: float
    disk_bytes: int
    extra_seconds: float  # at most, for tests that find too little calm


def estimate(request: RunRequest) -> Cost:
    """Raises InputError for a request that cannot be run."""
    stages = _stages_of(request)
    return Cost(
        _PREPARING_S + _idle_s(request) + sum(stage.expected_s for stage in stages),
        sum(stage.disk_bytes for stage in stages),
        sum(stage.extra_s for stage in stages),
    )


def perform_run(
    request: RunRequest,
    on_progress: Callable[[Progress], None] | None = None,
    cancel: threading.Event | None = None,
) -> Run:
    """Blocks, on any thread. `on_progress` is never called while a sample is timed."""
    began, blank = time.monotonic(), new_run(Kind.QUICK if request.quick else Kind.NORMAL)
    report = on_progress or (lambda _progress: None)
    stages = _stages_of(request)
    runners = runner_hashes(job for stage in stages for job in stage.jobs)
    with open_bench(cancel, request.folder, request.cpus) as bench:
        stages = prepare_stages(stages, bench.place, describe_volume(bench.place))
        for command in request.commands:
            save_command(command)
        report(Progress(0, None, None, estimate(request).seconds))
        system = detect_unless_cancelled(bench)
        results, observation = _measure(stages, bench, report, began, _idle_s(request))
        bench.stop_if_cancelled()
    run = replace(
        blank,
        label=given_name(request.label),
        sequence=next_sequence(start_of(blank), load_library(tolerant=True).own_runs),
        duration_s=round(time.monotonic() - began, 1),
        runners=runners,
        cpus=bench.cpus,
        machine=replace(blank.machine, name=given_name(request.machine_name)),
        conditions=replace(observation.conditions, drift=drift_of(results)),
        system=system,
        results=tuple(results),
        indexes=indexes_of(results),
    )
    run = replace(run, findings=worded_findings(run, {}))
    keep_run(run, observation, request.folder, request.copy_to)
    prepare_status()
    report(Progress(1, None, None, 0))
    return run


def _selection_of(request: RunRequest) -> Selection:
    return Selection(
        suites=checked_suites(request.suites),
        tests=checked_tests(request.tests),
        commands=request.commands,
        copies=usable_cpu_count(request.cpus),
        quick=request.quick,
        until_steady=request.until_steady,
        pace=request.pace,
    )


def _idle_s(request: RunRequest) -> float:
    return IDLE_S * request.pace if _selection_of(request).has_probes else 0


def _stages_of(request: RunRequest) -> list[Stage]:
    if request.cpus:
        check_cpus(request.cpus)
    if request.folder and not os.path.isdir(request.folder):
        raise InputError(_("{folder} is not a folder.").format(folder=request.folder))
    for command in request.commands:
        check_command(command)
    stages = plan_stages(_selection_of(request))
    if not stages:
        raise InputError(_("Choose at least one test."))
    return stages


def _measure(
    stages: Sequence[Stage],
    bench: Bench,
    report: Callable[[Progress], None],
    began: float,
    idle_s: float,
) -> tuple[list[Result], Observation]:
    def between_samples(progress: Progress) -> None:
        monitor.tick()
        report(progress)

    late_s = max(0, time.monotonic() - began - _PREPARING_S)
    idle = watch_idly(bench, idle_s) if idle_s else None
    monitor = ConditionsMonitor(bench.place)
    results = Measurement(stages, bench, between_samples).run(late_s)
    for result in results:
        if not result.ok:
            _log.info("%s (%s) %s: %s", result.test, result.mode, result.status, result.reason)
    if not any(result.ok for result in results):
        first = results[0]
        refused_by = first.details.get("refused_by")
        raise MeasureError(nothing_measured(first.test, first.reason, refused_by))
    seen = monitor.finish(idle.conditions if idle else None)
    if idle:
        conditions = replace(seen.conditions, idle=idle.conditions.idle)
        seen = replace(seen, conditions=conditions, culprits=idle.culprits)
    return results, seen
