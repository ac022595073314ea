"""Looking for what slows this computer now, for a run and for the check-up alike."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from patchtoll.catalogue.probe_tests import SHORT_SLEEP
from patchtoll.detect.conditions.idle import IdleWatch
from patchtoll.measure.cpus import usable_cpu_count
from patchtoll.measure.jobs import Bench, Job, SampleError, Turn
from patchtoll.measure.processes import failure_of
from patchtoll.measure.rounds import Measurement
from patchtoll.measure.runner import runner_sample
from patchtoll.measure.suite_plan import checkup_stage
from patchtoll.model.conditions import Observation
from patchtoll.model.run import Result
from patchtoll.store.files import data_folder

# Long enough to meet twice a freeze that comes every two seconds.
IDLE_S = 4.6
_log = logging.getLogger(__name__)


def watch_idly(bench: Bench, seconds: float) -> Observation:
    """A runner takes short sleeps meanwhile, and so notices when everything freezes."""
    watch = IdleWatch(bench.place)
    job = Job(spec=SHORT_SLEEP, sampler=runner_sample)
    try:
        seen = runner_sample(Turn(job=job, bench=bench, seconds=seconds)).metrics
    except SampleError as error:
        _log.info("Cannot watch for freezes: %s", error)
        return watch.finish(None, None)
    return watch.finish(round(seen["freezes"]), round(seen["longest_ms"], 1))


def probe_now(pace: float) -> tuple[Observation, list[Result]]:
    """Takes no lock, so that a run can start meanwhile."""
    try:
        data_folder().mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(prefix="check-", dir=data_folder(), ignore_cleanup_errors=True)
    except OSError as error:
        problem = failure_of("make a scratch folder", error)
        return _probe(Bench(scratch=data_folder() / "check", scratch_problem=problem), pace)
    with scratch:
        return _probe(Bench(scratch=Path(scratch.name)), pace)


def _probe(bench: Bench, pace: float) -> tuple[Observation, list[Result]]:
    seen = watch_idly(bench, IDLE_S * pace)
    stage = checkup_stage(usable_cpu_count())
    return seen, Measurement([stage], bench, lambda _progress: None).run()
