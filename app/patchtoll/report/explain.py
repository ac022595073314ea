"""A comparison in words: the entries of its warnings and cause, filled in from their evidence."""

from dataclasses import dataclass, replace

from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import N_, _, format_list, format_number
from patchtoll.model.comparison import Comparison, Verdict, moved_items
from patchtoll.model.diagnosis import (
    Cause,
    ComparisonWarning,
    EverydayCost,
    Evidence,
    OnSide,
    WarningCode,
)
from patchtoll.model.run import Mode, ResultKey
from patchtoll.plain_text import one_line
from patchtoll.report.lines import distinct
from patchtoll.report.model import Section, SectionKind
from patchtoll.report.names import Naming
from patchtoll.report.numbers import percent_text, ratio_text
from patchtoll.report.wording.findings import clause_of, statement_of
from patchtoll.report.wording.headline import headline, named_ratios, one_for_each_test, summary
from patchtoll.report.wording.system import describe_change
from patchtoll.report.wording.verdict import trust

_MOST_NAMED = 3
_ON_SIDE = {
    OnSide.BEFORE: N_("Before: {warning}"),
    OnSide.AFTER: N_("After: {warning}"),
    OnSide.BOTH: N_("Before and after: {warning}"),
}


@dataclass(frozen=True, slots=True)
class WordedCause:
    code: str
    message: str
    evidence: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    headline: str
    summary: str  # a sentence or two under the headline
    causes: tuple[WordedCause, ...]  # the likeliest first
    everyday: str | None = None  # the cost in daily use, labelled as an estimate
    next_step: str
    warnings: tuple[str, ...] = ()  # one for each of the comparison's, in order
    trust: tuple[str, ...] = ()  # how far to trust it, and how to narrow the ranges

    @property
    def reason(self) -> str:
        return self.causes[0].message

    @property
    def evidence(self) -> tuple[str, ...]:
        return self.causes[0].evidence

    def sections(self, changes_title: str, changes: tuple[str, ...]) -> tuple[Section, ...]:
        """The evidence does not repeat the `changes`."""
        also = (_("Also: {cause}").format(cause=each.message) for each in self.causes[1:])
        reason = distinct((self.reason, *also, self.everyday or ""))
        evidence = tuple(line for line in self.evidence if one_line(line) not in changes)
        sections = (
            Section(SectionKind.CHANGES, changes_title, changes),
            Section(SectionKind.REASON, _("Likely reason"), reason, evidence),
            Section(SectionKind.NEXT_STEP, _("What to do next"), distinct([self.next_step])),
            Section(SectionKind.TRUST, _("How far to trust this"), self.trust),
        )
        return tuple(section for section in sections if section.lines)


def explain(comparison: Comparison, naming: Naming | None = None) -> Explanation:
    diagnosis, naming = comparison.diagnosis, naming or Naming()
    likeliest, *others = (_worded(cause, comparison, naming) for cause in diagnosis.causes)
    if diagnosis.compute_ratio:
        control = _("Plain computing ran at {ratio}.")
        control = control.format(ratio=ratio_text(diagnosis.compute_ratio))
        likeliest = replace(likeliest, evidence=(*likeliest.evidence, control))
    return Explanation(
        headline=headline(comparison, naming),
        summary=summary(comparison, naming),
        causes=(likeliest, *others),
        everyday=_everyday_text(diagnosis.everyday) if diagnosis.everyday else None,
        next_step=_(diagnosis.next_step),
        warnings=tuple(
            _sided_warning(warning, comparison, naming) for warning in comparison.warnings
        ),
        trust=tuple(trust(comparison)),
    )


def _worded(cause: Cause, comparison: Comparison, naming: Naming) -> WordedCause:
    spec, message = cause.spec, cause_text(cause, comparison, naming)
    if spec.clause and comparison.verdict is Verdict.FASTER:
        clause = clause_of(spec, cause.evidence.value, naming.culprits(comparison.before))
        message = _("The earlier run had a fault that has gone: {clause}.").format(clause=clause)
    return WordedCause(spec.code, message, _evidence_lines(cause, comparison, naming))


def cause_text(cause: Cause, comparison: Comparison, naming: Naming) -> str:
    if cause.spec.clause:
        return statement_of(cause.spec, cause.evidence.value, naming.culprits(comparison.after))
    return _filled(cause.spec.reason, cause.evidence, naming)


def _filled(message: str, evidence: Evidence, naming: Naming) -> str:
    tests = [naming.test(ResultKey(test, Mode.SINGLE)) for test in evidence.tests]
    flaws = list(dict.fromkeys(_(flaw(each).name) for each in evidence.flaws))[:_MOST_NAMED]
    before, after = evidence.counts or (None, None)
    return _(message).format(
        tests=tests and format_list(tests),
        flaws=flaws and format_list(flaws),
        before=before,
        after=after,
    )


def _sided_warning(warning: ComparisonWarning, comparison: Comparison, naming: Naming) -> str:
    text, side = bare_warning(warning, comparison, naming), warning.evidence.side
    return _(_ON_SIDE[side]).format(warning=text) if side else text


def bare_warning(warning: ComparisonWarning, comparison: Comparison, naming: Naming) -> str:
    """Without the side that had it."""
    text, side = _filled(warning.message, warning.evidence, naming), warning.evidence.side
    if warning.code is WarningCode.BUSY and naming.programs:
        programs = (comparison.before if side is OnSide.BEFORE else comparison.after).programs
        if programs:
            names = format_list([one_line(program.name) for program in programs])
            text = _("Other programs kept the processor busy: {names}.").format(names=names)
    return text


def _evidence_lines(cause: Cause, comparison: Comparison, naming: Naming) -> tuple[str, ...]:
    evidence = cause.evidence
    lines = [describe_change(change) for change in evidence.changes[:_MOST_NAMED]]
    lines += [_sided_warning(warning, comparison, naming) for warning in evidence.warnings]
    if evidence.tests:
        direction = Verdict.FASTER if comparison.verdict is Verdict.FASTER else Verdict.SLOWER
        moved = moved_items(comparison.items, direction, comparison.groups)
        shown = one_for_each_test(of for of in moved if of.key.test in evidence.tests)[:_MOST_NAMED]
        tests = named_ratios(shown, comparison, naming)
        lines.append(_("Tests that it should affect: {tests}.").format(tests=tests))
    for each in dict.fromkeys(evidence.flaws):
        if ratios := comparison.after.lab.get(each):
            test = min(ratios, key=ratios.__getitem__)
            lines.append(
                _(
                    "In the lab here, the protection against {flaw} alone took {test} to {ratio}."
                ).format(
                    flaw=_(flaw(each).name),
                    test=naming.test(ResultKey(test, Mode.SINGLE)),
                    ratio=ratio_text(ratios[test]),
                )
            )
    lines += map(_, evidence.remarks)
    return tuple(lines)


def _everyday_text(cost: EverydayCost) -> str:
    if cost.added_ns > 0:
        text = _(
            "Estimate: each system call takes about {ns} ns longer. That costs about {light} in "
            "light desktop use (10,000 calls a second) and {heavy} in a build or a busy database "
            "(100,000)."
        )
    else:
        text = _(
            "Estimate: each system call takes about {ns} ns less. That saves about {light} in "
            "light desktop use (10,000 calls a second) and {heavy} in a build or a busy database "
            "(100,000)."
        )
    return text.format(
        ns=format_number(float(f"{abs(cost.added_ns):.2g}")),
        light=percent_text(cost.light_share),
        heavy=percent_text(cost.heavy_share),
    )
