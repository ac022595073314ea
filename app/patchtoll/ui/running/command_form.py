"""The fields for timing a command of the user's own, which is kept for next time."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox

from patchtoll.errors import PatchTollError
from patchtoll.i18n import _
from patchtoll.measure.user_command.timing import MAX_REPEATS
from patchtoll.model.notes import UserCommand
from patchtoll.plain_text import one_line
from patchtoll.services.commands import forget_command, saved_commands
from patchtoll.ui.dialogs.base import form
from patchtoll.ui.dialogs.files import FolderField
from patchtoll.ui.widgets import Card, button, column, compact, holding, row, show_error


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
