"""A run as a reader gathers it, before it has an id and a label."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.run import Better, Index, Result, ResultKey
from patchtoll.model.system import System

# More would make a run file over the 20 MB that can be opened again.
MOST_RESULTS = 50_000


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the user says of a table, where it does not say or was misread."""

    better: Better | None = None  # for rows that give no direction
    directions: Mapping[str, Better] = field(default_factory=dict)  # by name, whatever it gives
    systems_in_rows: bool | None = None
    asking: bool = False  # the user will be asked, so a row with no direction is not refused


NO_CHOICES = Choices()


@dataclass(frozen=True, kw_only=True)
class TableReading:
    summary: str
    systems_in_rows: bool
    undirected: frozenset[str]  # names of the rows whose direction only the user can give


@dataclass(kw_only=True)
class Draft:
    source: str
    version: str | None = None
    started: datetime | None = None
    label: str | None = None  # where the report itself names the run
    system: System = field(default_factory=System)
    results: dict[ResultKey, Result] = field(default_factory=dict)
    indexes: tuple[Index, ...] = ()
    notes: set[str] = field(default_factory=set)  # for the user, on how the text was read
    table: TableReading | None = None

    def add(self, results: Iterable[Result]) -> "Draft":
        for result in results:
            self.results[result.key] = result
            if len(self.results) > MOST_RESULTS:
                raise too_many_figures(MOST_RESULTS)
        return self


def too_many_figures(limit: int) -> InputError:
    return InputError(
        _("It holds over {count} figures, which is too many. Split it.").format(count=f"{limit:,}")
    )


def nested_too_deeply() -> InputError:
    return InputError(_("It is nested far more deeply than any report."))


def on_line(number: int, error: InputError | str) -> InputError:
    return InputError(_("Line {number}: {problem}").format(number=number, problem=error))


@contextmanager
def errors_on_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise on_line(number, error) from None


def join_tests(drafts: Iterable[Draft]) -> Iterator[Draft]:
    """Different tests in a row make one run. A test that comes round again starts the next."""
    joined: Draft | None = None
    for draft in drafts:
        if joined and any(key in joined.results for key in draft.results):
            yield joined
            joined = None
        if joined:
            joined.add(draft.results.values()).notes.update(draft.notes)
        else:
            joined = draft
    if joined:
        yield joined
