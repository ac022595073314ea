"""What this computer's stored runs come to, in the one word that a monitoring tool wants."""

from collections.abc import Sequence

from patchtoll.analysis.eligibility import disturbance, is_held_back
from patchtoll.analysis.lead import mostly_not_compared
from patchtoll.analysis.verdicts import is_blind
from patchtoll.model.comparison import LOSSES, Comparison, Verdict
from patchtoll.model.order import sequence_of
from patchtoll.model.run import Run
from patchtoll.model.status import StatusCode

# A run that cannot be read may be the slow one, or the baseline.
NEEDS_EVERY_RUN = (StatusCode.NOT_SLOWER, StatusCode.ACCEPTED, StatusCode.NO_BASELINE)


def status_code(
    comparison: Comparison | None,
    runs: Sequence[Run],
    is_accepted: bool,
    has_findings: bool,
    is_stale: bool,
) -> StatusCode:
    """A slowdown stays on show however old it is, but old good news is none."""
    if comparison and comparison.verdict in LOSSES:
        if disturbance(comparison.after.latest):
            return StatusCode.DISTURBED
        # One comparison in twenty may raise a false alarm, which should wake nobody.
        return StatusCode.SLOWER if len(comparison.after.runs) > 1 else StatusCode.SLOWER_ONCE
    if not (comparison or is_accepted):
        return StatusCode.NO_BASELINE
    if is_stale:
        return StatusCode.STALE
    if has_findings:
        return StatusCode.FINDINGS
    if comparison is None:
        return StatusCode.ACCEPTED
    if _may_hide_a_slowdown(comparison, runs):
        return StatusCode.DISTURBED
    return StatusCode.NOT_SLOWER if _has_looked(comparison) else StatusCode.CANNOT_TELL


def _may_hide_a_slowdown(comparison: Comparison, runs: Sequence[Run]) -> bool:
    """A slowdown against an earlier, sounder run would still be on show, so that clears it."""
    baseline, latest = comparison.before.latest, comparison.after.latest
    so_far = (run for run in runs if sequence_of(run) <= sequence_of(baseline))
    return bool(disturbance(baseline)) or all(
        disturbance(run) or is_held_back(run, latest) for run in so_far
    )


def _has_looked(comparison: Comparison) -> bool:
    if comparison.verdict is Verdict.NOT_COMPARABLE or mostly_not_compared(comparison):
        return False
    return not all(map(is_blind, comparison.overall or comparison.items))
