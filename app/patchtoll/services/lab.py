"""What each protection that can be switched costs on this very computer, with no reboot."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from patchtoll.analysis.compare import compare_paired
from patchtoll.errors import MeasureError, StoreError
from patchtoll.i18n import _
from patchtoll.measure.jobs import Bench
from patchtoll.measure.lab import EXPERIMENTS, LIMIT_S, Experiment, alternate, obstacle_to
from patchtoll.measure.rounds import Progress
from patchtoll.measure.runner import runner_hashes
from patchtoll.model.run import Kind, Mode, Run, Status
from patchtoll.report.documents import Document, comparison_document
from patchtoll.report.wording.lab import LabResult, lab_title
from patchtoll.report.wording.refusals import nothing_measured
from patchtoll.services.measuring import detect_unless_cancelled, new_run, open_bench
from patchtoll.store.local_file import load_settings, update_settings

_log = logging.getLogger(__name__)


def run_lab(
    on_progress: Callable[[Progress], None] | None = None,
    cancel: threading.Event | None = None,
    pace: float = 1.0,
) -> tuple[LabResult, ...]:
    """Blocks for up to 30 s, and keeps only the ratios, for a later diagnosis to quote."""
    report = on_progress or (lambda _progress: None)
    total_s = LIMIT_S * len(EXPERIMENTS)
    results: list[LabResult] = []

    def on_pair(test: str, share: float) -> None:
        fraction = (len(results) + share) / len(EXPERIMENTS)
        report(Progress(fraction, test, Mode.SINGLE, total_s * (1 - fraction)))

    runners = runner_hashes(job for each in EXPERIMENTS for job in each.jobs(protected=False))
    with open_bench(cancel) as bench:
        report(Progress(0, None, None, total_s))
        blank = replace(new_run(Kind.LAB), runners=runners, system=detect_unless_cancelled(bench))
        for experiment in EXPERIMENTS:
            results.append(_conduct(experiment, blank, bench, pace, on_pair))
    _log.info("Lab %s: %s", blank.id, ", ".join(f"{r.protection} {r.code}" for r in results))
    _keep(results)
    report(Progress(1, None, None, 0))
    return tuple(results)


def _keep(results: Sequence[LabResult]) -> None:
    ratios = {
        each.protection: {item.key.test: item.ratio for item in each.comparison.items if item.ratio}
        for each in results
        if each.comparison
    }
    try:
        if ratios:
            update_settings(lab=load_settings().lab | ratios)
    except StoreError as error:  # they are still shown
        _log.warning("Cannot keep the lab's results: %s", error)


def _conduct(
    experiment: Experiment,
    blank: Run,
    bench: Bench,
    pace: float,
    on_pair: Callable[[str, float], None],
) -> LabResult:
    protection, title = experiment.protection, lab_title(experiment.protection)
    if obstacle := obstacle_to(experiment, bench, blank.system):
        if obstacle.status is Status.FAILED:
            raise MeasureError(nothing_measured(title, obstacle, obstacle.refused_by))
        return LabResult(protection, None, obstacle.cause)
    without, with_ = alternate(experiment, bench, pace, on_pair)
    stem = f"{blank.id}-{experiment.switch}"
    comparison = compare_paired(
        replace(blank, id=f"{stem}-off", label=_("Without"), results=tuple(without)),
        replace(blank, id=f"{stem}-on", label=_("With"), results=tuple(with_)),
    )
    return LabResult(protection, comparison, "measured")


def lab_document(result: LabResult) -> Document:
    """The public JSON: a comparison's, which is empty where nothing could be switched."""
    document: Document = {
        "sides": [],
        "verdict": "not-comparable",
        "headline": result.message,
        "diagnosis": {"code": result.code, "message": result.message},
        "overall": [],
        "groups": [],
        "items": [],
        "changes": [],
        "warnings": [],
    }
    if result.comparison:
        document = comparison_document(result.comparison)
    own = {"protection": result.protection, "title": result.title, "code": result.code}
    return own | {"message": result.message} | document
