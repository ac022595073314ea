"""Giving drafts the ids and labels that make them runs."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable

import msgspec

from patchtoll.i18n import local_time
from patchtoll.importers.draft import Draft
from patchtoll.importers.figures import tidy
from patchtoll.model.run import Kind, Result, Run

_TITLES = {"unixbench": "UnixBench", "iozone": "IOzone", "phoronix": "Phoronix", "table": "Table"}
# UnixBench names its files <host>-<date>-<number>; Phoronix calls every file the same.
_UNFIT_NAME = re.compile(r"-\d{4}-\d\d-\d\d-\d\d|^composite$|^stdin$|^\d{1,2}$")
_NAMES_IN_REPORT = (
    re.compile(r"System:(?>(?:\s|<[^<>]{0,40}>){1,20})([\w.-]{1,64}):"),
    re.compile(r"System -- \w{1,20} ([A-Za-z][\w.-]{0,64})"),
    re.compile(r"@([\w.-]{1,64})[: ]"),
    re.compile(r"/(?:home|Users)/([\w.-]{1,64})"),
)


def fit_label(file_name: str, text: str, private: Iterable[str]) -> str | None:
    """A file's name makes the best label, unless it gives away a computer's or a user's name."""
    names = {name for pattern in _NAMES_IN_REPORT for name in pattern.findall(text)}
    words = f"-{_words(file_name)}-"
    if _UNFIT_NAME.search(file_name) or any(
        f"-{_words(name.split('.')[0])}-" in words for name in {*names, *private} if name
    ):
        return None
    return tidy(file_name) or None


def _words(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def runs_of(drafts: list[Draft], label: str | None) -> list[Run]:
    """Ids come from the figures alone, so a report that is saved again keeps them."""
    # A report quoted twice in one file is one run. Equal figures at another time are two.
    distinct = {(_digest(draft), draft.label, draft.started): draft for draft in drafts}
    seen: Counter[str] = Counter()
    runs = []
    for number, ((digest, _label, _started), draft) in enumerate(distinct.items(), start=1):
        seen[digest] += 1
        name = label or _description(draft)
        runs.append(
            Run(
                id=f"{draft.source}-{digest}" + (f"-{seen[digest]}" if seen[digest] > 1 else ""),
                label=draft.label or (f"{name} #{number}" if len(distinct) > 1 else name),
                started=draft.started,
                source=draft.source,
                source_version=draft.version,
                kind=Kind.IMPORT,
                system=draft.system,
                results=tuple(draft.results.values()),
                indexes=draft.indexes,
            )
        )
    return runs


def _digest(draft: Draft) -> str:
    figures = [_identity(result) for result in draft.results.values()]
    return hashlib.sha256(msgspec.json.encode(figures)).hexdigest()[:16]


def _identity(result: Result) -> dict[str, object]:
    """Stored imports are found again by this, so it never changes, whatever `Result` gains."""
    return {
        "test": result.test,
        "mode": result.mode,
        "copies": result.copies,
        "params": result.params,
        "metric": result.metric,
        "workload": result.workload,
        "status": result.status,
        "reason": result.reason,
        "value": result.value,
        "unit": result.unit,
        "better": result.better,
        "samples": result.samples,
        "name": result.name,
        "usage": None,  # no report gives it
        "details": result.details,
    }


def _description(draft: Draft) -> str:
    tool = " ".join(filter(None, (_TITLES.get(draft.source, draft.source), draft.version)))
    date = f"{local_time(draft.started):%Y-%m-%d}" if draft.started else None
    return ", ".join(filter(None, (tool, draft.system.os.kernel or date)))
