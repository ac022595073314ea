"""A comparison in words."""

from dataclasses import dataclass

from patchtoll.i18n import _
from patchtoll.model.comparison import Comparison
from patchtoll.report.names import Naming
from patchtoll.report.wording.diagnosis import (
    everyday_text,
    evidence_lines,
    reason_text,
    warning_text,
)
from patchtoll.report.wording.headline import headline, summary
from patchtoll.report.wording.verdict import trust


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    headline: str
    summary: str  # a sentence or two under the headline
    reason: str  # the likely reason
    evidence: tuple[str, ...] = ()
    everyday: str | None = None  # the cost in daily use, labelled as an estimate
    next_step: str
    warnings: tuple[str, ...] = ()  # one for each of the comparison's, in order
    trust: tuple[str, ...] = ()  # how far to trust it, and how to narrow the ranges


def explain(comparison: Comparison, naming: Naming | None = None) -> Explanation:
    diagnosis, naming = comparison.diagnosis, naming or Naming()
    return Explanation(
        headline=headline(comparison, naming),
        summary=summary(comparison, naming),
        reason=reason_text(diagnosis.likeliest),
        evidence=evidence_lines(diagnosis.likeliest, comparison, naming),
        everyday=everyday_text(diagnosis.everyday) if diagnosis.everyday else None,
        next_step=_(diagnosis.next_step),
        warnings=tuple(
            warning_text(warning, comparison, naming) for warning in comparison.warnings
        ),
        trust=trust(comparison),
    )
