"""Pairs the results of two sides, test by test."""

from collections import defaultdict

from msgspec import Struct

from patchtoll.analysis.eligibility import obstacle_between, work_of
from patchtoll.model.comparison import Side
from patchtoll.model.figures import figure_of, geometric_mean
from patchtoll.model.run import Better, Result, ResultKey, Run, Status

# Results, each with its run's place in its side.
Found = list[tuple[int, Result]]


class Pair(Struct, frozen=True, kw_only=True):  # built several times faster than a dataclass
    key: ResultKey
    example: Result  # the latest, for its unit and direction
    before_results: Found
    after_results: Found
    before: float | None
    after: float | None
    ratio: float | None  # of speeds
    obstacle: str | None  # why it gets no verdict


def pair_results(before: Side, after: Side) -> list[Pair]:
    earlier, later = _by_key(before), _by_key(after)
    return [
        _pair(key, before, after, earlier.get(key, []), later.get(key, []))
        for key in later | earlier
    ]


def _pair(key: ResultKey, before: Side, after: Side, first: Found, second: Found) -> Pair:
    kept_after = _alike(after, second)
    model = (after.runs[kept_after[-1][0]], kept_after[-1][1]) if kept_after else None
    kept_before = _alike(before, first, model)
    if model and kept_before:
        place, result = kept_before[-1]
        obstacle: str | None = obstacle_between(before.runs[place], result, *model)
    else:
        obstacle = _absence(second, "after") if kept_before else _absence(first, "before")
    example = (kept_after or kept_before or second or first)[-1][1]
    old, new, ratio = _figure(kept_before), _figure(kept_after), None
    if old and new and obstacle != "different-unit":
        ratio = old / new if example.better is Better.LOWER else new / old
    return Pair(
        key=key,
        example=example,
        before_results=kept_before,
        after_results=kept_after,
        before=old,
        after=new,
        ratio=ratio,
        obstacle=obstacle,
    )


def _by_key(side: Side) -> dict[ResultKey, Found]:
    found: dict[ResultKey, Found] = defaultdict(list)
    for place, run in enumerate(side.runs):
        for result in run.results:
            found[result.key].append((place, result))
    return found


def _alike(side: Side, found: Found, wanted: tuple[Run, Result] | None = None) -> Found:
    """A side pools only results of one workload: the wanted one, or else its latest."""
    if len(found) == 1 and found[0][1].ok:
        return found
    usable = [(place, result) for place, result in found if result.ok]
    if len({(work_of(side.runs[place], result), result.copies) for place, result in usable}) < 2:
        return usable
    matching = [
        (p, r) for p, r in usable if wanted and not obstacle_between(side.runs[p], r, *wanted)
    ]
    last, latest = (matching or usable)[-1]
    return [
        (place, result)
        for place, result in usable
        if result.copies == latest.copies
        and not obstacle_between(side.runs[place], result, side.runs[last], latest)
    ]


def _absence(found: Found, side: str) -> str:
    if not found:
        return f"missing-{side}"
    return "unsupported" if found[-1][1].status is Status.UNSUPPORTED else f"failed-{side}"


def _figure(found: Found) -> float | None:
    if len(found) < 2:
        return figure_of(found[0][1]) if found else None
    return geometric_mean([figure for _place, result in found if (figure := figure_of(result))])
