"""Sets like against like: which results of two sides may be compared, and why others may not."""

from dataclasses import dataclass

from patchtoll.model.comparison import Side
from patchtoll.model.figures import figure_of, geometric_mean
from patchtoll.model.run import Better, Result, ResultKey, Run, Status

# Results, each with its run's place in its side.
Found = tuple[tuple[int, Result], ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Pair:
    key: ResultKey
    example: Result  # the latest, for its unit and direction
    before_results: Found
    after_results: Found
    before: float | None
    after: float | None
    obstacle: str | None  # why it gets no verdict

    @property
    def ratio(self) -> float | None:
        if self.before is None or self.after is None or self.obstacle == "different-unit":
            return None
        lower = self.example.better is Better.LOWER
        return self.before / self.after if lower else self.after / self.before


def pair_results(before: Side, after: Side) -> list[Pair]:
    earlier, later = _by_key(before), _by_key(after)
    pairs = []
    for key in later | earlier:
        first, second = earlier.get(key, []), later.get(key, [])
        kept_after = _alike(after, second)
        model = (after.runs[kept_after[-1][0]], kept_after[-1][1]) if kept_after else None
        kept_before = _alike(before, first, model)
        if model and kept_before:
            place, result = kept_before[-1]
            obstacle = _difference(before.runs[place], result, *model)
        else:
            obstacle = _absence(second, "after") if kept_before else _absence(first, "before")
        pairs.append(
            Pair(
                key=key,
                example=(kept_after or kept_before or second or first)[-1][1],
                before_results=kept_before,
                after_results=kept_after,
                before=_figure(kept_before),
                after=_figure(kept_after),
                obstacle=obstacle,
            )
        )
    return pairs


def different_computers(first: Run, second: Run) -> bool:
    """Without ids, as in imports, only the processor can tell."""
    if first.machine.id and second.machine.id:
        return first.machine.id != second.machine.id
    a, b = first.system.cpu, second.system.cpu
    return first.source == second.source and any(
        all(pair) and pair[0] != pair[1]
        for pair in ((a.name, b.name), (a.architecture, b.architecture))
    )


def _by_key(side: Side) -> dict[ResultKey, list[tuple[int, Result]]]:
    found: dict[ResultKey, list[tuple[int, Result]]] = {}
    for place, run in enumerate(side.runs):
        for result in run.results:
            found.setdefault(result.key, []).append((place, result))
    return found


def _alike(
    side: Side, found: list[tuple[int, Result]], wanted: tuple[Run, Result] | None = None
) -> Found:
    """A side pools only results of one workload: the wanted one, or else its latest."""
    usable = [(place, result) for place, result in found if result.ok]
    if len({_identity(side.runs[place], result) for place, result in usable}) < 2:
        return tuple(usable)
    matching = [(p, r) for p, r in usable if wanted and not _difference(side.runs[p], r, *wanted)]
    last, latest = (matching or usable)[-1]
    return tuple(
        (place, result)
        for place, result in usable
        if result.copies == latest.copies
        and not _difference(side.runs[place], result, side.runs[last], latest)
    )


def _identity(run: Run, result: Result) -> tuple[object, ...]:
    work = result.workload, result.copies, result.unit, result.better, result.details.get("cached")
    return run.source, run.system.os.family, work


def _difference(run: Run, result: Result, other_run: Run, other: Result) -> str | None:
    families = run.system.os.family, other_run.system.os.family
    if result.unit != other.unit or result.better != other.better:
        return "different-unit"
    if run.source != other_run.source:
        return "different-tool"
    if all(families) and families[0] != families[1]:
        return "different-os"
    if result.workload != other.workload:
        return "different-workload"
    if bool(result.details.get("cached")) != bool(other.details.get("cached")):
        return "different-caching"
    return None


def _absence(found: list[tuple[int, Result]], side: str) -> str:
    if not found:
        return f"missing-{side}"
    return "unsupported" if found[-1][1].status is Status.UNSUPPORTED else f"failed-{side}"


def _figure(found: Found) -> float | None:
    figures = [figure for _place, result in found if (figure := figure_of(result))]
    if len(figures) < 2:
        return figures[0] if figures else None
    return geometric_mean(figures)
