"""The stored runs with their notes, and the ways to change those."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from patchtoll.analysis.eligibility import is_own
from patchtoll.detect.identity import machine_id
from patchtoll.model.notes import RunNotes
from patchtoll.model.order import in_sequence
from patchtoll.model.run import Run
from patchtoll.store.runs import RunStore, SkippedFile

_NO_NOTES = RunNotes()


@dataclass(frozen=True, kw_only=True)
class Library:
    """A snapshot: load it again after a change."""

    runs: tuple[Run, ...] = ()  # summaries, oldest first, with the labels that the user gave later
    notes: dict[str, RunNotes] = field(default_factory=dict)
    skipped: tuple[SkippedFile, ...] = ()
    machine_id: str | None = None

    def notes_of(self, run: Run) -> RunNotes:
        return self.notes.get(run.id, _NO_NOTES)

    def is_own(self, run: Run) -> bool:
        return is_own(run, self.machine_id)

    @cached_property
    def own_runs(self) -> tuple[Run, ...]:
        return tuple(run for run in self.runs if self.is_own(run))

    @property
    def pinned_id(self) -> str | None:
        """Of the run that the user made this computer's baseline."""
        return next((run.id for run in reversed(self.own_runs) if self.notes_of(run).pinned), None)

    @property
    def states(self) -> dict[str, str]:
        """The state that the user assigned, by run id."""
        return {run_id: notes.state for run_id, notes in self.notes.items() if notes.state}


def load_library() -> Library:
    store = RunStore()
    runs, skipped = store.load()
    notes = store.load_notes(run.id for run in runs)
    labels = {run_id: note.label for run_id, note in notes.items() if note.label}
    runs = [run.revised(label=labels[run.id]) if run.id in labels else run for run in runs]
    return Library(
        runs=tuple(in_sequence(runs)),
        notes=notes,
        skipped=tuple(skipped),
        machine_id=machine_id(),
    )


def with_figures(runs: Sequence[Run]) -> list[Run]:
    """For plotting many runs: their results have figures, but nothing that a comparison needs."""
    stored = RunStore().load_figures()
    return [run.revised(results=stored[run.id]) if run.id in stored else run for run in runs]


def rename(run: Run, label: str) -> None:
    RunStore().update_notes(run.id, label=label.strip() or None)


def annotate(run: Run, note: str) -> None:
    RunStore().update_notes(run.id, note=note)


def assign_state(run: Run, state: str | None) -> None:
    RunStore().update_notes(run.id, state=(state or "").strip() or None)


def pin(library: Library, run: Run | None) -> None:
    """Makes one run the baseline, or none."""
    store = RunStore()
    for run_id, notes in library.notes.items():
        if notes.pinned:
            store.update_notes(run_id, pinned=False)
    if run:
        store.update_notes(run.id, pinned=True)


def delete(run: Run) -> None:
    RunStore().delete(run.id)


def undo_delete(run: Run) -> None:
    RunStore().restore(run.id)
