"""Where this computer stands: one sentence, whether its owner will notice, and what to do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from patchtoll.analysis.eligibility import disturbance
from patchtoll.analysis.everyday import computing_is_felt, unfelt_cost
from patchtoll.analysis.warnings import WARNINGS
from patchtoll.i18n import N_, _, counted, format_datetime, join_sentences
from patchtoll.model.comparison import LOSSES, Comparison, Series, Verdict
from patchtoll.model.diagnosis import Action, CauseCode
from patchtoll.model.run import Run
from patchtoll.report.home.health import Fault, Health
from patchtoll.report.home.tiles import Tile, tiles_of, unclear_together
from patchtoll.report.model import Report, SectionKind
from patchtoll.report.names import Naming
from patchtoll.report.numbers import percent_text
from patchtoll.report.present import present
from patchtoll.report.wording.checkup import slowing_now

_FOLLOW_ADVICE = N_("Follow the advice below, then test again.")
_MOST_CHANGES = 4


class News(Enum):
    NONE = auto()
    FINE = auto()
    NEEDS_CARE = auto()
    SLOWER = auto()
    FASTER = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Overview:
    headline: str
    summary: str  # whether the owner will notice
    step: str
    offers: tuple[Action, ...] = ()  # the main one first. Before the first run there are none
    footnote: str = ""
    news: News = News.NONE
    subject: Run | Series | None = None  # what the offers and exports act on
    warnings: tuple[str, ...] = ()
    evidence: tuple[Fault, ...] = ()  # of the fault that the headline names
    tiles_title: str = ""  # where the tiles are not what the headline speaks of
    tiles: tuple[Tile, ...] = ()
    unclear: Tile | None = None
    reason: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    health_title: str = ""  # likewise
    health: Health = field(default_factory=Health)


def before_any_run(now: Health | None) -> Overview:
    welcome = Overview(
        headline=_("Did that update slow your computer down?"),
        summary=_(
            "A one-minute test finds what is slowing this computer today. After the next update, "
            "a second one shows what got slower, by how much, and why."
        ),
        step=_("Run the test, and leave the computer alone for a minute."),
        footnote=_("It changes no setting and sends nothing."),
        health=now or Health(),
    )
    if now and now.faults:
        return replace(welcome, headline=slowing_now(len(now.faults)), news=News.NEEDS_CARE)
    return welcome


def after_a_run(
    last: Run,
    tested: Health,
    now: Health | None,
    series: Series | None,
    changes: Sequence[str],
    naming: Naming,
    is_accepted: bool,
) -> Overview:
    """`tested` is what the `last` run found, and `changes` are the system's since then."""
    if series:
        overview = _compared(series, last, tested, naming)
    else:
        overview = _alone(last, now or tested, is_accepted, is_now=now is not None)
    if changes:
        headline = _("The system has changed since your last run")
        step = _("Test again to see what it cost.")
        overview = _overruled(overview, headline, "\n".join(changes[:_MOST_CHANGES]), step)
        overview = replace(overview, health=Health())
    if now:
        overview = replace(overview, health=now, health_title=_("Right now"))
    when = format_datetime(last.started) if last.started else last.id
    return replace(
        overview, footnote=overview.footnote or _("Last tested {date}").format(date=when)
    )


def _offers(actions: Iterable[Action]) -> tuple[Action, ...]:
    """Testing again is always among them, as it is the page's one Run button."""
    return tuple(dict.fromkeys((*actions, Action.TEST_AGAIN)))


def _disturbed(run: Run) -> str:
    code = disturbance(run)
    return _(WARNINGS[code].message) if code else ""


def _alone(run: Run, health: Health, is_accepted: bool, is_now: bool) -> Overview:
    overview = Overview(
        headline=_("Your baseline is saved"),
        summary=_("After the next update, PatchToll can show what got slower, and why."),
        step=_("Nothing needs doing now. Test again after the next update."),
        offers=_offers(()),
        subject=run,
        health=health,
    )
    baseline = _("This test is your baseline for the next update.")
    if disturbed := _disturbed(run):
        baseline = join_sentences([disturbed, _("So this test makes a poor baseline.")])
    if health.faults:
        found = counted(
            "The test found {count} thing slowing this computer",
            "The test found {count} things slowing this computer",
            len(health.faults),
        )
        named = (action for fault in health.faults for action in fault.actions)
        actions = (Action.TEST_AGAIN, *named, Action.SAVE_FOR_HELP_DESK)
        return replace(
            overview,
            headline=slowing_now(len(health.faults)) if is_now else found,
            summary=baseline,
            step=_(_FOLLOW_ADVICE),
            offers=_offers(each for each in actions if each is not Action.ACCEPT),
            news=News.NEEDS_CARE,
        )
    if disturbed:
        # Said now, because after the update it is too late to take a better baseline.
        return _as_disturbed(overview, baseline)
    if is_accepted:
        return replace(overview, headline=_("You accepted this speed as the new normal"))
    if health.probed and not health.cautions:
        headline = _("Nothing was found slowing this computer")
        return replace(overview, headline=headline, summary=baseline, news=News.FINE)
    return overview


