"""The shape of a recorded fact, and of its change between two runs."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from operator import ne
from typing import Any, Generic, TypeVar

Source = TypeVar("Source")
Value = TypeVar("Value")


class Direction(Enum):
    """What a change should do to speed."""

    COSTLIER = auto()
    CHEAPER = auto()
    NEUTRAL = auto()
    UNKNOWN = auto()  # either, as with a new version


class Topic(Enum):
    """Causes ask for changes by topic, so a new fact reaches the diagnosis by itself."""

    PROTECTION = auto()
    SECURITY = auto()
    OS = auto()
    FIRMWARE = auto()
    STORAGE = auto()
    POWER = auto()
    FREQUENCY = auto()  # what sets or limits the processor's clock
    TIME = auto()  # clock sources and timers
    MEMORY = auto()  # how the system hands out memory
    GRAPHICS = auto()
    OTHER = auto()


def value_text(value: object) -> str | None:
    """None stands for an empty list."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return (", ".join(value) or None) if isinstance(value, tuple) else str(value)


@dataclass(frozen=True, eq=False)
class Fact(Generic[Source, Value]):
    """`title`, `words` and `mark` are English: pass them through `_` to show them."""

    id: str  # a change's `what` in JSON
    title: str
    read: Callable[[Source], Value | None]  # None is unknown, which never counts as a change
    _: KW_ONLY
    topic: Topic = Topic.OTHER
    differs: Callable[[Value, Value], bool] = ne
    direction: Callable[[Value, Value], Direction] = lambda _before, _after: Direction.UNKNOWN
    text: Callable[[Value], str | None] = value_text  # as JSON has it, in every language
    words: Mapping[str, str] = field(default_factory=dict)  # for texts that are codes
    mark: str | None = None  # History's title for a change, which then starts a new system state
    card: Callable[[Source], str | None] | None = None  # where the facts card says it otherwise


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    fact: Fact[Any, Any]
    before: object  # the values that the fact read
    after: object
    direction: Direction
    kind: str = "state"  # or "method", of a protection that stayed on
    inferred: bool = False

    @property
    def what(self) -> str:
        return self.fact.id

    @property
    def texts(self) -> tuple[str | None, str | None]:
        return self.fact.text(self.before), self.fact.text(self.after)
