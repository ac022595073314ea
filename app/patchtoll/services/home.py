"""Gathers what the page This computer shows."""

from patchtoll.model.comparison import Side
from patchtoll.model.system import System
from patchtoll.report.home.health import health_of, health_of_run
from patchtoll.report.home.overview import Overview, after_a_run, before_any_run
from patchtoll.services.checkup import observation_of
from patchtoll.services.commands import naming_for
from patchtoll.services.compare import changes_since_last_run, default_comparison
from patchtoll.services.library import Library


def overview_of(
    library: Library, system: System | None, seen: Side | None = None, classic: bool = False
) -> Overview:
    """`seen` is the present moment, where it has been looked at."""
    now = health_of(seen.latest, observation_of(seen)) if seen else None
    if not library.own_runs:
        return before_any_run(now)
    last = library.own_runs[-1].whole()
    return after_a_run(
        last,
        health_of_run(last, library.notes_of(last).culprits),
        now,
        default_comparison(library),
        changes_since_last_run(library, system),
        naming_for(classic, programs=True),
        is_accepted=library.accepted_id == last.id,
    )
