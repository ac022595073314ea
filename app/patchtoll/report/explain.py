"""A comparison in words."""

from patchtoll.i18n import _
from patchtoll.model.comparison import Comparison
from patchtoll.report.view import Explanation
from patchtoll.report.wording.diagnosis import (
    everyday_text,
    evidence_lines,
    reason_text,
    warning_text,
)
from patchtoll.report.wording.headline import headline, summary
from patchtoll.report.wording.verdict import trust


def explain(comparison: Comparison) -> Explanation:
    diagnosis = comparison.diagnosis
    return Explanation(
        headline=headline(comparison),
        summary=summary(comparison),
        reason=reason_text(diagnosis.likeliest),
        evidence=evidence_lines(diagnosis.likeliest, comparison),
        everyday=everyday_text(diagnosis.everyday) if diagnosis.everyday else None,
        next_step=_(diagnosis.next_step),
        warnings=tuple(warning_text(warning, comparison) for warning in comparison.warnings),
        trust=trust(comparison),
    )
