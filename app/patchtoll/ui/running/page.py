"""One measurement: check conditions, perhaps wait, measure. Nothing on its page moves by itself."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar

from patchtoll.errors import CancelledError
from patchtoll.i18n import _
from patchtoll.measure.rounds import Progress
from patchtoll.model.run import Mode, ResultKey
from patchtoll.report import names
from patchtoll.report.model import Table
from patchtoll.report.numbers import duration_text
from patchtoll.report.wording.checkup import CheckupLine
from patchtoll.services.planning import LOOK_EVERY_S, CalmWait
from patchtoll.ui.background import in_background
from patchtoll.ui.running.figures import describe_figures, draw_figures, table_so_far
from patchtoll.ui.session import Session
from patchtoll.ui.views import Picture, checkup_line
from patchtoll.ui.widgets import (
    GAP,
    Card,
    ScrollPage,
    Text,
    button,
    centred,
    column,
    holding,
    primary_button,
    refill,
    row,
)

_REDRAW_EVERY_S = 2.0
_MOST_DRAWING_S = 0.25

_STEPS = 1000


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


class RunningPage(ScrollPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._flow: Flow
        self.title, self.hint = Text(role="title"), Text(role="muted")
        self.note = Text(role="muted")
        self.test, self.time_left = Text(role="heading"), Text(role="muted", wrap=False)
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setAccessibleName(_("Progress"))
        self._progress = holding(column(self.bar, row(self.test, self.time_left, grow=0)))
        self._lines = column()
        self.warnings = Card(self._lines, kind="notice")
        self.wait = primary_button(_("Wait, then start"), lambda: self._flow.wait())
        self.go_on = button(_("Run anyway"), lambda: self._flow.go_on())
        self.cancel = button(_("Cancel"), lambda: self._flow.cancel())
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.cancel.click)
        self._table = Table()
        self.figures = Picture(
            lambda width: draw_figures(self._table, session.theme, width), _("Results so far")
        )
        caveat = Text(_("They settle as the tests repeat. The answer comes at the end."), "small")
        self._results = Card(caveat, self.figures, title=_("Results so far"), spacing=2)
        buttons = row(self.wait, self.go_on, self.cancel, None)
        words = (self.title, self.hint, self.note)
        card = Card(*words, 4, self._progress, self.warnings, buttons, margins=(18, 18, 18, 16))
        self.add(centred(column(card, self._results, None, spacing=GAP), widest=760))

    def follow(self, flow: Flow) -> None:
        self._flow = flow
        self._shown: Phase | None = None
        flow.changed.connect(self._refresh)
        flow.progressed.connect(self._on_progress)
        self.note.say(flow.task.note)
        self.bar.setValue(0)
        self._results.hide()
        self.time_left.setText("")
        self._refresh()

    def _refresh(self) -> None:
        phase = self._flow.phase
        held = phase in (Phase.ASKING, Phase.WAITING)
        refill(self._lines, *map(checkup_line, self._flow.warnings if held else ()))
        if phase is self._shown:
            return
        self._shown = phase
        title, hint, step = self._words(phase)
        self.title.setText(title)
        self.hint.setText(hint)
        self.test.setText(step)
        self._progress.setVisible(not held)
        self.warnings.setVisible(held)
        self.go_on.setVisible(held)
        self.wait.setVisible(phase is Phase.ASKING)
        self.cancel.setEnabled(phase not in (Phase.STOPPING, Phase.ENDED))
        (self.wait if phase is Phase.ASKING else self.cancel).setFocus()

    def _words(self, phase: Phase) -> tuple[str, str, str]:
        if phase is Phase.ASKING:
            hint = _("A run taken now could look slower or faster for the wrong reason.")
            return _("This could spoil the result"), hint, ""
        if phase is Phase.WAITING:
            hint = _("The test starts by itself once this has cleared, or after ten minutes.")
            return _("Waiting for a better moment"), hint, ""
        steps = {
            Phase.CHECKING: _("Checking power and other programs…"),
            Phase.MEASURING: _("Getting ready…"),
            Phase.STOPPING: _("Stopping…"),
            Phase.ENDED: _("Finishing…"),
        }
        hint = _("Leave the computer alone until this ends. The fan may speed up, which is normal.")
        return self._flow.task.title, hint, steps[phase]

    def _on_progress(self, progress: Progress) -> None:
        self.bar.setValue(round(progress.fraction * _STEPS))
        left = duration_text(progress.seconds_left)
        self.time_left.setText(_("About {time} left").format(time=left))
        classic = self._session.settings.classic_names
        if progress.results:
            self._table = table_so_far(progress.results, names.Naming(classic))
            self.figures.setAccessibleDescription(describe_figures(self._table))
            self._results.show()
            self.figures.redraw()
        if progress.test:
            mode = progress.mode or Mode.FIXED
            parts = [names.test_name(ResultKey(progress.test, mode), classic=classic)]
            if mode is not Mode.FIXED:
                parts.append(names.mode_title(mode))
            self.test.setText(" · ".join(parts))
