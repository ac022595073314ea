"""What the window shows before and during a measurement. Nothing on it moves by itself."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar

from patchtoll.i18n import _
from patchtoll.measure.rounds import Progress
from patchtoll.model.run import Mode, ResultKey
from patchtoll.report import names
from patchtoll.report.numbers import duration_text
from patchtoll.ui.facts import checkup_line
from patchtoll.ui.running.flow import Flow, Phase
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import (
    Card,
    ScrollPage,
    Text,
    button,
    clear,
    column,
    holding,
    primary_button,
    row,
)

_STEPS = 1000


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
        buttons = row(self.wait, self.go_on, self.cancel, None)
        words = (self.title, self.hint, self.note)
        card = Card(*words, 8, self._progress, self.warnings, 8, buttons, margins=(32, 28, 32, 28))
        card.setMaximumWidth(680)
        self.add(None, row(0, card, 0, grow=1), None)

    def follow(self, flow: Flow) -> None:
        self._flow = flow
        self._shown: Phase | None = None
        flow.changed.connect(self._refresh)
        flow.progressed.connect(self._on_progress)
        self.note.setText(flow.task.note)
        self.note.setVisible(bool(flow.task.note))
        self.bar.setValue(0)
        self.time_left.setText("")
        self._refresh()

    def _refresh(self) -> None:
        phase = self._flow.phase
        held = phase in (Phase.ASKING, Phase.WAITING)
        clear(self._lines)
        for warning in self._flow.warnings if held else ():
            self._lines.addLayout(checkup_line(warning))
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
        if progress.test:
            mode, classic = progress.mode or Mode.FIXED, self._session.settings.classic_names
            parts = [names.test_name(ResultKey(progress.test, mode), classic=classic)]
            if mode is not Mode.FIXED:
                parts.append(names.mode_title(mode))
            self.test.setText(" · ".join(parts))
