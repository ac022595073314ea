"""The `Report`: what a run, a comparison or a fleet says. Every screen and export reads it.

All text is translated and plain: whoever draws it must keep it from becoming markup.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby
from math import ceil
from typing import Self

from msgspec import structs

from patchtoll.i18n import N_, _
from patchtoll.model.comparison import Estimate, Item, Overall, Verdict
from patchtoll.model.diagnosis import Action
from patchtoll.model.run import Mode, ResultKey
from patchtoll.report.names import SideView
from patchtoll.report.numbers import range_text

MARKS = {Verdict.SLOWER: "▼", Verdict.FASTER: "▲", Verdict.MIXED: "◆"}
_ACTION_WORDS = {
    Action.TEST_AGAIN: N_("Test again"),
    Action.ACCEPT: N_("Accept as the new normal"),
    Action.OPEN_LAB: N_("Open the lab"),
    Action.OPEN_PROTECTION: N_("See the protections"),
    Action.SAVE_FOR_HELP_DESK: N_("Save for the help desk…"),
}
HEAT = "heat"  # the tone of a cell whose ground shows its ratio


@dataclass(frozen=True, slots=True)
class Cell:
    """Text, and the numbers behind it."""

    text: str  # "0.28×", "1,021,461", "failed"
    value: float | None = None  # what the text shows, or else what it sorts by
    verdict: Verdict | None = None
    note: str = ""  # the verdict in words, a failure's cause, or a caveat
    estimate: Estimate | None = None  # for a ratio
    key: ResultKey | None = None  # what reports are joined on
    unit: str = ""
    lower_is_better: bool = False
    in_score: bool = False
    index: float | None = None  # a run's figure on the test score's scale
    samples: tuple[tuple[float, ...], ...] = ()  # for each side
    tone: str = ""  # where no verdict colours it: a theme's colour, or HEAT

    @property
    def mark(self) -> str:
        return MARKS.get(self.estimate.verdict, "") if self.estimate else ""

    @property
    def marked(self) -> str:
        """A mark goes after a percentage, since "▼ 89%" reads as a fall of that much."""
        parts = (self.text, self.mark) if self.text.endswith("%") else (self.mark, self.text)
        return " ".join(filter(None, parts))

    @property
    def leaves_room_for_mark(self) -> bool:
        """So that a column of percentages lines up."""
        return bool(self.estimate) and self.marked.endswith("%") and not self.range

    @property
    def range(self) -> str:
        return range_text(self.estimate.low, self.estimate.high) if self.estimate else ""

    def without_range(self) -> Self:
        estimate = self.estimate and structs.replace(self.estimate, low=None, high=None)
        return replace(self, estimate=estimate)

    @property
    def with_range(self) -> str:
        return f"{self.marked} ({self.range})" if self.range else self.marked

    @property
    def range_words(self) -> str:
        return _("range {range}").format(range=self.range) if self.range else ""

    @property
    def figures(self) -> tuple[float | None, ...]:
        """Before and after, for a test's or a score's ratio. A group has none."""
        of = self.estimate
        return (of.before, of.after) if isinstance(of, Item | Overall) else ()

    @property
    def full_unit(self) -> str:
        direction = _("lower is better") if self.lower_is_better else ""
        return ", ".join(filter(None, (self.unit, direction)))


class RowKind(Enum):
    PLAIN = auto()
    HEADING = auto()  # of the rows up to the next one; its cells are their group's ratios
    SCORE = auto()
    PART = auto()  # the title of the rows up to the next one, headings among them


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    cells: tuple[Cell | None, ...]  # one for each column
    kind: RowKind = RowKind.PLAIN
    meaning: str = ""
    notes: tuple[str, ...] = ()  # lines under the name
    core: bool = False  # a core test, the clock, or their heading
    on_curve: bool = False  # one of the report's curves draws it too
    machines: tuple[str, ...] = ()  # in a fleet, the ids of those that it is about

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell]

    @property
    def is_heading(self) -> bool:
        return self.kind in (RowKind.HEADING, RowKind.PART)

    @property
    def name_and_cells(self) -> tuple[Cell, ...]:
        """For a plain grid, where the name is a column like any other."""
        return Cell(self.name, note=self.meaning), *(cell or Cell("") for cell in self.cells)


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    numeric: bool = True
    mode: Mode | None = None
    group: str = ""  # a title that it shares with its neighbours

    @property
    def full_title(self) -> str:
        return f"{self.group}: {self.title}" if self.group else self.title


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    title: str = ""
    corner: str = ""  # the title over the rows' names
    columns: tuple[Column, ...] = ()
    rows: tuple[Row, ...] = ()
    note: str = ""  # how to read it, or what it leaves out
    ratio_title: str = field(default_factory=lambda: _("Speed after ÷ before"))

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row.filled]

    @property
    def all_columns(self) -> tuple[Column, ...]:
        """To go with `Row.name_and_cells`."""
        return Column(self.corner, numeric=False), *self.columns

    @property
    def spans(self) -> list[tuple[str, int]]:
        """The title over each run of `all_columns`, and their count. Empty if none has one."""
        runs = groupby(column.group for column in self.all_columns)
        spans = [(title, len(list(columns))) for title, columns in runs]
        return spans if any(title for title, _count in spans) else []

    def under_headings(self) -> list[tuple[Row, list[Row]]]:
        """Each heading and its rows. The first is a blank plain row, for those above any."""
        groups: list[tuple[Row, list[Row]]] = [(Row("", (None,) * len(self.columns)), [])]
        for row in self.rows:
            if row.is_heading:
                groups.append((row, []))
            else:
                groups[-1][1].append(row)
        return groups

    def keeping(self, positions: Collection[int]) -> Self:
        """Those rows, under their headings."""
        kept: set[int] = set()
        above: dict[RowKind, int] = {}
        for at, row in enumerate(self.rows):
            if row.kind is RowKind.PART:
                above.clear()
            if row.is_heading:
                above[row.kind] = at
            if at in positions:
                kept |= {at, *above.values()}
        return replace(self, rows=tuple(self.rows[at] for at in sorted(kept)))

    def with_cells(self, change: Callable[[Cell], Cell]) -> Self:
        rows = (replace(r, cells=tuple(c and change(c) for c in r.cells)) for r in self.rows)
        return replace(self, rows=tuple(rows))

    def with_column(self, new: Column, cell_for: Callable[[Cell], Cell | None]) -> Self:
        """`new` goes after each column from whose cells `cell_for` makes any."""
        columns, down = [], []
        for at, column in enumerate(self.columns):
            own = [row.cells[at] for row in self.rows]
            columns.append(column)
            down.append(own)
            if any(made := [cell and cell_for(cell) for cell in own]):
                columns.append(replace(new, group=column.group))
                down.append(made)
        rows = (replace(r, cells=tuple(of[at] for of in down)) for at, r in enumerate(self.rows))
        return replace(self, columns=tuple(columns), rows=tuple(rows))

    def without_empty_rows(self) -> Self:
        return self.keeping({at for at, row in enumerate(self.rows) if row.filled})

    def in_parts(self, most: int) -> list[Self]:
        """As few tables as hold its columns with no more than `most` each, evenly shared."""
        every = range(len(self.columns))
        step = ceil(len(every) / ceil(len(every) / most)) if every else 1
        return [self.select(every[at : at + step]) for at in every[::step]]

    def select(self, columns: Sequence[int]) -> Self:
        rows = (replace(row, cells=tuple(row.cells[at] for at in columns)) for row in self.rows)
        return replace(self, columns=tuple(self.columns[at] for at in columns), rows=tuple(rows))


@dataclass(frozen=True, slots=True)
class KeyFigure:
    """A large number beside the headline."""

    title: str
    cell: Cell
    caption: str

    @property
    def line(self) -> str:
        if self.cell.verdict:
            return f"{self.title}: {self.cell.with_range}, {self.caption}"
        return f"{self.title}: {self.cell.text} ({self.caption})"


def action_text(action: Action) -> str:
    """On its button, beside the next step."""
    return _(_ACTION_WORDS[action])


class SectionKind(Enum):
    CHANGES = auto()
    REASON = auto()
    NEXT_STEP = auto()
    TRUST = auto()
    NOTES = auto()
    STATE = auto()  # of the computer during one run, which a ticket leads with
    PARTS = auto()  # the headline of each


@dataclass(frozen=True, slots=True)
class Section:
    kind: SectionKind
    title: str
    lines: tuple[str, ...]
    evidence: tuple[str, ...] = ()  # left out where room is short


@dataclass(frozen=True, slots=True, kw_only=True)
class Curve:
    """Results that differ in one param, which grows geometrically."""

    key: ResultKey  # without that param
    title: str
    x_title: str
    x: tuple[float, ...]
    x_labels: tuple[str, ...]
    lines: tuple[tuple[str, tuple[float | None, ...]], ...]  # a name and a figure for each x


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    name: str = ""  # tells it from the other parts of a larger report
    verdict: Verdict | None = None  # a single run has none
    headline: str
    summary: str = ""
    key_figures: tuple[KeyFigure, ...] = ()  # the first earned the headline
    actions: tuple[Action, ...] = ()  # those that go with the next step, the main one first
    machine: str = ""
    sides: tuple[tuple[str, SideView], ...] = ()  # each after its role, such as "Before"
    credits: tuple[str, ...] = ()  # for published figures
    warnings: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()  # every figure
    charts: tuple[Table, ...] = ()  # the same, arranged to be drawn as bars; the best first
    legend: tuple[str, ...] = ()  # of the charts' colours and signs
    footnote: str = ""  # where the ranges come from
    sections: tuple[Section, ...] = ()
    curves: tuple[Curve, ...] = ()
    parts: tuple["Report", ...] = ()  # each pair of several states, or each of several machines
    classic: bool = False  # it has UnixBench's names
    score_name: str = ""
    percent_title: str = ""  # for its percentages, where they are not of the speed before

    @property
    def has_states(self) -> bool:
        """Three or more. Its parts are then each against the first, then against the previous."""
        return len(self.sides) > 2

    @property
    def steps(self) -> list["Report"]:
        """Of those parts, each state against the previous."""
        return [self.parts[0], *self.parts[len(self.sides) - 1 :]]

    @property
    def chart_legend(self) -> tuple[str, ...]:
        if any(cell.range for chart in self.charts for cell in chart.cells):
            return *self.legend, _("Thin line: likely range")
        return self.legend

    @property
    def credit(self) -> str:
        names = "; ".join(_(credit) for credit in self.credits)
        return _("Figures from: {credit}").format(credit=names) if names else ""

    @property
    def roles(self) -> list[str]:
        """What the two figures of a ratio are called."""
        own = [role for role, _side in self.sides]
        return own if len(own) == 2 else [_("Before"), _("After")]

    @property
    def facts(self) -> tuple[str, ...]:
        """What was measured, a line each."""
        machine = self.machine and _("Computer: {machine}").format(machine=self.machine)
        sides = (f"{role}: {side.line}" for role, side in self.sides)
        return tuple(filter(None, (machine, *sides, self.credit)))

    def on(self, *kinds: SectionKind) -> list[Section]:
        """Its sections of these kinds, in that order."""
        return [each for kind in kinds for each in self.sections if each.kind is kind]

    @property
    def for_readers(self) -> list[Section]:
        """Its sections for the reader of a picture, who need not be the computer's owner."""
        return self.on(SectionKind.CHANGES, SectionKind.REASON, SectionKind.NOTES)

    def lines_on(self, kind: SectionKind) -> list[str]:
        return [line for section in self.on(kind) for line in section.lines]


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    """One table and the words around it, in reading order."""

    title: str
    facts: tuple[str, ...]  # the computer, and what the title does not say of each side
    table: Table  # with no note of its own
    warnings: tuple[str, ...] = ()
    sections: tuple[Section, ...] = ()  # the explanation, if it was asked for
    notes: tuple[str, ...]  # how to read it, and the credit
