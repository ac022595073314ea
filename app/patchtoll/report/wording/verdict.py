"""Words for one ratio's verdict, and for how far to trust the ranges."""

from collections.abc import Iterator

from patchtoll.analysis.circumstances import unsettled_tests
from patchtoll.analysis.verdicts import is_blind, is_wide, within
from patchtoll.i18n import N_, _, format_number, ngettext
from patchtoll.model.comparison import Basis, Comparison, Estimate, Spread, SpreadSource, Verdict
from patchtoll.model.run import Kind, Run
from patchtoll.report.numbers import percent_text

CAVEAT = N_("Test speed is not everyday speed.")
KEY_TO_MARKS = N_("▼ slower, ▲ faster, unmarked within noise.")
_NOT_COMPARABLE = {
    "missing-before": N_("Not measured before"),
    "missing-after": N_("Not measured after"),
    "failed-before": N_("Failed in the earlier run"),
    "failed-after": N_("Failed in the later run"),
    "failed": N_("Failed on this computer"),
    "too-few-peers": N_("Not comparable: too few peers have this test"),
    "unsupported": N_("Not supported on this system"),
    "different-unit": N_("Not comparable: different units"),
    "different-tool": N_("Not comparable: different tools"),
    "different-os": N_("Not comparable: different operating systems"),
    "different-emulation": N_("Not comparable: only one side was emulated"),
    "different-privilege": N_("Not comparable: different rights"),
    "different-workload": N_("Not comparable: different versions of the test"),
    "different-caching": N_("Not comparable: only one side reached the disk"),
}
_CHANGED = {
    (Verdict.SLOWER, None): N_("Slower"),
    (Verdict.FASTER, None): N_("Faster"),
    (Verdict.SLOWER, "against-control"): N_("Slower than the other tests in the same rounds"),
    (Verdict.FASTER, "against-control"): N_("Faster than the other tests in the same rounds"),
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
    return no_change_words(estimate)


def no_change_words(estimate: Estimate) -> str:
    if reach := within(estimate):
        return _("No change, to within {percent}").format(percent=percent_text(reach))
    if is_blind(estimate):
        return _("Can't tell: the figures vary too much")
    return _("Can't tell: a change under {percent} is lost in the noise").format(
        percent=percent_text(estimate.detectable or 1)
    )


def unsteady_note(run: Run) -> str | None:
    count = len(unsettled_tests(run))
    text = ngettext(
        "{count} test found too little calm to be steady, so its range is wider.",
        "{count} tests found too little calm to be steady, so their ranges are wider.",
        count,
    )
    return text.format(count=count) if count else None


def trust(comparison: Comparison) -> Iterator[str]:
    if comparison.verdict is Verdict.NOT_COMPARABLE:
        return
    spread = comparison.spread
    yield _source_of_ranges(spread)
    yield from why_wide(comparison)
    if any(item.basis is not Basis.PLAIN for item in comparison.items):
        yield _(
            "Steady figures are used where they are surer: they compare moments when the "
            "processor was equally free."
        )
    if any(group.reason == "against-control" for group in comparison.groups):
        yield _(
            "Speed wandered, so one group's ratio is taken against the other tests in the same "
            "rounds."
        )
    unsure = comparison.verdict is Verdict.UNCLEAR or spread.after_days < 3
    if spread.code in (SpreadSource.ASSUMED, SpreadSource.LEARNED) and unsure:
        yield _("Test again to be surer. A run on another day narrows the ranges most.")


def why_wide(comparison: Comparison) -> list[str]:
    if all(run.kind is Kind.QUICK for run in comparison.runs):
        return [_("Quick runs show only large changes. Full runs give narrower ranges.")]
    wide = any(map(is_wide, comparison.overall))
    if wide and all(run.kind is Kind.NORMAL for run in comparison.runs):
        return [_("Speed was unsteady on this computer, which makes the ranges wide.")]
    return []


def _source_of_ranges(spread: Spread) -> str:
    if spread.code is SpreadSource.PAIRED:
        return _("Samples with and without were taken in turn, so both met the same noise.")
    if spread.code is SpreadSource.STATED:
        return _(
            "These figures have no samples. The ranges assume the publisher's stated error "
            "of {percent}."
        ).format(percent=percent_text(spread.sizes[0]))
    if spread.code is SpreadSource.NO_SAMPLES:
        spreads = dict.fromkeys(map(_fine_percent, spread.sizes))
        return _(
            "These figures have no samples. The ranges assume a spread of {percent} between runs."
        ).format(percent="–".join(spreads))
    if spread.code is SpreadSource.LEARNED:
        return ngettext(
            "The ranges use this computer's own noise, learned from {count} repeat on another "
            "day or boot.",
            "The ranges use this computer's own noise, learned from {count} repeats on other "
            "days or boots.",
            spread.days,
        ).format(count=spread.days)
    return _(
        "The ranges assume a cautious spread between days, until this computer has runs from "
        "several."
    )


def _fine_percent(share: float) -> str:
    return f"{format_number(share * 100, 1).removesuffix('.0')}%"
