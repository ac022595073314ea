"""The headline of a comparison, and the sentence or two under it."""

from collections.abc import Iterable, Sequence
from math import log

from patchtoll.analysis.lead import (
    NO_ACTIVITY,
    first_moved,
    gain_is_outnumbered,
    headline_of_cause,
    is_named_alone,
    lead,
    mostly_not_compared,
    typical,
)
from patchtoll.analysis.verdicts import within
from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import group_of
from patchtoll.i18n import N_, _, format_list, join_sentences
from patchtoll.model.comparison import (
    CHANGED,
    Comparison,
    GroupRatio,
    Item,
    Verdict,
    moved_items,
)
from patchtoll.model.diagnosis import CauseCode
from patchtoll.model.run import Mode
from patchtoll.report.names import Naming, on_threads
from patchtoll.report.numbers import RatioForm, percent_text, ratio_form, ratio_text, share_text
from patchtoll.report.wording.findings import clause_of
from patchtoll.report.wording.verdict import no_change_words, why_wide

# Each completes "Slower at ...". Every group has one, but for those in NO_ACTIVITY.
_ACTIVITIES = {
    Group.CALLS: N_("basic system work"),
    Group.PROGRAMS: N_("starting programs"),
    Group.CACHED_FILES: N_("copying files"),
    Group.COMPUTE: N_("computing"),
    Group.WAITS: N_("responding"),
    Group.KERNEL: N_("other system work"),
    Group.SPECULATION: N_("code that protections slow"),
    Group.DISK: N_("using the disk"),
    Group.SMALL_FILES: N_("handling small files"),
    Group.NETWORK: N_("networking"),
    Group.MEMORY: N_("using memory"),
    Group.DATABASE: N_("database work"),
    Group.COMMAND: N_("your own work"),
}


def item_name(item: Item, comparison: Comparison, naming: Naming) -> str:
    results = (result for run in comparison.after.runs for result in run.results)
    carried = next((r.name for r in results if r.name and r.key == item.key), None)
    return naming.test(item.key, carried)


def headline(comparison: Comparison, naming: Naming) -> str:
    verdict, cause = comparison.verdict, comparison.diagnosis.likeliest
    if cause.spec.clause and verdict not in (Verdict.FASTER, Verdict.MIXED):
        clause = clause_of(cause.spec, cause.evidence.value, naming.culprits(comparison.after))
        return _(cause.evidence.since or N_("Since the earlier run, {clause}")).format(
            clause=clause
        )
    if verdict not in CHANGED:
        return _headline_without_change(comparison)
    if counted := _counted_headline(comparison):
        return counted
    loss, gain = (_activity(comparison, way, naming) for way in (Verdict.SLOWER, Verdict.FASTER))
    if loss and gain and gain_is_outnumbered(comparison):
        gain = None
    if loss and gain:
        if both := _shared_activity(comparison):
            return _("Partly slower and partly faster at {activity}").format(activity=_(both))
        return _("Slower at {loss}, faster at {gain}").format(loss=loss, gain=gain)
    if verdict is Verdict.MIXED:
        return _("Slower in some tests, faster in others")
    if own := headline_of_cause(comparison):
        return _(own)
    if verdict is Verdict.SLOWER:
        if gain:
            return _("Slower overall, but faster at {activity}").format(activity=gain)
        return _one_way(comparison, loss) if loss else _("Slower overall")
    if loss:
        return _("Faster overall, but slower at {activity}").format(activity=loss)
    return _one_way(comparison, gain) if gain else _("Faster overall")


def _one_way(comparison: Comparison, activity: str) -> str:
    """With its size, where the leading figure is that of the very thing that it names."""
    first, is_loss = lead(comparison), comparison.verdict is Verdict.SLOWER
    is_of_group = isinstance(first, GroupRatio) and not first.reason
    is_of_test = isinstance(first, Item) and is_named_alone(first, comparison)
    if not (first and first.ratio and (is_of_group or is_of_test)):
        words = _("Slower at {activity}") if is_loss else _("Faster at {activity}")
        return words.format(activity=activity)
    if not is_loss:
        words = _("{percent} faster at {activity}")
    elif _follows_an_update(comparison):
        words = _("{percent} slower at {activity} since the system update")
    else:
        words = _("{percent} slower at {activity}")
    return words.format(percent=percent_text(first.ratio - 1), activity=activity)


def _follows_an_update(comparison: Comparison) -> bool:
    before, after = comparison.before.latest, comparison.after.onset or comparison.after.latest
    fits = comparison.diagnosis.code in (CauseCode.OS_CHANGED, CauseCode.PROTECTION_CHANGED)
    return fits and after.measured_by_us and before.system.os != after.system.os


def _headline_without_change(comparison: Comparison) -> str:
    if comparison.verdict is Verdict.NOT_COMPARABLE:
        return _("These results cannot be compared")
    if mostly_not_compared(comparison):
        count, total = comparison.coverage
        words = _("Can't tell: only {count} of {total} results could be compared")
        return words.format(count=count, total=total)
    if comparison.diagnosis.code is CauseCode.BUSY:
        return _("As fast as before, but something else is taking the machine")
    if comparison.verdict is Verdict.UNCHANGED:
        return _("No meaningful change in speed")
    return no_change_words(typical(comparison))


