"""The headline of three or more states: what each step cost."""

import re
from collections.abc import Mapping, Sequence

from patchtoll.analysis.lead import lead, mostly_not_compared, typical
from patchtoll.analysis.verdicts import is_blind
from patchtoll.i18n import N_, _
from patchtoll.model.comparison import (
    CHANGED,
    LOSSES,
    Comparison,
    GroupRatio,
    Item,
    Series,
    Verdict,
)
from patchtoll.model.diagnosis import CauseCode
from patchtoll.model.run import Mode
from patchtoll.report.layout import Figure, key_of
from patchtoll.report.names import Naming, SideView, group_title, on_threads
from patchtoll.report.numbers import percent_text
from patchtoll.report.wording.headline import headline, name_with_mode

_MOST_STEPS = 3
# With any other cause, such as a busy program, the step itself must not get the blame.
_OF_THE_STEP = (
    CauseCode.OS_CHANGED,
    CauseCode.FIRMWARE_CHANGED,
    CauseCode.PROTECTION_CHANGED,
    CauseCode.SECURITY_CHANGED,
    CauseCode.NOT_RECORDED,
)
_AND = r"(?:,? and |\s*[+&,]\s*|[와과] |[と和、])"
_MOVES = {
    (Verdict.SLOWER, True): N_("{step} cost {percent}"),
    (Verdict.FASTER, True): N_("{step} gained {percent}"),
    (Verdict.SLOWER, False): N_("{step} was {percent} slower"),
    (Verdict.FASTER, False): N_("{step} was {percent} faster"),
}


def steps_headline(series: Series, sides: Sequence[SideView], naming: Naming) -> str:
    """Each state is set against the one before it. A measure that all steps share comes first."""
    steps = {at: series.pairs[at - 1, at] for at in range(1, len(series.sides))}
    moved = [at for at, step in steps.items() if step.verdict in CHANGED]
    told = [at for at, step in steps.items() if at in moved or _is_unjudged(step)]
    if not told or len(told) > _MOST_STEPS:
        if told or series.main.verdict in CHANGED or series.main.diagnosis.likeliest.spec.clause:
            whole = _("From first to last: {headline}")
            return whole.format(headline=headline(series.main, naming))
        return _("No change was found at any step")
    figures = _figures({at: steps[at] for at in moved})
    measures = {at: _measure(figure, steps[at], naming) for at, figure in figures.items()}
    shared = next(iter(measures.values())) if len(set(measures.values())) == 1 else ""
    clauses = []
    for at in steps if len(steps) <= _MOST_STEPS else told:
        after_loss = any(steps[earlier].verdict in LOSSES for earlier in moved if earlier < at)
        name = _step_name(sides, at)
        if figure := figures.get(at):
            blamed = sides[at].named and steps[at].diagnosis.likeliest.spec.code in _OF_THE_STEP
            clause = _(_MOVES[steps[at].verdict, blamed])
            clause = clause.format(step=name, percent=percent_text((figure.ratio or 1) - 1))
            own = _("{change} ({measure})").format(change=clause, measure=measures[at])
            clauses.append(clause if shared else own)
        else:
            clauses.append(_without_figure(steps[at], after_loss).format(step=name))
    if len(clauses) < len(steps):
        clauses.append(_("no change was found at the other steps"))
    text = _("; ").join(clauses)
    text = _("{name}: {value}").format(name=shared, value=text) if shared else text
    return text[:1].upper() + text[1:]


def _is_unjudged(step: Comparison) -> bool:
    if step.verdict is Verdict.NOT_COMPARABLE or mostly_not_compared(step):
        return True
    return step.verdict is Verdict.UNCLEAR and is_blind(typical(step))


def _step_name(sides: Sequence[SideView], at: int) -> str:
    """After "OS update", the step to "OS update and firmware" is "firmware"."""
    if not sides[at].named:
        return _("state {number}").format(number=at + 1)
    added = re.fullmatch(f"{re.escape(sides[at - 1].title)}{_AND}(.+)", sides[at].title)
    return _("“{test}”").format(test=added[1] if added else sides[at].title)


def _figures(steps: Mapping[int, Comparison]) -> dict[int, Figure]:
    """Of one measure where that moved at every step, so that the costs can be set side by side."""
    own = {at: figure for at, step in steps.items() if (figure := _figure_of(step))}
    for wanted in map(key_of, own.values()):
        alike = {
            at: each
            for at in own
            for each in _every_figure(steps[at])
            if key_of(each) == wanted and each.verdict is steps[at].verdict
        }
        if len(alike) == len(own):
            return alike
    return own


def _every_figure(step: Comparison) -> list[Figure]:
    return [*step.overall, *step.groups, *step.items]


def _figure_of(step: Comparison) -> Figure | None:
    """The score where it moved, as articles quote it, or else what earned the step's verdict."""
    scores = [each for each in step.overall if each.verdict is step.verdict]
    first = min(scores, key=lambda of: of.mode is not Mode.SINGLE) if scores else lead(step)
    one_way = step.verdict is not Verdict.MIXED
    return first if one_way and isinstance(first, Figure) else None


def _without_figure(step: Comparison, after_loss: bool) -> str:
    if step.verdict in CHANGED:
        return _("{step} was slower in some tests and faster in others")
    if _is_unjudged(step):
        return _("{step} could not be judged")
    if not after_loss:
        return _("no change was found with {step}")
    if step.verdict is Verdict.UNCHANGED:
        return _("{step} added nothing")
    return _("{step} added nothing measurable")


def _measure(of: Figure, step: Comparison, naming: Naming) -> str:
    if isinstance(of, Item):
        return name_with_mode(of, step, naming)
    if isinstance(of, GroupRatio):
        return on_threads(group_title(of.group), of.mode)
    return on_threads(naming.score_in_prose(step.runs), of.mode)