def _as_disturbed(overview: Overview, summary: str) -> Overview:
    step = _("Test again when nothing else is running, before the next update.")
    return _overruled(overview, _("Your last run was disturbed"), summary, step)


def _overruled(overview: Overview, headline: str, summary: str, step: str) -> Overview:
    """Something newer than the comparison leads. Its tiles stay, under their own headline."""
    earlier = _("Before that: {headline}").format(headline=overview.headline)
    return replace(
        overview,
        headline=headline,
        summary=summary,
        step=step,
        offers=_offers(()),
        news=News.NEEDS_CARE,
        warnings=(),
        evidence=(),
        footnote="",
        tiles_title=overview.tiles_title or earlier,
    )


def _compared(series: Series, last: Run, tested: Health, naming: Naming) -> Overview:
    comparison, report = series.main, present(series, naming)
    is_change = comparison.verdict in (*LOSSES, Verdict.FASTER)
    likeliest = comparison.diagnosis.likeliest.spec
    named = [fault for fault in tested.faults if likeliest.clause and fault.code == likeliest.code]
    tiles, unclear = unclear_together(tiles_of(comparison, naming))
    overview = Overview(
        headline=report.headline,
        summary=_will_it_be_noticed(comparison, report),
        step=join_sentences(report.lines_on(SectionKind.NEXT_STEP)),
        offers=_offers(report.actions),
        footnote="     ".join(f"{role}: {side.dates}" for role, side in report.sides if side.dates),
        news=_news(comparison, tested),
        subject=series,
        warnings=report.warnings,
        evidence=tuple(replace(fault, advice="") for fault in named),
        tiles=tiles,
        unclear=unclear,
        reason=tuple(report.lines_on(SectionKind.REASON)[:1]) if is_change and not named else (),
        changes=tuple(
            report.lines_on(SectionKind.CHANGES)[:_MOST_CHANGES] if comparison.changes else ()
        ),
        health_title=_("Found in the last test"),
        health=Health(tuple(fault for fault in tested.faults if fault not in named)),
    )
    if overview.health.faults and comparison.verdict not in LOSSES and not named:
        overview = replace(overview, step=_(_FOLLOW_ADVICE))
    is_left_out = all(run.id != last.id for side in series.sides for run in side.runs)
    if not (is_left_out and (disturbed := _disturbed(last))):
        return overview
    said = join_sentences([disturbed, _("So the last test is left out here.")])
    if comparison.verdict in LOSSES:
        return replace(overview, warnings=(said, *overview.warnings))
    return _as_disturbed(overview, said)


def _news(comparison: Comparison, tested: Health) -> News:
    if comparison.verdict is Verdict.SLOWER:
        return News.SLOWER
    if comparison.verdict is Verdict.FASTER:
        return News.FASTER
    if comparison.verdict in LOSSES or tested.faults or comparison.diagnosis.likeliest.spec.clause:
        return News.NEEDS_CARE
    return News.FINE if comparison.verdict is Verdict.UNCHANGED else News.NONE


def _will_it_be_noticed(comparison: Comparison, report: Report) -> str:
    diagnosis = comparison.diagnosis
    if comparison.verdict not in LOSSES:
        return report.summary
    if diagnosis.likeliest.spec.code in (CauseCode.BUSY, CauseCode.INTERRUPTED):
        return _("This may say more about that moment than about the computer.")
    if computing_is_felt(comparison):
        return _("You are likely to notice it, because even plain computing is slower.")
    if cost := unfelt_cost(comparison):
        return _(
            "You are unlikely to notice it in browsing or documents. Builds and busy databases "
            "may lose an estimated {percent}."
        ).format(percent=percent_text(cost.heavy_share))
    return _("You may notice it in the kinds of work that are marked slower below.")
