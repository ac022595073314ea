"""Making summaries of run files, and reading their results on demand."""

import os
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path

import msgspec

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.figures import figure_of
from patchtoll.model.run import Result, ResultKey, Run
from patchtoll.model.summary import RunSummary
from patchtoll.model.system import System
from patchtoll.store.index import stamp_of
from patchtoll.store.run_file import read_run_file

_KEPT_WHOLE = 64  # both sides of a comparison, and the history that it learns from
_NO_SYSTEM = System()


@dataclass(frozen=True, slots=True)
class Head:
    """All of a run but its results. The parts that most runs share are decoded only once."""

    run: Run
    system: msgspec.Raw
    measured: msgspec.Raw


def head_of(run: Run) -> Head:
    keys = [result.key for result in run.results if result.ok]
    system, measured = (msgspec.Raw(msgspec.json.encode(part)) for part in (run.system, keys))
    return Head(replace(run, system=_NO_SYSTEM, results=()), system, measured)


def figures_of(run: Run) -> tuple[Result, ...]:
    """Its results with their figures but no samples: enough to plot, too little to compare."""
    return tuple(
        replace(result, value=figure_of(result), samples=(), usage=None) for result in run.results
    )


class Summaries:
    """Those of one folder, which share their equal parts."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._system = cache(msgspec.json.Decoder(System).decode)
        self._measured = cache(msgspec.json.Decoder(frozenset[ResultKey]).decode)

    def of(self, head: Head, name: str, status: os.stat_result) -> Run:
        read = partial(_results, self._folder, name, stamp_of(status), head.run.id)
        measured, system = self._measured(bytes(head.measured)), self._system(bytes(head.system))
        return RunSummary.of(head.run, measured, read, system=system)


@lru_cache(maxsize=_KEPT_WHOLE)
def _results(folder: Path, name: str, _stamp: str, run_id: str) -> tuple[Result, ...]:
    path = folder / name
    try:
        run = read_run_file(path)
        if run.id != run_id:
            raise InputError(_("It now holds another run."))
    except InputError as error:
        message = _("{file} has changed since it was listed. {cause}")
        raise InputError(message.format(file=path, cause=error)) from None
    return run.results
