"""A run, which is also the run file."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from patchtoll.model.conditions import Conditions
from patchtoll.model.enums import OpenEnum
from patchtoll.model.numbers import Amount, Count, Figure, Integer
from patchtoll.model.steady import Steady, lowest_by_kind
from patchtoll.model.system import Machine, System

# Format 1 is the first. Added fields never raise it; tests/store/formats/ keeps a file of each.
FORMAT = 1
OWN_SOURCE = "patchtoll"

Param = Integer | Amount | str | bool | None
LAST_SEQUENCE = 2**53 - 1  # the largest integer that every reader of JSON keeps exactly
_UNKNOWN_SYSTEM = System()


class Mode(OpenEnum):
    SINGLE = "single"
    ALL = "all"
    FIXED = "fixed"


class Status(OpenEnum):
    OK = "ok"
    FAILED = "failed"
    UNSUPPORTED = "unsupported"


class Better(OpenEnum):
    HIGHER = "higher"
    LOWER = "lower"


class Kind(OpenEnum):
    NORMAL = "normal"
    QUICK = "quick"
    LAB = "lab"
    IMPORT = "import"
    CHECK = "check"  # the check-up's probes, saved for a help desk


class ResultKey(NamedTuple):
    """What results pair on."""

    test: str
    mode: Mode
    params: tuple[tuple[str, Param], ...] = ()
    metric: str = "rate"


# A fleet would hold each key thousands of times. Not for params, as the cache takes 1 for True.
_shared_key = lru_cache(maxsize=1024)(ResultKey)


class Usage(Struct, frozen=True, kw_only=True, gc=False):
    """What a test used while it ran."""

    cpu_cores: Amount | None = None  # CPU time over wall time
    iowait_share: Amount | None = None
    peak_memory_bytes: Count | None = None


# A fleet has 250,000 of these, and a Struct is decoded several times faster than a dataclass.
class Result(Struct, frozen=True, kw_only=True, gc=False):
    test: str
    mode: Mode = Mode.SINGLE
    copies: Count | None = 1
    params: dict[str, Param] = {}
    metric: str = "rate"
    workload: Count | None = 1
    status: Status = Status.OK
    reason: str | None = None
    value: Figure | None = None
    unit: str = ""
    better: Better = Better.HIGHER
    samples: tuple[Figure, ...] = ()
    name: str | None = None  # for a test that the catalogue does not hold
    usage: Usage | None = None
    details: dict[str, Param] = {}  # such as SQLite's version
    steady: Steady | None = None  # where the test was timed in slices

    @property
    def key(self) -> ResultKey:
        if not self.params:
            return _shared_key(self.test, self.mode, (), self.metric)
        return ResultKey(self.test, self.mode, tuple(sorted(self.params.items())), self.metric)

    @property
    def ok(self) -> bool:
        return self.status is Status.OK and (self.value is not None or bool(self.samples))


@dataclass(frozen=True, slots=True, kw_only=True)
class Index:
    mode: Mode
    copies: Count | None = 1
    value: Figure | None = None
    tests: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """Something that is slowing the computer. In a run file it names no program."""

    code: str
    message: str = ""
    value: Amount | None = None
    unit: str | None = None
    next_step: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    format: int = FORMAT
    id: Annotated[str, Meta(min_length=1)]
    label: str | None = None
    started: datetime | None = None
    # Grows with each run of a computer, even when its clock goes back.
    sequence: Annotated[int, Meta(ge=0, le=LAST_SEQUENCE)] | None = None
    source: str = OWN_SOURCE  # the tool that measured it
    source_version: str | None = None
    kind: Kind = Kind.NORMAL
    duration_s: Amount | None = None
    runners: dict[str, str] = field(default_factory=dict)  # binary name: SHA-256
    cpus: tuple[Count, ...] | None = None  # set when the run was pinned
    credit: str | None = None  # who published these figures
    stated_error: Annotated[float, Meta(gt=0, le=1)] | None = None  # the publisher's own
    machine: Machine = field(default_factory=Machine)
    conditions: Conditions = field(default_factory=Conditions)
    system: System = _UNKNOWN_SYSTEM
    results: tuple[Result, ...]
    indexes: tuple[Index, ...] = ()
    findings: tuple[Finding, ...] = ()  # worst first

    @property
    def measured_by_us(self) -> bool:
        """An ordinary run of PatchToll's, on whichever computer."""
        return self.source == OWN_SOURCE and self.kind in (Kind.NORMAL, Kind.QUICK)

    @property
    def measured(self) -> frozenset[ResultKey]:
        """The keys of the results that have a figure. A summary knows them without its file."""
        return frozenset(result.key for result in self.results if result.ok)

    @property
    def floors(self) -> dict[str, float]:
        """The least crowding that it met, by kind of core. A summary knows these too."""
        cores = (core for each in self.results if each.steady for core in each.steady.cores)
        return lowest_by_kind((core.kind, core.floor) for core in cores)

    def revised(self, **changes: Any) -> "Run":
        """Like `dataclasses.replace`, but a summary's file is not read for it."""
        return replace(self, **changes)

    def whole(self) -> "Run":
        """With its results in memory, whatever becomes of its file."""
        return self

    def as_stored(self) -> "Run":
        """A table's rows may be compared under other keys, which no file or script is given."""
        return self