def _counted_headline(comparison: Comparison) -> str | None:
    """Other tools' tests belong to no activity, and their names do not fit "Slower at ..."."""
    slower, faster = (
        moved_items(comparison.items, way) for way in (Verdict.SLOWER, Verdict.FASTER)
    )
    unplaced = any(group_of(item.key.test) in NO_ACTIVITY for item in slower[:1] + faster[:1])
    if not unplaced or comparison.overall or comparison.diagnosis.code is CauseCode.LAB:
        return None
    if slower and faster:
        return _("Slower in some tests, faster in others")
    if headline_of_cause(comparison):
        return None
    total = sum(item.verdict is not Verdict.NOT_COMPARABLE for item in comparison.items)
    if total == 1:
        return _("Slower in this test") if slower else _("Faster in this test")
    words = (
        _("Slower in {count} of {total} results")
        if slower
        else _("Faster in {count} of {total} results")
    )
    return words.format(count=len(slower or faster), total=total)


def _activity(comparison: Comparison, verdict: Verdict, naming: Naming) -> str | None:
    if not (first := first_moved(comparison, verdict)):
        return None
    if is_named_alone(first, comparison):
        return _("“{test}”").format(test=item_name(first, comparison, naming))
    group = group_of(first.key.test)
    activity = _(_ACTIVITIES[group])
    if len({of.verdict for of in comparison.groups if of.group == group} & {*CHANGED}) < 2:
        return activity
    # It went the other way with another number of copies.
    words = _("{test} on all threads") if first.key.mode is Mode.ALL else _("{test} on one core")
    return words.format(test=activity)


def _shared_activity(comparison: Comparison) -> str | None:
    firsts = (first_moved(comparison, way) for way in (Verdict.SLOWER, Verdict.FASTER))
    groups = {group_of(item.key.test) for item in firsts if item}
    return _ACTIVITIES.get(groups.pop()) if len(groups) == 1 else None


def summary(comparison: Comparison, naming: Naming) -> str:
    if comparison.verdict is Verdict.NOT_COMPARABLE:
        return _why_not_comparable(comparison)
    if comparison.verdict not in CHANGED and comparison.diagnosis.likeliest.spec.clause:
        return _("The tests themselves were not measurably slower.")
    if comparison.verdict not in CHANGED and mostly_not_compared(comparison):
        return _("Those show no clear change. Run the same tests on both sides to see the rest.")
    if comparison.verdict is Verdict.UNCHANGED:
        return _("The tests ran at about the same speed as before.")
    if comparison.verdict is Verdict.UNCLEAR:
        noise = _("Every difference is within what noise alone can do.")
        why = [] if within(typical(comparison)) else why_wide(comparison)
        return join_sentences([*(why or [noise]), *_surest_of_calls(comparison)])
    sentences = []
    if losses := one_for_each_test(moved_items(comparison.items, Verdict.SLOWER)):
        sentences.append(_loss_sentence(losses, comparison, naming))
    if gains := moved_items(comparison.items, Verdict.FASTER):
        words = _("{test} gained most, running {ratio} as fast.")
        if ratio_form() is RatioForm.PERCENT:
            words = _("{test} gained most, rising to {ratio} of the earlier speed.")
        name = name_with_mode(gains[0], comparison, naming)
        sentences.append(words.format(test=name, ratio=ratio_text(gains[0].ratio)))
    joint = (*comparison.groups, *comparison.overall)
    if not sentences and (scores := [e.ratio for e in joint if e.ratio and e.verdict in CHANGED]):
        furthest = max(scores, key=lambda ratio: abs(log(ratio)))
        sentences.append(
            _("No one test is sure alone, but together they ran at {percent} of before.").format(
                percent=share_text(furthest)
            )
        )
    if comparison.diagnosis.everyday_spared:
        sentences.append(
            _("Plain computing kept its speed, so everyday work will slow far less than this.")
        )
    return join_sentences(sentences)


def _surest_of_calls(comparison: Comparison) -> list[str]:
    """The score's limit is that of its noisiest tests, which undersells the ones that matter."""
    limits = (each.detectable for each in comparison.groups if each.group == Group.CALLS)
    limit = min(filter(None, limits), default=1)
    if limit > (typical(comparison).detectable or 0) / 2:
        return []
    text = _("In system calls, where updates cost most, a change of {percent} would have shown.")
    return [text.format(percent=percent_text(limit))]


def _why_not_comparable(comparison: Comparison) -> str:
    runs = (comparison.before.latest, comparison.after.latest)
    editions = {result.workload for run in runs for result in run.results}
    if all(run.source == "unixbench" for run in runs) and len(editions) > 1:
        return _("They are from different editions of UnixBench, whose tests and indexes differ.")
    return _("The two sides have no test in common that did the same work.")


def one_for_each_test(items: Iterable[Item]) -> list[Item]:
    by_test: dict[str, Item] = {}
    for item in items:
        by_test.setdefault(item.key.test, item)
    return list(by_test.values())


def _loss_sentence(losses: Sequence[Item], comparison: Comparison, naming: Naming) -> str:
    names = [name_with_mode(item, comparison, naming) for item in losses[:2]]
    shares = [share_text(item.ratio or 1) for item in losses[:2]]
    if len(losses) == 1:
        return _("{test} fell to {percent} of the earlier speed.").format(
            test=names[0], percent=shares[0]
        )
    return _("{test} fell to {percent} of the earlier speed, and {next} to {next_percent}.").format(
        test=names[0], percent=shares[0], next=names[1], next_percent=shares[1]
    )


def name_with_mode(item: Item, comparison: Comparison, naming: Naming) -> str:
    return on_threads(item_name(item, comparison, naming), item.key.mode)


def named_ratios(items: Sequence[Item], comparison: Comparison, naming: Naming) -> str:
    on_all_threads, plain = _("{test} on all threads ({ratio})"), _("{test} ({ratio})")
    texts = [
        (on_all_threads if item.key.mode is Mode.ALL else plain).format(
            test=item_name(item, comparison, naming), ratio=ratio_text(item.ratio)
        )
        for item in items
    ]
    return format_list(texts)
