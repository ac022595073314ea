"""The dialog that picks a run's suites, folder and label, and a command of the user's own."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QMenu, QSpinBox, QWidget

from patchtoll.catalogue.suites import SUITES
from patchtoll.errors import PatchTollError
from patchtoll.i18n import _, counted, join_sentences
from patchtoll.measure.user_command import MAX_REPEATS
from patchtoll.model.notes import UserCommand
from patchtoll.model.run import Run
from patchtoll.plain_text import one_line
from patchtoll.report.names import Moments, run_title
from patchtoll.report.numbers import MISSING, duration_text, size_text
from patchtoll.services.commands import forget_command, saved_commands
from patchtoll.services.planning import request_like
from patchtoll.services.run import RunRequest, estimate
from patchtoll.ui.dialogs.base import Dialog, form
from patchtoll.ui.dialogs.files import FolderField
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import (
    FLUSH,
    Card,
    ScrollPage,
    Text,
    button,
    column,
    compact,
    fill,
    holding,
    menu_text,
    primary_button,
    row,
    show_error,
)

_MOST_RECENT_RUNS = 12


class CommandForm(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.wanted = QCheckBox(_("Also time a command of my own, such as a build"))
        self.saved = compact(QComboBox())
        self.saved.setAccessibleName(_("Kept commands"))
        self.forget = button(_("Forget"), self._forget)
        self._saved_row = holding(row(self.saved, self.forget, grow=0))
        self.command = QLineEdit(placeholderText="make -j4")
        self.prepare = QLineEdit(placeholderText=_("Optional: runs before each repeat, untimed"))
        self.folder = FolderField(_("Optional: where the command starts"))
        self.repeats = QSpinBox(minimum=1, maximum=MAX_REPEATS)
        self.repeats.setMaximumWidth(110)
        hint = _("Optional: reads the tool's own figure, as in {example}")
        self.pattern = QLineEdit(placeholderText=hint.format(example=r"score: ([\d.]+)"))
        self.higher = QCheckBox(_("A higher figure is better"))
        fields = form(
            (_("Command"), self.command),
            (_("Prepare step"), self.prepare),
            (_("Start in"), self.folder),
            (_("Repeats"), self.repeats),
            (_("Pattern"), self.pattern),
        )
        fields.addRow("", self.higher)
        self._fields = holding(column(self._saved_row, fields))
        self.add(self.wanted, self._fields)
        self._list_saved()
        self.saved.activated.connect(self._show_saved)
        for signal in (self.wanted.toggled, self.command.textChanged, self.pattern.textChanged):
            signal.connect(self._on_changed)
        self._on_changed()

    def value(self) -> UserCommand | None:
        if not self.wanted.isChecked():
            return None
        pattern = self.pattern.text() or None
        return UserCommand(
            command=self.command.text().strip(),
            prepare=self.prepare.text().strip() or None,
            repeats=self.repeats.value(),
            pattern=pattern,
            higher_is_better=bool(pattern) and self.higher.isChecked(),
            folder=str(folder) if (folder := self.folder.value()) else None,
        )

    def set_value(self, command: UserCommand | None) -> None:
        self.wanted.setChecked(command is not None)
        if command:
            self._fill(command)

    def _fill(self, command: UserCommand) -> None:
        self.saved.setCurrentIndex(self._kept.index(command) if command in self._kept else -1)
        self.command.setText(command.command)
        self.prepare.setText(command.prepare or "")
        self.folder.set_value(command.folder)
        self.repeats.setValue(command.repeats)
        self.pattern.setText(command.pattern or "")
        self.higher.setChecked(command.higher_is_better)

    def _list_saved(self) -> None:
        self._kept = saved_commands()[::-1]
        self.saved.clear()
        self.saved.addItems([one_line(each.command) for each in self._kept])
        self._saved_row.setVisible(bool(self._kept))
        self.wanted.setChecked(bool(self._kept))
        self._fill(self._kept[0] if self._kept else UserCommand(command=""))

    def _show_saved(self, position: int) -> None:
        self._fill(self._kept[position])

    def _forget(self) -> None:
        try:
            forget_command(self._kept[self.saved.currentIndex()])
        except PatchTollError as error:
            show_error(self, error)
        self._list_saved()

    def _on_changed(self) -> None:
        self._fields.setVisible(self.wanted.isChecked())
        self.higher.setEnabled(bool(self.pattern.text()))
        self.changed.emit()


class Chooser(Dialog):
    chosen = Signal(object)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, _("Choose tests"))
        self._session = session
        self._base = RunRequest()  # holds what a repeated run had and no field here shows
        self.suites = {suite.id: QCheckBox(_(suite.name)) for suite in SUITES.values()}
        self.suites["core"].setChecked(True)
        self.everything = button(_("Full baseline"), self._tick_everything)
        self.repeat = button(_("Repeat an earlier run") + "   ")
        self._list_runs()
        self.label = QLineEdit(placeholderText=_("Optional, such as “Before the update”"))
        self.folder = FolderField(_("Optional: a folder on the disk to test"))
        self.quick = QCheckBox(_("Quick: shorter, but small changes will not show"))
        self.command = CommandForm()
        self.total = Text()
        self.start = primary_button(_("Run test"), self._start)
        self._lay_out()
        for box in self.suites.values():
            box.clicked.connect(self._forget_single_tests)
        for signal in (self.quick.toggled, self.command.changed, self.folder.path.editingFinished):
            signal.connect(self._show_total)
        self.command.wanted.clicked.connect(
            self._reveal_command, Qt.ConnectionType.QueuedConnection
        )
        self._show_total()

    def _lay_out(self) -> None:
        why = _("A suite can be compared only if it was also run before the update.")
        presets = row(Text(why, "muted"), self.everything, self.repeat, grow=0)
        options = form((_("Label"), self.label), (_("Disk folder"), self.folder))
        self._page = ScrollPage(FLUSH)
        self._page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._page.add(Card(self._suite_grid()), Card(options, self.quick))
        self._page.add(self.command, None)
        fill(self.body, presets, self._page, row(self.total, self.buttons(self.start), grow=0))
        self.fit(860, 630)
        self.suites["core"].setFocus()

    def _suite_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(6)
        grid.setColumnStretch(1, 1)
        right = Qt.AlignmentFlag.AlignRight
        for place, title in enumerate((_("Time"), _("Space"), _("Writes")), 2):
            grid.addWidget(Text(title, "small", wrap=False), 0, place, right)
        for line, suite in enumerate(SUITES.values(), 1):
            sizes = (suite.disk_bytes, suite.written_bytes)
            figures = [
                duration_text(estimate(RunRequest(suites=(suite.id,))).seconds),
                *(size_text(n) if n else MISSING for n in sizes),
            ]
            box = self.suites[suite.id]
            box.setAccessibleDescription(f"{_(suite.description)} {figures[0]}, {figures[1]}")
            grid.addWidget(box, line, 0)
            grid.addWidget(Text(_(suite.description), "muted"), line, 1)
            for place, figure in enumerate(figures, 2):
                grid.addWidget(Text(figure, wrap=False), line, place, right)
        return grid

    def _list_runs(self) -> None:
        menu, moments = QMenu(self.repeat), Moments(self._session.library.runs)
        for run in reversed(self._session.library.own_runs[-_MOST_RECENT_RUNS:]):
            action = menu.addAction(menu_text(run_title(run, moments)[:80]))
            action.triggered.connect(lambda _checked=False, run=run: self.copy_run(run))
        self.repeat.setMenu(menu)
        self.repeat.setEnabled(not menu.isEmpty())

    def copy_run(self, run: Run) -> None:
        try:
            self._base = request = request_like(run, self._session.library)
        except PatchTollError as error:
            self._refuse(error)
            return
        for suite, box in self.suites.items():
            box.setChecked(suite in request.suites and not request.tests)
        self.quick.setChecked(request.quick)
        self.folder.set_value(request.folder)
        self.command.set_value(request.commands[-1] if request.commands else None)
        self._show_total()

    def _tick_everything(self) -> None:
        for box in self.suites.values():
            box.setChecked(True)
        self.quick.setChecked(False)
        self._forget_single_tests()

    def _forget_single_tests(self) -> None:
        self._base = replace(self._base, tests=())
        self._show_total()

    def _reveal_command(self, wanted: bool) -> None:
        if wanted:
            self.command.command.setFocus()
            bar = self._page.verticalScrollBar()
            bar.setValue(bar.maximum())

    def request(self) -> RunRequest:
        command = self.command.value()
        return replace(
            self._base,
            label=self.label.text().strip() or None,
            quick=self.quick.isChecked(),
            suites=tuple(suite for suite, box in self.suites.items() if box.isChecked()),
            folder=self.folder.value(),
            commands=(*self._base.commands[:-1], command) if command else (),
        )

    def _show_total(self) -> None:
        """A command's own time is unknown, and it is checked only once it is whole."""
        request = self.request()
        self.total.set_tone("")
        try:
            self.total.setText(_total_text(request))
        except PatchTollError as error:
            self._refuse(error)

    def _refuse(self, error: PatchTollError) -> None:
        self.total.setText(str(error))
        self.total.set_tone("slower")

    def _start(self) -> None:
        request = self.request()
        try:
            estimate(request)
        except PatchTollError as error:
            self._refuse(error)
        else:
            self.accept()
            self.chosen.emit(request)


def _total_text(request: RunRequest) -> str:
    if request.commands and not (request.suites or request.tests):
        return _("As long as your command takes.")
    cost = estimate(replace(request, commands=()))
    text = _("About {time}, plus your command.") if request.commands else _("About {time}.")
    parts = [text.format(time=duration_text(cost.seconds))]
    if cost.extra_seconds:
        more = _("Up to {time} more if the processor is seldom calm.")
        parts.append(more.format(time=duration_text(cost.extra_seconds)))
    if cost.disk_bytes:
        parts.append(_("Needs {size} of free space.").format(size=size_text(cost.disk_bytes)))
    if count := len(request.tests):
        parts.append(
            counted("Only that run's {count} test.", "Only that run's {count} tests.", count)
        )
    return join_sentences(parts)
