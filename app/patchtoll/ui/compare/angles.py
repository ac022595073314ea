"""The ways to look at one subject: whole, or a pair or a machine at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from patchtoll.i18n import _
from patchtoll.render.card_content import CardContent, content_of, pair_content
from patchtoll.render.ratio_table import side_by_side_table
from patchtoll.report.outline import pair_title, pairs_of
from patchtoll.report.view import ComparisonView, MachinesView, SeriesView

_MOST_COLUMNS_AT_FIRST = 3


@dataclass(frozen=True, slots=True)
class Angle:
    title: str
    content: CardContent
    explained: ComparisonView | MachinesView  # what the cards beside the chart speak of


def angles_on(view: SeriesView | MachinesView) -> list[Angle]:
    """The first is shown at first."""
    whole = content_of(view)
    if isinstance(view, MachinesView):
        return [Angle(_("All computers"), whole, view), *_one_by_one(view.machines)]
    if len(view.sides) == 2:
        return [Angle("", whole, view.main)]
    pairs = pairs_of(view)

    def side_by_side(title: str, views: Sequence[ComparisonView]) -> Angle:
        table = side_by_side_table([(pair_title(each), each) for each in views])
        return Angle(title, replace(whole, body=table), view.main)

    overviews = [
        side_by_side(_("Each against the first"), view.against_first),
        side_by_side(_("Each against the previous"), view.against_previous),
    ]
    both = side_by_side(_("Against the first and the previous"), [each for _title, each in pairs])
    overviews.insert(0 if len(pairs) <= _MOST_COLUMNS_AT_FIRST else len(overviews), both)
    return [*overviews, *_one_by_one(pairs)]


def _one_by_one(views: Sequence[tuple[str, ComparisonView]]) -> Iterator[Angle]:
    return (Angle(title, pair_content(view), view) for title, view in views)
