"""What a picker offers. Rows are worded only when shown or searched, as there may be thousands."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from patchtoll.i18n import _, format_date, local_time
from patchtoll.model.comparison import Side
from patchtoll.model.run import Kind, Run
from patchtoll.report.names import os_text, side_view
from patchtoll.services.compare import own_states
from patchtoll.services.examples import EXAMPLES, Example
from patchtoll.services.library import Library

Choice = Side | Run | Example
Entry = Choice | str  # a string is a heading


@dataclass(frozen=True)
class Choices:
    library: Library

    @cached_property
    def _sections(self) -> list[tuple[str, list[Choice]]]:
        library = self.library
        newest_first = library.runs[::-1]
        others = (run for run in newest_first if not library.is_own(run))
        states = [side for side in own_states(library) if len(side.runs) > 1 or side.name]
        return [
            (_("System states, with their runs pooled"), [*reversed(states)]),
            (_("Runs on this computer"), [run for run in newest_first if library.is_own(run)]),
            (_("Imports and other computers"), [run for run in others if run.kind is not Kind.LAB]),
            (_("Examples"), [*EXAMPLES]),
        ]

    @cached_property
    def _searchable(self) -> list[list[str]]:
        days: dict[date, str] = {}

        def day_of(moment: datetime) -> str:
            day = local_time(moment).date()
            if day not in days:
                days[day] = f"{day} {format_date(moment)}"
            return days[day]

        def words(choice: Choice) -> str:
            if not isinstance(choice, Run):
                return describe(choice)
            started = day_of(choice.started) if choice.started else ""
            return f"{choice.label or ''} {os_text(choice.system)} {started} {choice.id}"

        return [[words(each).casefold() for each in found] for _title, found in self._sections]

    def entries(self, search: str = "") -> Iterator[Entry]:
        wanted = search.casefold().split()
        for position, (title, found) in enumerate(self._sections):
            if wanted:
                texts = zip(found, self._searchable[position], strict=True)
                found = [each for each, text in texts if all(word in text for word in wanted)]
            if found:
                yield title
                yield from found


def describe(entry: Entry) -> str:
    if isinstance(entry, str):
        return entry
    if isinstance(entry, Example):
        return _(entry.title)
    return side_view(entry if isinstance(entry, Side) else Side(runs=(entry,))).line
