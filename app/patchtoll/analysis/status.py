"""What this computer's stored runs come to, in the one word that a monitoring tool wants."""

from patchtoll.analysis.eligibility import disturbance, is_held_back
from patchtoll.analysis.lead import mostly_not_compared
from patchtoll.analysis.verdicts import is_blind
from patchtoll.model.comparison import LOSSES, Comparison, Verdict
from patchtoll.model.status import StatusCode

# A run that cannot be read may be the slow one, or the baseline.
NEEDS_EVERY_RUN = (StatusCode.NOT_SLOWER, StatusCode.ACCEPTED, StatusCode.NO_BASELINE)


def status_code(
    comparison: Comparison | None, is_accepted: bool, has_findings: bool, is_stale: bool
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
    baseline = comparison.before.latest
    if disturbance(baseline) or is_held_back(baseline, comparison.after.latest):  # hides a slowdown
        return StatusCode.DISTURBED
    return StatusCode.NOT_SLOWER if _has_looked(comparison) else StatusCode.CANNOT_TELL


def _has_looked(comparison: Comparison) -> bool:
    if comparison.verdict is Verdict.NOT_COMPARABLE or mostly_not_compared(comparison):
        return False
    return not all(map(is_blind, comparison.overall or comparison.items))
