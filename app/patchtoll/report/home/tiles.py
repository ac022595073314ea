"""A comparison as one tile for each group of tests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from patchtoll.analysis.lead import furthest_of
from patchtoll.analysis.verdicts import group_verdict, within
from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import group_of
from patchtoll.i18n import _
from patchtoll.model.comparison import (
    Comparison,
    Estimate,
    GroupRatio,
    Item,
    Verdict,
    moved_items,
)
from patchtoll.report.model import MARKS
from patchtoll.report.names import Naming, group_title, mode_title, verdict_text
from patchtoll.report.numbers import change_text, percent_text
from patchtoll.report.wording.headline import item_name
from patchtoll.report.wording.verdict import verdict_words

_ORDER = (
    Verdict.SLOWER,
    Verdict.MIXED,
    Verdict.FASTER,
    Verdict.UNCHANGED,
    Verdict.NOT_COMPARABLE,
    Verdict.UNCLEAR,
)
_MOST_UNCLEAR = 2


@dataclass(frozen=True, slots=True)
class Tile:
    name: str
    verdict: Verdict
    answer: str
    detail: str


def tiles_of(comparison: Comparison, naming: Naming) -> tuple[Tile, ...]:
    """Those that changed come first. A group that only one side has gets none."""
    tiles = []
    for group in Group:
        items = [each for each in comparison.items if group_of(each.key.test) is group]
        wholes = [each for each in comparison.groups if each.group == group]
        if any(each.before and each.after for each in items):
            verdict, answer, detail = _words(items, wholes, comparison, naming)
            answer = f"{MARKS[verdict]} {answer}" if verdict in MARKS else answer
            tiles.append(Tile(group_title(group), verdict, answer, detail))
    return tuple(sorted(tiles, key=lambda tile: _ORDER.index(tile.verdict)))


def unclear_together(tiles: Sequence[Tile]) -> tuple[tuple[Tile, ...], Tile | None]:
    """The other tiles, and one for all the unclear groups, where many would bury the rest."""
    unclear = [tile for tile in tiles if tile.verdict is Verdict.UNCLEAR]
    if len(unclear) <= _MOST_UNCLEAR:
        return tuple(tiles), None
    names = " · ".join(tile.name for tile in unclear)
    return tuple(tile for tile in tiles if tile not in unclear), replace(unclear[0], name=names)


def _words(
    items: Sequence[Item], wholes: Sequence[GroupRatio], comparison: Comparison, naming: Naming
) -> tuple[Verdict, str, str]:
    way = group_verdict(items, wholes)
    if way is Verdict.MIXED:
        return way, verdict_text(way), _("Some slower, some faster")
    if way is Verdict.NOT_COMPARABLE:
        return way, _("Can't tell"), verdict_words((wholes or items)[0])
    if way is Verdict.UNCLEAR:
        return way, _("Can't tell"), _("too much noise")
    if way is Verdict.UNCHANGED:
        return way, _("No change"), _reach(wholes or items)
    moved = [each for each in wholes if each.verdict is way]
    if whole := furthest_of(moved):
        where = mode_title(whole.mode) if len(moved) < len(wholes) else ""
        return way, change_text(whole.ratio or 1), " · ".join(filter(None, (where, _span(whole))))
    furthest = moved_items(items, way)[0]
    name, change = item_name(furthest, comparison, naming), change_text(furthest.ratio or 1)
    if len(items) == 1:
        return way, change, name
    partly = _("Partly slower") if way is Verdict.SLOWER else _("Partly faster")
    return way, partly, f"{name}: {change}"


def _span(estimate: Estimate) -> str:
    least, most = sorted(abs((end or 1) - 1) for end in (estimate.low, estimate.high))
    return _("likely {least} to {most}").format(least=percent_text(least), most=percent_text(most))


def _reach(estimates: Sequence[Estimate]) -> str:
    """Where only some are sure, it says which."""
    sure = [each for each in estimates if within(each)]
    reach = percent_text(max(within(each) or 0 for each in sure))
    parts = [_("to within {percent}").format(percent=reach)]
    if len(sure) < len(estimates):
        some = _("{count} of {total} results").format(count=len(sure), total=len(estimates))
        parts.insert(0, mode_title(sure[0].mode) if isinstance(sure[0], GroupRatio) else some)
    return " · ".join(parts)
