"""A run without its results in memory, so that thousands can be listed, grouped and ordered."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, cast

from patchtoll.model.run import Result, ResultKey, Run

_IN_MEMORY = tuple(each.name for each in fields(Run) if each.name != "results")


class RunSummary(Run):
    """Stands for the whole run anywhere, but `results` reads its file each time it is asked for.

    So code that walks every stored run asks for `measured`, and leaves `results` to the few runs
    that it picks.
    """

    __slots__ = ("_measured", "_read")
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
        read: Callable[[], tuple[Result, ...]],
        **changes: Any,
    ) -> "RunSummary":
        summary = object.__new__(cls)
        for name in _IN_MEMORY:
            object.__setattr__(summary, name, getattr(run, name))
        for name, value in (("_measured", measured), ("_read", read), *changes.items()):
            object.__setattr__(summary, name, value)
        return summary

    @property
    def results(self) -> tuple[Result, ...]:
        return self._read()

    @property
    def measured(self) -> frozenset[ResultKey]:
        return self._measured

    def revised(self, **changes: Any) -> Run:
        if "results" in changes:
            return Run(**{name: getattr(self, name) for name in _IN_MEMORY} | changes)
        return self.of(self, self._measured, self._read, **changes)

    def whole(self) -> Run:
        return replace(self)

    def __eq__(self, other: object) -> bool:
        names = (*_IN_MEMORY, "results")
        return isinstance(other, Run) and all(getattr(self, n) == getattr(other, n) for n in names)
