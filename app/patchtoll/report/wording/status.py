"""The one line of `patchtoll status`. It names no program, since it leaves the computer."""

from collections.abc import Sequence

from patchtoll.i18n import N_, _, join_sentences
from patchtoll.model.comparison import LOSSES, Comparison
from patchtoll.model.run import Finding
from patchtoll.model.status import StatusCode
from patchtoll.report.explain import explain
from patchtoll.report.lines import as_sentence

_REMARKS = {
    StatusCode.ACCEPTED: N_("The latest run was accepted as the new normal."),
    StatusCode.SLOWER_ONCE: N_("One run says so. Test again to confirm it."),
    StatusCode.NO_BASELINE: N_("No baseline yet: it takes two runs to compare."),
    StatusCode.DISTURBED: N_("A run was disturbed. Test again."),
    StatusCode.STALE: N_("The latest run is too old, or is dated in the future. Test again."),
}
_POOR_BASELINE = N_(
    "The baseline was disturbed or held back, as by heat or a battery, which can hide a "
    "slowdown. Test again, and if this stays, run `patchtoll edit RUN --accept` on the latest run."
)


def status_message(
    code: StatusCode, comparison: Comparison | None, findings: Sequence[Finding]
) -> str:
    """What set the state comes first, since tools cut the line short."""
    compared = [as_sentence(explain(comparison).headline)] if comparison else []
    remark = [_(_REMARKS[code])] if code in _REMARKS else []
    if code is StatusCode.DISTURBED and comparison and comparison.verdict not in LOSSES:
        remark = [_(_POOR_BASELINE)]
    found = [each.message for each in findings]
    if code is StatusCode.FINDINGS:
        return join_sentences([*found, *compared])
    if code is StatusCode.SLOWER_ONCE:
        return join_sentences([*compared, *remark, *found])
    return join_sentences([*remark, *compared, *found])
