"""A comparison in words."""

from patchtoll.model.comparison import Comparison
from patchtoll.report.view import Explanation
from patchtoll.report.wording.diagnosis import everyday_cost, evidence, reason_and_step
from patchtoll.report.wording.headline import headline, summary
from patchtoll.report.wording.verdict import trust
from patchtoll.report.wording.warning import warning_text


def explain(comparison: Comparison) -> Explanation:
    reason, next_step = reason_and_step(comparison)
    return Explanation(
        headline=headline(comparison),
        summary=summary(comparison),
        reason=reason,
        evidence=evidence(comparison),
        everyday=everyday_cost(comparison),
        next_step=next_step,
        warnings=tuple(warning_text(warning, comparison) for warning in comparison.warnings),
        trust=trust(comparison),
    )
