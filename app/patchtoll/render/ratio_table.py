"""What a ratio chart lists: rows and columns for a pair, several states or several machines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log

from patchtoll.i18n import _
from patchtoll.model.comparison import CHANGED, Verdict
from patchtoll.model.run import Mode
from patchtoll.report.view import Cell, ComparisonView, MachinesView, RatioView, Score, SideView

_MOST_MACHINE_COLUMNS = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class ChartRow:
    group: str
    name: str
    cells: tuple[RatioView | None, ...]
    meaning: str = ""
    full_name: str = ""  # tells it apart without its group
    notes: tuple[str, ...] = ()  # lines under the name
    on_curve: bool = False

    @property
    def weight(self) -> tuple[float, ...]:
        """Orders rows by how much a reader would miss them. Waits swing most and tell least."""
        cells = [cell for cell in self.cells if cell]
        changes = [abs(log(cell.ratio)) for cell in cells if cell.ratio and cell.verdict in CHANGED]
        is_score = any(isinstance(cell, Score) for cell in cells)
        in_score = any(isinstance(cell, Cell) and cell.in_overall for cell in cells)
        drift = max((abs(log(cell.ratio)) for cell in cells if cell.ratio), default=0)
        is_wait = any(isinstance(cell, Cell) and cell.is_wait for cell in cells)
        largest = max(changes, default=0)
        return is_score, bool(changes), not is_wait, largest, in_score, not self.on_curve, drift


@dataclass(frozen=True, slots=True, kw_only=True)
class RatioTable:
    columns: tuple[str, ...]
    rows: tuple[ChartRow, ...]
    note: str = ""  # what the columns leave out

    @property
    def cells(self) -> list[RatioView]:
        return [cell for row in self.rows for cell in row.cells if cell]

    def describe(self, row: ChartRow) -> str:
        """The row as a screen reader says it."""
        return f"{row.name}. " + " ".join(
            f"{column}: {ratio_with_range(cell)}. {cell.words.rstrip('.')}."
            for column, cell in zip(self.columns, row.cells, strict=True)
            if cell
        )

    def most_telling(self, count: int) -> "RatioTable":
        """The `count` weightiest rows in their usual order, with a note on the rest."""
        if count >= len(self.rows):
            return self
        ranked = sorted(range(len(self.rows)), key=lambda at: self.rows[at].weight, reverse=True)
        rest = [{cell.verdict for cell in self.rows[at].cells if cell} for at in ranked[count:]]
        slower = sum(Verdict.SLOWER in verdicts for verdicts in rest)
        faster = sum(Verdict.FASTER in verdicts for verdicts in rest)
        note = _(
            "{count} of {total} rows are left out, {slower} of them slower and {faster} faster. "
            "The PDF report lists them all."
        )
        if not (slower or faster):
            note = _(
                "{count} of {total} rows are left out, none found slower or faster. "
                "The PDF report lists them all."
            )
        note = note.format(count=len(rest), total=len(self.rows), slower=slower, faster=faster)
        rows = tuple(self.rows[at] for at in sorted(ranked[:count]))
        return replace(self, rows=rows, note=f"{self.note} {note}".strip())


def ratio_with_range(cell: RatioView) -> str:
    return f"{cell.text} ({cell.range})" if cell.range else cell.text


def pair_table(view: ComparisonView) -> RatioTable:
    table = RatioTable(
        columns=tuple(column.title for column in view.columns),
        rows=tuple(
            ChartRow(
                group=group.title,
                name=row.name,
                meaning=row.meaning,
                cells=row.cells,
                on_curve=row.on_curve,
            )
            for group in view.groups
            for row in group.rows
        ),
    )
    modes = [column.mode for column in view.columns]
    shares = modes in ([Mode.SINGLE, Mode.FIXED], [Mode.SINGLE, Mode.ALL, Mode.FIXED])
    return _share_first_column(table) if shares else table


def _share_first_column(table: RatioTable) -> RatioTable:
    """Tests at a set load have one figure each, and a column of their own would be mostly gaps."""
    if any(row.cells[0] and row.cells[-1] for row in table.rows):
        return table
    single, *others, fixed = table.columns
    rows = (
        replace(row, cells=(row.cells[0] or row.cells[-1], *row.cells[1:-1])) for row in table.rows
    )
    return RatioTable(columns=(f"{single} / {fixed}", *others), rows=tuple(rows))


def side_by_side_table(views: Sequence[tuple[str, ComparisonView]]) -> RatioTable:
    """A column for each comparison, and a row for each test and mode."""
    listed = [_single_rows(view) for _title, view in views]
    known = {key: row for rows in reversed(listed) for key, row in rows.items()}
    groups = list(dict.fromkeys(row.group for row in known.values()))
    return RatioTable(
        columns=tuple(title for title, _view in views),
        rows=tuple(
            replace(
                row, cells=tuple(rows[key].cells[0] if key in rows else None for rows in listed)
            )
            for key, row in sorted(known.items(), key=lambda entry: groups.index(entry[1].group))
        ),
    )


def _single_rows(view: ComparisonView) -> dict[object, ChartRow]:
    """Rows of one cell each, under keys that other comparisons share."""
    modes = {column.title: column.mode for column in view.columns}
    rows: dict[object, ChartRow] = {
        modes.get(score.title): ChartRow(
            group=_("Test score"),
            name=score.title,
            full_name=f"{_('Test score')} · {score.title}",
            cells=(score,),
        )
        for score in view.scores
    }
    for position, column in enumerate(view.columns):
        mode = f" · {column.title}" if len(view.columns) > 1 else ""
        for group in view.groups:
            for row in group.rows:
                if cell := row.cells[position]:
                    rows[cell.key] = ChartRow(
                        group=group.title + mode,
                        name=row.name,
                        full_name=row.name + mode,
                        meaning=row.meaning,
                        cells=(cell,),
                        on_curve=row.on_curve,
                    )
    return rows


def machines_table(view: MachinesView) -> RatioTable:
    """A row for each machine, and columns for the scores and the tests that moved most."""
    tests = side_by_side_table(view.machines).rows
    ranked = sorted(range(len(tests)), key=lambda at: tests[at].weight, reverse=True)
    shown = [tests[at] for at in sorted(ranked[:_MOST_MACHINE_COLUMNS])]
    note = _("Showing {count} of {total} tests: the scores and the largest changes.")
    alike = shared_sides(view) is not None
    return RatioTable(
        columns=tuple(test.full_name for test in shown),
        rows=tuple(
            ChartRow(
                group="",
                name=name,
                meaning=machine.explanation.headline,
                notes=() if alike else _systems_and_dates(machine),
                cells=tuple(test.cells[position] for test in shown),
            )
            for position, (name, machine) in enumerate(view.machines)
        ),
        note=note.format(count=len(shown), total=len(tests)) if len(shown) < len(tests) else "",
    )


def shared_sides(view: MachinesView) -> tuple[SideView, SideView] | None:
    """The before and after that every machine has in common, if they do."""
    pairs = {
        (replace(machine.before, machine=""), replace(machine.after, machine=""))
        for _name, machine in view.machines
    }
    return pairs.pop() if len(pairs) == 1 else None


def _systems_and_dates(view: ComparisonView) -> tuple[str, ...]:
    sides = (view.before, view.after)
    systems = dict.fromkeys(side.system for side in sides if side.system)
    dates = dict.fromkeys(side.dates for side in sides if side.dates)
    return tuple(" → ".join(part) for part in (systems, dates) if part)
