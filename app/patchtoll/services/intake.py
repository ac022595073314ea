"""Whatever is opened, dropped or pasted: a report to import, or a saved system output."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from patchtoll.errors import InputError, PatchTollError
from patchtoll.model.comparison import Side
from patchtoll.model.run import Run
from patchtoll.model.system import System
from patchtoll.services.importing import import_file, import_text
from patchtoll.services.info import system_from_file, system_from_text
from patchtoll.services.own_files import Contents


@dataclass
class Received:
    runs: dict[str, Run] = field(default_factory=dict)  # by id, in the order given
    new_count: int = 0
    sides: tuple[Side, ...] = ()  # a support file's
    systems: list[tuple[str | None, System]] = field(default_factory=list)  # with the file's name
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def add(
        self, name: str | None, as_report: Callable[[], Contents], as_output: Callable[[], System]
    ) -> None:
        """A report goes first, since many hold a system's description too."""
        try:
            imported = as_report()
        except InputError as not_a_report:
            try:
                self.systems.append((name, as_output()))
            except InputError:
                self.errors.append(str(not_a_report))
        except PatchTollError as error:
            self.errors.append(str(error))
        else:
            self.runs.update((run.id, run) for run in imported.runs)
            self.new_count += imported.new_count
            self.sides = imported.sides or self.sides
            self.notes += [note for note in imported.notes if note not in self.notes]


def take_files(paths: Sequence[Path]) -> Received:
    """One bad file never hides the others."""
    taken = Received()
    for path in paths:
        taken.add(path.name, partial(import_file, path), partial(system_from_file, path))
    return taken


def take_text(text: str) -> Received:
    taken = Received()
    taken.add(None, partial(import_text, text), partial(system_from_text, text))
    return taken
