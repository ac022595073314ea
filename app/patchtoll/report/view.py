"""Comparisons and runs as people read them. Every screen, card and table draws from these.

All text is translated and plain: whoever draws it must keep it from becoming markup.
"""

from dataclasses import dataclass

from patchtoll.model.comparison import Verdict
from patchtoll.model.run import Mode, ResultKey


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    headline: str
    summary: str  # a sentence or two under the headline
    reason: str  # the likely reason
    evidence: tuple[str, ...] = ()
    everyday: str | None = None  # the cost in daily use, labelled as an estimate
    next_step: str
    warnings: tuple[str, ...] = ()  # one for each of the comparison's, in order
    trust: tuple[str, ...] = ()  # how far to trust it, and how to narrow the ranges


@dataclass(frozen=True, slots=True, kw_only=True)
class RatioView:
    ratio: float | None
    low: float | None
    high: float | None
    verdict: Verdict
    text: str  # "0.28×", or "–"
    marked: str  # "▼ 0.28×"
    range: str  # "0.25–0.31", or ""
    verdict_text: str  # "Slower"
    words: str  # "No change found; one under 9% would not show"
    before: float | None
    after: float | None
    before_text: str  # "1,021,461", without the unit
    after_text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell(RatioView):
    key: ResultKey
    unit: str
    lower_is_better: bool
    in_overall: bool
    before_samples: tuple[float, ...]
    after_samples: tuple[float, ...]

    @property
    def is_wait(self) -> bool:
        """A latency that comes with a test's main figure."""
        return self.key.metric.startswith("latency")


@dataclass(frozen=True, slots=True, kw_only=True)
class Score(RatioView):
    title: str  # "One core"
    caption: str  # "test score 26% lower"


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    mode: Mode
    title: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    name: str
    meaning: str
    cells: tuple[Cell | None, ...]  # one for each column
    on_curve: bool = False  # one of the view's curves draws it too


@dataclass(frozen=True, slots=True, kw_only=True)
class RowGroup:
    title: str
    rows: tuple[Row, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Curve:
    """Results that differ in one param, which grows geometrically."""

    title: str
    x_title: str
    unit: str
    x: tuple[float, ...]
    x_labels: tuple[str, ...]
    lines: tuple[tuple[str, tuple[float | None, ...]], ...]  # a name and a figure for each x


@dataclass(frozen=True, slots=True, kw_only=True)
class SideView:
    title: str  # the label or state, or else the OS, or else the date
    system: str
    machine: str
    dates: str  # "9 Jan 2026 10:00", or "3 runs, 9 Jan 2026 – 11 Jan 2026"


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparisonView:
    verdict: Verdict
    explanation: Explanation
    machine: str
    credit: str | None
    before: SideView
    after: SideView
    scores: tuple[Score, ...]
    columns: tuple[Column, ...]
    groups: tuple[RowGroup, ...]
    curves: tuple[Curve, ...]
    changes: tuple[str, ...]  # never empty: it says so when nothing changed


@dataclass(frozen=True, slots=True, kw_only=True)
class SeriesView:
    """Two or more sides. With two, both tuples hold just the main comparison."""

    sides: tuple[SideView, ...]
    against_first: tuple[ComparisonView, ...]  # one for each side after the first
    against_previous: tuple[ComparisonView, ...]

    @property
    def main(self) -> ComparisonView:
        return self.against_first[-1]


@dataclass(frozen=True, slots=True, kw_only=True)
class FigureCell:
    key: ResultKey
    value: float | None
    text: str  # "1,021,461", "failed" or "not supported"
    unit: str
    lower_is_better: bool
    index: float | None  # 10 x value / baseline
    note: str  # why there is no figure, or a caveat on it
    samples: tuple[float, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class FigureRow:
    name: str
    meaning: str
    cells: tuple[FigureCell | None, ...]
    on_curve: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class FigureGroup:
    title: str
    rows: tuple[FigureRow, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class IndexView:
    title: str
    value: float
    text: str
    caption: str


@dataclass(frozen=True, slots=True, kw_only=True)
class RunView:
    side: SideView
    credit: str | None
    indexes: tuple[IndexView, ...]
    columns: tuple[Column, ...]
    groups: tuple[FigureGroup, ...]
    curves: tuple[Curve, ...]
    notes: tuple[str, ...]  # what a reader must know, such as a suspend or an import's gaps


@dataclass(frozen=True, slots=True, kw_only=True)
class MachinesView:
    """Several machines, each against its own baseline."""

    title: str
    credit: str | None
    machines: tuple[tuple[str, ComparisonView], ...]


Exportable = RunView | SeriesView | MachinesView
