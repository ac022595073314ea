"""Fills in the words of warnings and causes from their evidence."""

from patchtoll.catalogue.flaws import flaw
from patchtoll.i18n import N_, _, format_list, format_number
from patchtoll.model.comparison import Comparison, Side, Verdict, moved_items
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
from patchtoll.report.names import Naming, test_name
from patchtoll.report.numbers import percent_text, ratio_text
from patchtoll.report.wording.headline import named_ratios
from patchtoll.report.wording.system import describe_change

_MOST_NAMED = 3
_ON_SIDE = {
    OnSide.BEFORE: N_("Before: {warning}"),
    OnSide.AFTER: N_("After: {warning}"),
    OnSide.BOTH: N_("Before and after: {warning}"),
}


def _filled(message: str, evidence: Evidence) -> str:
    tests = [test_name(ResultKey(test, Mode.SINGLE)) for test in evidence.tests]
    flaws = list(dict.fromkeys(_(flaw(each).name) for each in evidence.flaws))[:_MOST_NAMED]
    before, after = evidence.counts or (None, None)
    return _(message).format(
        tests=tests and format_list(tests),
        flaws=flaws and format_list(flaws),
        before=before,
        after=after,
    )


def warning_text(warning: ComparisonWarning, comparison: Comparison, naming: Naming) -> str:
    text, side = _filled(warning.message, warning.evidence), warning.evidence.side
    if warning.code is WarningCode.BUSY and naming.programs:
        names = program_names(comparison.before if side is OnSide.BEFORE else comparison.after)
        if names:
            text = _("Other programs kept the processor busy: {names}.").format(names=names)
    return _(_ON_SIDE[side]).format(warning=text) if side else text


def program_names(side: Side) -> str:
    names = [one_line(program.name) for program in side.programs]
    return format_list(names) if names else ""


def reason_text(cause: Cause) -> str:
    return _filled(cause.spec.reason, cause.evidence)


def evidence_lines(cause: Cause, comparison: Comparison, naming: Naming) -> tuple[str, ...]:
    evidence = cause.evidence
    lines = [describe_change(change) for change in evidence.changes[:_MOST_NAMED]]
    lines += [warning_text(warning, comparison, naming) for warning in evidence.warnings]
    if evidence.tests:
        direction = Verdict.FASTER if comparison.verdict is Verdict.FASTER else Verdict.SLOWER
        moved = [
            i for i in moved_items(comparison.items, direction) if i.key.test in evidence.tests
        ]
        furthest = {item.key.test: item for item in reversed(moved)}
        shown = [item for item in moved if furthest[item.key.test] is item][:_MOST_NAMED]
        tests = named_ratios(shown, comparison, naming)
        lines.append(_("Tests that it should affect: {tests}.").format(tests=tests))
    lines += map(_, evidence.remarks)
    if compute := comparison.diagnosis.compute_ratio:
        lines.append(_("Plain computing ran at {ratio}.").format(ratio=ratio_text(compute)))
    return tuple(lines)


def everyday_text(cost: EverydayCost) -> str:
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
