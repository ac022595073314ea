"""Runs without their results in memory, so that thousands can be listed, grouped and ordered."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec
from msgspec import structs

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.figures import figure_of
from patchtoll.model.run import Result, ResultKey, Run
from patchtoll.model.system import System
from patchtoll.store.cache import CacheEntry
from patchtoll.store.run_file import read_run_file

_IN_MEMORY = tuple(each.name for each in fields(Run) if each.name != "results")

_KEPT_WHOLE = 64  # both sides of a comparison, and the history that it learns from
_FIGURES = msgspec.msgpack.Decoder(tuple[str, bytes])
_HEAD = msgspec.json.Decoder(tuple[Run, dict[str, float]])
_Shared = tuple[System, frozenset[ResultKey]]
_SHARED = msgspec.json.Decoder(_Shared)
_RESULTS = msgspec.msgpack.Decoder(tuple[Result, ...])


class Packed(NamedTuple):
    """A whole run in a fraction of its memory, and as it travels between processes."""

    head: CacheEntry
    results: bytes


class RunSummary(Run):
    """Stands for the whole run anywhere, but `results` reads its file each time it is asked for.

    So code that walks every stored run asks for `measured` or `floors`, and leaves `results` to the
    few runs that it picks.
    """

    __slots__ = ("_floors", "_measured", "_read")
    _floors: dict[str, float]
    _measured: frozenset[ResultKey]
    _read: Callable[[], tuple[Result, ...]]

    def __new__(cls, **values: Any) -> "RunSummary":
        """Only `dataclasses.replace` calls this. It has the results by then, so it gets a Run."""
        return cast(RunSummary, Run(**values))

    @classmethod
    def of(
        cls,
        run: Run,
        measured: frozenset[ResultKey],
        floors: dict[str, float],
        read: Callable[[], tuple[Result, ...]],
        **changes: Any,
    ) -> "RunSummary":
        summary = object.__new__(cls)
        for name in _IN_MEMORY:
            object.__setattr__(summary, name, getattr(run, name))
        for name, value in dict(changes, _measured=measured, _floors=floors, _read=read).items():
            object.__setattr__(summary, name, value)
        return summary

    @property
    def results(self) -> tuple[Result, ...]:
        return self._read()

    @property
    def measured(self) -> frozenset[ResultKey]:
        return self._measured

    @property
    def floors(self) -> dict[str, float]:
        return self._floors

    def revised(self, **changes: Any) -> Run:
        if "results" in changes:
            return Run(**{name: getattr(self, name) for name in _IN_MEMORY} | changes)
        return RunSummary.of(self, self._measured, self._floors, self._read, **changes)

    def whole(self) -> Run:
        return replace(self)

    def __eq__(self, other: object) -> bool:
        names = (*_IN_MEMORY, "results")
        return isinstance(other, Run) and all(getattr(self, n) == getattr(other, n) for n in names)


def head_of(run: Run) -> CacheEntry:
    """All of a run but its results. Most runs have the same system and tests as many others."""
    own = msgspec.to_builtins(replace(run, results=()))
    shared = own.pop("system"), [result.key for result in run.results if result.ok]
    encode = msgspec.json.encode
    return CacheEntry(encode((own, run.floors)), _interned(encode(shared)))


@lru_cache
def _interned(content: bytes) -> bytes:
    """One object for equal contents, which a worker then sends once."""
    return content


def figures_of(run: Run) -> CacheEntry:
    """Its results with their figures but no samples. Compressed, as all are held at once."""
    results = msgspec.msgpack.encode([_figures_only(result) for result in run.results])
    return CacheEntry(msgspec.msgpack.encode((run.id, zlib.compress(results))))


def figure_reader(entries: Iterable[CacheEntry]) -> Callable[[Run], Run]:
    by_id = dict(_FIGURES.decode(each.own) for each in entries)

    def with_figures(run: Run) -> Run:
        if run.id not in by_id:
            return run
        return run.revised(results=_RESULTS.decode(zlib.decompress(by_id[run.id])))

    return with_figures


def _figures_only(result: Result) -> Result:
    steady = result.steady
    if steady:
        steady = structs.replace(
            steady, cores=tuple(structs.replace(core, bands=()) for core in steady.cores[:1])
        )
    return structs.replace(result, value=figure_of(result), samples=(), usage=None, steady=steady)


class Summaries:
    """Those of one folder, which share their equal parts."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shared = cache(_SHARED.decode)

    def of(self, head: CacheEntry, name: str, stamp: str) -> Run:
        """`stamp` is anything that changes when the file does."""
        (run, floors), (system, measured) = _HEAD.decode(head.own), self._shared(head.shared)
        read = partial(_results, self._folder, name, stamp, run.id)
        return RunSummary.of(run, measured, floors, read, system=system)

    def unpack(self, packed: Packed) -> Run:
        return _packed_run(packed, self._shared)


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


class PackedRun(RunSummary):
    """It outlasts its file, which may be on a share that goes away."""

    __slots__ = ("_packed",)
    _packed: Packed

    def __reduce__(self) -> tuple[Any, ...]:
        return _packed_run, (self._packed,)


def pack(run: Run) -> Packed:
    return Packed(head_of(run), msgspec.msgpack.encode(run.results))


@lru_cache
def _recently_shared(content: bytes) -> _Shared:
    return _SHARED.decode(content)


def _packed_run(packed: Packed, shared: Callable[[bytes], _Shared] = _recently_shared) -> Run:
    (run, floors), (system, measured) = _HEAD.decode(packed.head.own), shared(packed.head.shared)
    read = partial(_unpacked, packed.results)
    return PackedRun.of(run, measured, floors, read, system=system, _packed=packed)


@lru_cache(maxsize=_KEPT_WHOLE)
def _unpacked(results: bytes) -> tuple[Result, ...]:
    return _RESULTS.decode(results)
