"""Words for each warning."""

from patchtoll.i18n import N_, _, format_list
from patchtoll.model.comparison import Comparison, Finding, Side
from patchtoll.model.run import Mode, ResultKey
from patchtoll.plain_text import one_line
from patchtoll.report.names import test_name

# fmt: off
WARNINGS = {
    "different-computers": N_("These runs are from different computers, so the ratios say "
                              "nothing about an update."),
    "computer-unknown": N_("These results do not prove that they are from the same computer."),
    "different-tool": N_("Results from different tools get no verdict."),
    "different-os": N_("Results from different operating systems get no verdict."),
    "different-workload": N_("Results from different versions of a test get no verdict."),
    "different-unit": N_("Results in different units get no ratio."),
    "different-caching": N_("Only one side's disk tests got past the cache, so they get no "
                            "verdict."),
    "failed-tests": N_("Left out because they failed: {tests}."),
    "partial-index": N_("The test score covers only the tests that both sides have, so it is not "
                        "the full index."),
    "busy": N_("Other programs kept the processor busy."),
    "host-busy": N_("This virtual machine's host gave its processors to others."),
    "suspended": N_("The computer slept during the test."),
    "power-changed": N_("The power supply changed during the test."),
    "hot": N_("The processor was hot or held back."),
    "drift": N_("Speed drifted during the test, as it does with heat or background work."),
    "memory-pressure": N_("Memory was short."),
    "just-started": N_("The computer had only just started and may not have settled."),
    "restart-pending": N_("An update was waiting for a restart."),
    "power-differs": N_("The power source, plan or saver mode differs between the runs."),
    "threads-differ": N_("The all-threads tests used {before} threads before and {after} after."),
    "pinning-differs": N_("The runs were pinned to different processors."),
    "runner-changed": N_("PatchToll's test program was rebuilt between the runs, so the ranges "
                         "are wider."),
    "quick-against-normal": N_("Quick and full runs are mixed here. Full runs give narrower "
                               "ranges."),
    "cached": N_("The cache could not be bypassed, so the disk figures are not the disk's speed."),
    "same-run": N_("The same run is on both sides."),
    "runs-disagree": N_("The runs on one side disagree, as if something changed among them. "
                        "Compare them one by one."),
    "changed-between": N_("Speed also jumped between two other runs in this period, with no "
                          "recorded change. See the history."),
}
_ON_SIDE = {
    "before": N_("Before: {warning}"),
    "after": N_("After: {warning}"),
    "both": N_("Before and after: {warning}"),
}
# fmt: on


def warning_text(warning: Finding, comparison: Comparison) -> str:
    facts: dict[str, object] = dict(warning.facts)
    if isinstance(tests := facts.get("tests"), tuple):
        facts["tests"] = format_list([test_name(ResultKey(test, Mode.SINGLE)) for test in tests])
    text = _(WARNINGS[warning.code]).format(**facts)
    side = str(facts.get("side"))
    if warning.code == "busy":
        names = program_names(comparison.before if side == "before" else comparison.after)
        if names:
            text = _("Other programs kept the processor busy: {names}.").format(names=names)
    return _(_ON_SIDE[side]).format(warning=text) if side in _ON_SIDE else text


def program_names(side: Side) -> str:
    names = [one_line(program.name) for program in side.programs]
    return format_list(names) if names else ""
