"""Words for a mechanism of slowness, as a finding and as a cause."""

from collections.abc import Mapping

from patchtoll.analysis.mechanisms import findings_of
from patchtoll.i18n import _, join_sentences
from patchtoll.model.diagnosis import CauseSpec
from patchtoll.model.run import Finding, Run
from patchtoll.plain_text import one_line
from patchtoll.report.lines import as_sentence
from patchtoll.report.numbers import percent_text, rough_text

Culprits = Mapping[str, str]  # a program's name, by resource


def clause_of(spec: CauseSpec, value: float, culprits: Culprits, opening: bool = False) -> str:
    """`opening` gives it a capital, unless a program's name comes first."""
    name = culprits.get(spec.resource or "")
    clause = (name and spec.named_clause) or spec.clause or spec.short
    text = _(clause)
    return (text[:1].upper() + text[1:] if opening else text).format(
        name=one_line(name or ""),
        number=rough_text(value),
        percent=percent_text(value),
    )


def statement_of(spec: CauseSpec, value: float, culprits: Culprits) -> str:
    sentence = as_sentence(clause_of(spec, value, culprits, opening=True))
    return join_sentences([sentence, _(spec.reason)])


def worded_findings(run: Run, culprits: Culprits) -> tuple[Finding, ...]:
    return tuple(
        Finding(
            code=each.spec.code,
            message=statement_of(each.spec, level.value, culprits),
            value=round(level.value, 3),
            unit=each.unit,
            next_step=_(each.spec.next_step),
        )
        for each, level in findings_of(run)
    )
