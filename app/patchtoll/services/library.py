"""The stored runs with their notes, and the ways to change those."""

from dataclasses import dataclass, field
from functools import cached_property

from patchtoll.analysis.eligibility import disturbance, is_own
from patchtoll.detect.identity import machine_id
from patchtoll.errors import StoreError
from patchtoll.i18n import _
from patchtoll.model.comparison import Side
from patchtoll.model.notes import RunNotes
from patchtoll.model.order import in_sequence
from patchtoll.model.run import Run
from patchtoll.plain_text import given_name, printable
from patchtoll.store.local_file import settings_file, settings_problem
from patchtoll.store.runs import RunStore, SkippedFile

_NO_NOTES = RunNotes()


@dataclass(frozen=True, kw_only=True)
class Library:
    """A snapshot: load it again after a change."""

    runs: tuple[Run, ...] = ()  # summaries, oldest first, with the labels that the user gave later
    notes: dict[str, RunNotes] = field(default_factory=dict)
    skipped: tuple[SkippedFile, ...] = ()
    unreadable: str | None = None  # why there are no runs, if their folder cannot be read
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
    def accepted_id(self) -> str | None:
        """Of the latest run that the user accepted as the new normal."""
        return next((r.id for r in reversed(self.own_runs) if self.notes_of(r).accepted), None)

    @property
    def states(self) -> dict[str, str]:
        """The state that the user assigned, by run id."""
        return {run_id: notes.state for run_id, notes in self.notes.items() if notes.state}


def load_library(tolerant: bool = False) -> Library:
    """A runs folder that cannot be read is an error, unless the work can do without it."""
    store, unreadable = RunStore(), None
    try:
        runs, skipped = store.load()
    except StoreError as error:
        if not tolerant:
            raise
        unreadable = str(error)
        runs, skipped = [], [SkippedFile(store.folder, unreadable)]
    notes, skipped_notes = store.load_notes(run.id for run in runs)
    if problem := settings_problem():
        skipped.append(SkippedFile(settings_file(), problem))
    labels = {run_id: note.label for run_id, note in notes.items() if note.label}
    runs = [run.revised(label=labels[run.id]) if run.id in labels else run for run in runs]
    return Library(
        runs=tuple(in_sequence(runs)),
        notes=notes,
        skipped=(*skipped, *skipped_notes, *store.damaged_copies()),
        unreadable=unreadable,
        machine_id=machine_id(),
    )


def noted_side(run: Run) -> Side:
    """With the programs that this computer's notes name for it."""
    notes = RunStore().load_notes([run.id])[0].get(run.id, RunNotes())
    return Side(runs=(run,), programs=notes.programs, culprits=notes.culprits)


def accept_as_normal(run_id: str, accepted: bool = True) -> None:
    """Earlier runs stop being baselines, even a pinned one. `accepted=False` undoes it."""
    store = RunStore()
    if accepted and (pinned := load_library().pinned_id) not in (None, run_id):
        store.update_notes(str(pinned), pinned=False)
    store.update_notes(run_id, accepted=accepted)


def pin_warning(run: Run) -> str | None:
    warning = _("That run was disturbed, so as a baseline it can hide a slowdown.")
    return warning if disturbance(run) else None


def edit(
    run: Run,
    label: str | None = None,
    note: str | None = None,
    state: str | None = None,
    pinned: bool | None = None,
) -> None:
    """Changes those of its notes that are given."""
    names = {"label": label, "state": state}
    changes: dict[str, object] = {k: given_name(v) for k, v in names.items() if v is not None}
    if note is not None:
        changes["note"] = printable(note)
    if pinned is not None:
        changes["pinned"] = pinned
    RunStore().update_notes(run.id, **changes)
