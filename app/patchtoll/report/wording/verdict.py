"""Words for one ratio's verdict, and for how far to trust the ranges."""

from patchtoll.i18n import N_, _, format_number, ngettext
from patchtoll.model.comparison import Comparison, Estimate, Finding, Verdict
from patchtoll.model.run import Kind
from patchtoll.report.numbers import percent_text

_WIDE = 0.2  # about twice what steady runs can detect
_BLIND = 0.5  # a test that would miss this much has not looked

_NOT_COMPARABLE = {
    "missing-before": N_("Not measured before"),
    "missing-after": N_("Not measured after"),
    "failed-before": N_("Failed in the earlier run"),
    "failed-after": N_("Failed in the later run"),
    "unsupported": N_("Not supported on this system"),
    "different-unit": N_("Not comparable: different units"),
    "different-tool": N_("Not comparable: different tools"),
    "different-os": N_("Not comparable: different operating systems"),
    "different-workload": N_("Not comparable: different versions of the test"),
    "different-caching": N_("Not comparable: only one side reached the disk"),
}
_CHANGED = {
    (Verdict.SLOWER, None): N_("Slower"),
    (Verdict.FASTER, None): N_("Faster"),
    (Verdict.SLOWER, "with-group"): N_("Slower: unsure alone, but related tests fell with it"),
    (Verdict.FASTER, "with-group"): N_("Faster: unsure alone, but related tests rose with it"),
    (Verdict.SLOWER, "against-control"): N_(
        "Slower: unsure alone, but its group fell behind other tests in the same rounds"
    ),
    (Verdict.FASTER, "against-control"): N_(
        "Faster: unsure alone, but its group pulled ahead of other tests in the same rounds"
    ),
}


def verdict_words(estimate: Estimate) -> str:
    if estimate.verdict is Verdict.NOT_COMPARABLE:
        return _(_NOT_COMPARABLE.get(estimate.reason or "", N_("Not comparable")))
    if words := _CHANGED.get((estimate.verdict, estimate.reason)):
        return _(words)
    if estimate.reason == "too-small":
        return _("Too small a change to matter")
    if estimate.verdict is Verdict.UNCHANGED:
        return _("Unchanged")
    return no_change_words(estimate.detectable)


def no_change_words(detectable: float | None) -> str:
    if detectable is None:
        return _("No change found")
    if detectable >= _BLIND:
        return _("Too noisy to tell")
    return _("No change found; one under {percent} would not show").format(
        percent=percent_text(detectable)
    )


def number(finding: Finding, fact: str) -> float:
    value = finding.facts.get(fact)
    return value if isinstance(value, int | float) else 0


def trust(comparison: Comparison) -> tuple[str, ...]:
    if comparison.verdict is Verdict.NOT_COMPARABLE:
        return ()
    spread = comparison.spread
    lines = [_source_of_ranges(spread), *_why_wide(comparison)]
    if any(item.reason in ("with-group", "against-control") for item in comparison.items):
        lines.append(
            _(
                "Some ranges reach 1× and still have a verdict, because related tests moved "
                "together."
            )
        )
    unsure = comparison.verdict is Verdict.UNCLEAR or number(spread, "after_days") < 3
    if spread.code in ("assumed", "learned") and unsure:
        lines.append(_("Test again to be surer. A run on another day narrows the ranges most."))
    return tuple(lines)


def _why_wide(comparison: Comparison) -> list[str]:
    runs = (*comparison.before.runs, *comparison.after.runs)
    if all(run.kind is Kind.QUICK for run in runs):
        return [_("Quick runs show only large changes. Full runs give narrower ranges.")]
    wide = any((overall.detectable or 0) > _WIDE for overall in comparison.overall)
    if wide and all(run.kind is Kind.NORMAL for run in runs):
        return [_("Speed was unsteady on this computer, which makes the ranges wide.")]
    return []


def _source_of_ranges(spread: Finding) -> str:
    if spread.code == "paired":
        return _("Samples with and without were taken in turn, so both met the same noise.")
    if spread.code == "stated":
        return _(
            "These figures have no samples. The ranges assume the publisher's stated error "
            "of {percent}."
        ).format(percent=percent_text(number(spread, "error")))
    if spread.code == "no-samples":
        spreads = dict.fromkeys(_fine_percent(number(spread, end)) for end in ("least", "most"))
        return _(
            "These figures have no samples. The ranges assume a spread of {percent} between runs."
        ).format(percent="–".join(spreads))
    if spread.code == "learned":
        days = int(number(spread, "days"))
        return ngettext(
            "The ranges use this computer's own noise, learned from {count} repeat on another "
            "day or boot.",
            "The ranges use this computer's own noise, learned from {count} repeats on other "
            "days or boots.",
            days,
        ).format(count=days)
    return _(
        "The ranges assume a cautious spread between days, until this computer has runs from "
        "several."
    )


def _fine_percent(share: float) -> str:
    return f"{format_number(share * 100, 1).removesuffix('.0')}%"
