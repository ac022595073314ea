"""Makes the `Report` of a run against its peers. Nothing in it is before or after anything."""

from dataclasses import replace

from patchtoll.analysis.eligibility import disturbance
from patchtoll.i18n import _, join_sentences
from patchtoll.model.comparison import LOSSES, Comparison, Verdict, moved_items
from patchtoll.model.diagnosis import Cause
from patchtoll.model.facts import Change
from patchtoll.plain_text import one_line
from patchtoll.report.explain import Explanation, WordedCause, bare_warning, cause_text
from patchtoll.report.lines import distinct
from patchtoll.report.model import Report
from patchtoll.report.names import Naming, os_text
from patchtoll.report.numbers import percent_text
from patchtoll.report.wording.headline import named_ratios
from patchtoll.report.wording.system import changed_subject, changed_value

_MOST_NAMED = 2


def as_peers(pair: Report, comparison: Comparison, naming: Naming) -> Report:
    """Keeps the figures of the pair's report, and replaces what it says of before and after."""
    words = explain_peers(comparison, naming)
    differences = tuple(one_line(difference_text(each)) for each in comparison.changes)
    same = (_("Nothing that PatchToll records differs from most of its peers."),)
    (_role, peers), (_role, own) = pair.sides
    systems = distinct(os_text(run.system) for run in comparison.before.runs)
    peers = replace(peers, system=systems[0] if len(systems) == 1 else "")
    roles = _("Peers"), _("This computer")
    note = _("A ratio is this computer's speed ÷ its peers' median. ▼ slower, ▲ faster.")
    figures = pair.key_figures
    if _is_slower_throughout(comparison):  # the headline then gives the first score
        figures = tuple(f for of in comparison.overall for f in figures if f.cell.estimate is of)
    return replace(
        pair,
        key_figures=figures,
        headline=words.headline,
        summary=words.summary,
        machine=own.machine,
        sides=((roles[0], peers), (roles[1], own)),
        warnings=words.warnings,
        name="",
        percent_title=_("% of peers"),
        tables=tuple(replace(table, note=note) for table in pair.tables),
        charts=tuple(replace(table, ratio_title=_("Speed ÷ peers")) for table in pair.charts),
        footnote=words.trust[0],
        sections=words.sections(_("What differs from its peers"), differences or same),
        curves=tuple(
            replace(curve, lines=tuple(zip(roles, (of for _name, of in curve.lines), strict=True)))
            for curve in pair.curves
        ),
    )


def explain_peers(comparison: Comparison, naming: Naming) -> Explanation:
    return Explanation(
        headline=_headline(comparison),
        summary=_summary(comparison, naming),
        causes=tuple(_worded(each, comparison, naming) for each in comparison.diagnosis.causes),
        next_step=_(comparison.diagnosis.next_step),
        warnings=tuple(bare_warning(each, comparison, naming) for each in comparison.warnings),
        trust=_trust(comparison),
    )


def difference_text(change: Change) -> str:
    return _("{subject}: {own}; usual among its peers: {usual}").format(
        subject=changed_subject(change),
        own=changed_value(change, change.after),
        usual=changed_value(change, change.before),
    )


def _is_slower_throughout(comparison: Comparison) -> bool:
    return {each.verdict for each in comparison.overall} == {Verdict.SLOWER}


def _headline(comparison: Comparison) -> str:
    verdict = comparison.verdict
    if verdict is Verdict.NOT_COMPARABLE:
        return _("These results cannot be compared")
    if verdict is Verdict.FASTER:
        return _("Faster than its peers")
    if verdict not in LOSSES:
        return _("Within the range of its peers")
    if disturbance(comparison.after.latest):
        return _("Slower than its peers, but its run was disturbed")
    if not _is_slower_throughout(comparison):
        return _("Slower than its peers in some tests")
    return _("Slower than its peers, at {percent} of their test score").format(
        percent=percent_text(comparison.overall[0].ratio or 1)
    )


def _summary(comparison: Comparison, naming: Naming) -> str:
    said = [
        _(
            "The baseline is the median of {count} other computers of the same model, not this "
            "computer's own past."
        ).format(count=len(comparison.before.runs))
    ]
    limits = [each.detectable for each in comparison.overall if each.detectable]
    if slower := moved_items(comparison.items, Verdict.SLOWER, comparison.groups):
        tests = named_ratios(slower[:_MOST_NAMED], comparison, naming)
        said.append(_("Furthest behind: {tests}.").format(tests=tests))
    elif limits and comparison.verdict in (Verdict.UNCLEAR, Verdict.UNCHANGED):
        text = _("A test score more than {percent} below theirs would have shown.")
        said.append(text.format(percent=percent_text(min(limits))))
    return join_sentences(said)


def _worded(cause: Cause, comparison: Comparison, naming: Naming) -> WordedCause:
    changes = map(difference_text, cause.evidence.changes)
    warnings = (bare_warning(each, comparison, naming) for each in cause.evidence.warnings)
    return WordedCause(
        cause.spec.code, cause_text(cause, comparison, naming), (*changes, *warnings)
    )


def _trust(comparison: Comparison) -> tuple[str, ...]:
    lines = [
        _("The ranges allow for the spread between the peers, which give one run each."),
        _("Peers cannot show when it began, nor a fault that most of them share."),
    ]
    if not comparison.after.latest.system.model:
        lines.append(_("These computers name no model, so they were matched by processor."))
    return tuple(lines)
