"""What a RUN on the command line stands for."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from patchtoll.analysis.eligibility import are_repeats, one_computer
from patchtoll.errors import InputError, StoreError
from patchtoll.i18n import _
from patchtoll.importers.draft import NO_CHOICES, Choices
from patchtoll.importers.order import order_of_runs
from patchtoll.model.comparison import Side
from patchtoll.model.run import Kind, Run
from patchtoll.services.compare import side_of
from patchtoll.services.examples import PREFIX, example_runs
from patchtoll.services.importing import Contents, read_file
from patchtoll.services.library import Library

_MOST_SIDES = 24
_SHORTEST_PREFIX = 4
_CHOICES_SHOWN = 6
_NUMBERED = re.compile(r"(.+)#(\d{1,6})")


@dataclass
class Files:
    """Reads the files that a command names, and keeps what the readers said of them."""

    choices: Choices = NO_CHOICES
    notes: list[str] = field(default_factory=list)
    support: tuple[Side, ...] = ()  # the sides of the last support file

    def read(self, path: Path) -> Contents:
        contents = read_file(path, self.choices)
        self.support = contents.sides or self.support
        return contents

    def sent_with(self, run: Run) -> Side | None:
        """A support file's last run has the names of its programs there, and not in our notes."""
        if self.support and self.support[-1].latest.id == run.id:
            return replace(self.support[-1], runs=(run,))
        return None

    def tell(self, contents: Contents, as_sides: bool) -> None:
        """The order of a file's runs is no news where they are pooled, or one is picked."""
        reading = (contents if as_sides else replace(contents, order="")).reading
        self.notes += [note for note in reading if note not in self.notes]


def resolve_runs(reference: str, library: Library, files: Files | None = None) -> list[Run]:
    sides = _resolve(reference, library, files or Files(), alone=False)
    return [run for side in sides for run in side.runs]


def resolve_pool(references: Sequence[str], library: Library, files: Files) -> Side:
    """One side of all their runs. A run named twice is not twice the evidence."""
    named = (run for reference in references for run in resolve_runs(reference, library, files))
    runs = list({run.id: run for run in named}.values())
    _refuse_several_computers(runs)
    return side_of(runs, library)


def _refuse_several_computers(runs: Sequence[Run]) -> None:
    if not one_computer(runs):
        raise InputError(_("Only runs from one computer can be pooled. Pick fewer runs."))


def resolve_sides(references: Sequence[str], library: Library, files: Files) -> list[Side]:
    """Each reference is one side, except a file or study that holds several states."""
    alone = len(references) == 1
    sides = []
    for reference in references:
        found = _resolve(reference, library, files, alone)
        if len(found) > _MOST_SIDES:
            raise InputError(
                _(
                    "{file} holds {count} runs, too many to set side by side. "
                    "Pick them by number, as in {file}#1 {file}#2."
                ).format(file=reference, count=len(found))
            )
        if reference in library.states.values():
            _refuse_several_computers(found[0].runs)
        sides += found
    if len(sides) == len(references):
        files.notes += _doubts_on_order([side.latest for side in sides])
    return sides


def _doubts_on_order(runs: list[Run]) -> list[str]:
    """The order given is obeyed, even where the imports' names or dates are against it."""
    if len(runs) < 2 or any(run.kind is not Kind.IMPORT for run in runs):
        return []
    earliest = order_of_runs(runs).places[0]
    warning = _("Warning: “{first}” was given as before, but “{other}” seems to be the earlier.")
    return [warning.format(first=runs[0].label, other=runs[earliest].label)] if earliest else []


def _resolve(reference: str, library: Library, files: Files, alone: bool) -> list[Side]:
    """In order: an id, an example, a file, a label or state, the start of an id."""

    def stored(matches: Callable[[Run], bool]) -> list[Run]:
        return [run for run in library.runs if matches(run)]

    if runs := stored(lambda run: run.id == reference):
        return [side_of(runs, library)]
    if reference.startswith(PREFIX):
        return [Side(runs=(run,)) for run in example_runs(reference.removeprefix(PREFIX))]
    if sides := _file_sides(reference, files, alone):
        return sides
    if runs := stored(lambda run: library.notes_of(run).state == reference):
        return [side_of(runs, library, reference)]
    if runs := stored(lambda run: run.label == reference):
        if not are_repeats(runs):
            raise _ambiguous(reference, runs)
        return [side_of(runs, library)]
    runs = stored(lambda run: len(reference) >= _SHORTEST_PREFIX and run.id.startswith(reference))
    if len(runs) == 1:
        return [side_of(runs, library)]
    if library.unreadable:  # it may well be among those
        raise StoreError(library.unreadable)
    raise _ambiguous(reference, runs) if runs else _unknown(reference)


def _is_file(name: str) -> bool:
    """Pipes count. Unlike Path's, these tests do not raise for a name that no file can have."""
    return os.path.exists(name) and not os.path.isdir(name)


def _file_sides(reference: str, files: Files, alone: bool) -> list[Side]:
    if not _is_file(reference):
        numbered = _NUMBERED.fullmatch(reference)
        if numbered and _is_file(numbered[1]):
            return [_numbered_side(Path(numbered[1]), files, int(numbered[2]))]
        return []
    contents = files.read(Path(reference))
    if contents.sides:
        return list(contents.sides)
    as_sides = alone or contents.are_states or not are_repeats(contents.runs)
    files.tell(contents, as_sides)
    if as_sides or len(contents.runs) == 1:
        return [Side(runs=(run,)) for run in contents.in_order]
    labels = {_NUMBERED.sub(r"\1", run.label or "").strip() for run in contents.runs}
    return [Side(runs=contents.runs, name=(labels.pop() or None) if len(labels) == 1 else None)]


def _numbered_side(path: Path, files: Files, number: int) -> Side:
    contents = files.read(path)
    files.tell(contents, as_sides=False)
    runs = contents.runs
    if not 1 <= number <= len(runs):
        raise InputError(
            _("{file} has no run {number}: its last is {count}.").format(
                file=path.name, number=number, count=len(runs)
            )
        )
    return Side(runs=(runs[number - 1],))


def _ambiguous(reference: str, runs: list[Run]) -> InputError:
    ids = [run.id for run in runs[:_CHOICES_SHOWN]] + ["…"] * (len(runs) > _CHOICES_SHOWN)
    return InputError(
        _("“{reference}” fits several different runs. Give one of their ids: {ids}").format(
            reference=reference, ids=", ".join(ids)
        )
    )


def _unknown(reference: str) -> InputError:
    if os.path.isdir(reference):
        message = _("{reference} is a folder. Name a file in it, or use `patchtoll fleet`.")
    else:
        message = _("No run, label or file is called “{reference}”. See `patchtoll list`.")
    return InputError(message.format(reference=reference))
