"""One measurement from start to end: check the conditions, perhaps wait, then measure."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from patchtoll.errors import CancelledError
from patchtoll.measure.rounds import Progress
from patchtoll.report.wording.checkup import CheckupLine
from patchtoll.services.planning import LOOK_EVERY_S, CalmWait
from patchtoll.ui.background import in_background
from patchtoll.ui.session import Session

_REDRAW_EVERY_S = 1.0
_MOST_DRAWING_S = 0.25


@dataclass(frozen=True)
class Task:
    title: str
    work: Callable[[Callable[[Progress], None], threading.Event], object]
    checked: bool = True  # whether to look first for what would spoil it
    note: str = ""  # shown throughout


class Phase(Enum):
    CHECKING = auto()
    ASKING = auto()
    WAITING = auto()
    MEASURING = auto()
    STOPPING = auto()
    ENDED = auto()


class Flow(QObject):
    changed = Signal()
    progressed = Signal(object)
    succeeded = Signal(object)
    failed = Signal(object)
    _reported = Signal(object)

    def __init__(self, session: Session, task: Task, parent: QObject) -> None:
        super().__init__(parent)
        self.task, self.phase = task, Phase.CHECKING
        self.warnings: tuple[CheckupLine, ...] = ()
        self._session = session
        self._calm: CalmWait
        self._cancel, self._drawn = threading.Event(), threading.Event()
        self._last_drawn = float("-inf")
        self._recheck = QTimer(self, singleShot=True, interval=1000 * LOOK_EVERY_S)
        self._recheck.timeout.connect(self._check)
        self._reported.connect(self._draw, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        if self.phase is not Phase.CHECKING:
            return
        if self.task.checked:
            self._calm = CalmWait(self._session.library)
            self._check()
        else:
            self.go_on()

    def wait(self) -> None:
        self._calm.begin()
        self._enter(Phase.WAITING)
        self._check()

    def go_on(self) -> None:
        self._recheck.stop()
        self._enter(Phase.MEASURING)
        in_background(self._work, self._on_done, self._on_error, parent=self)

    def cancel(self) -> None:
        self._cancel.set()
        self._drawn.set()
        if self.phase is Phase.MEASURING:
            self._enter(Phase.STOPPING)
        elif self.phase not in (Phase.STOPPING, Phase.ENDED):
            self._on_error(CancelledError())

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self.changed.emit()

    def _check(self) -> None:
        # A check that fails is logged, and is no reason to refuse the run.
        in_background(
            self._calm.look, self._on_warnings, lambda _error: self._on_warnings(()), self
        )

    def _on_warnings(self, warnings: tuple[CheckupLine, ...]) -> None:
        if self.phase not in (Phase.CHECKING, Phase.WAITING):
            return
        self.warnings = warnings
        if not warnings:
            self.go_on()
        elif self.phase is Phase.WAITING:
            self.changed.emit()
            self._recheck.start()
        else:
            self._enter(Phase.ASKING)

    def _work(self) -> object:
        return self.task.work(self._report, self._cancel)

    def _report(self, progress: Progress) -> None:
        """On the measuring thread, between samples: the next waits until the window is drawn."""
        if time.monotonic() - self._last_drawn < _REDRAW_EVERY_S or self._cancel.is_set():
            return
        self._drawn.clear()
        self._reported.emit(progress)
        self._drawn.wait(_MOST_DRAWING_S)
        self._last_drawn = time.monotonic()

    @Slot(object)
    def _draw(self, progress: Progress) -> None:
        if self.phase is Phase.MEASURING:
            self.progressed.emit(progress)
        # After the repaints that the new texts have queued.
        QTimer.singleShot(1, self, self._drawn.set)

    def _on_done(self, outcome: object) -> None:
        self._enter(Phase.ENDED)
        self.succeeded.emit(outcome)

    def _on_error(self, error: Exception) -> None:
        self._recheck.stop()
        self._enter(Phase.ENDED)
        self.failed.emit(error)
