"""What our dialogs share: margins, a row of buttons, and a size that fits the screen."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QPushButton, QWidget

from patchtoll.i18n import _
from patchtoll.ui.widgets import GAP, Text, button, column, primary_button

_Role = QDialogButtonBox.ButtonRole


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.body = column(spacing=GAP, margins=(20, 18, 20, 16))
        self.setLayout(self.body)

    def fit(self, width: int, height: int | None = None) -> None:
        wanted = QSize(width, height or self.body.totalHeightForWidth(width))
        self.resize(wanted.boundedTo(self.screen().availableSize() - QSize(40, 50)))

    def buttons(self, accept: QPushButton | None = None, *others: QPushButton) -> QDialogButtonBox:
        """In the system's order. `accept` does not close the dialog by itself."""
        box = QDialogButtonBox()
        leave = (
            button(_("Cancel"), self.reject) if accept else primary_button(_("Close"), self.reject)
        )
        box.addButton(leave, _Role.RejectRole)
        if accept:
            box.addButton(accept, _Role.AcceptRole)
        for other in others:
            box.addButton(other, _Role.ResetRole)
        (accept or leave).setDefault(True)
        return box


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    """Each field takes its label as the name that screen readers say."""
    layout = QFormLayout()
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(8)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows:
        label = Text(name, wrap=False)
        label.setMinimumHeight(33)
        field.setAccessibleName(name)
        layout.addRow(label, field)
    return layout
