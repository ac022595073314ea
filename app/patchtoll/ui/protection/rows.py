"""One flaw's row, which opens to its evidence and the work that its protection slows."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QWidget

from patchtoll.bundle import resource_path
from patchtoll.i18n import _
from patchtoll.model.system import ProtectionState
from patchtoll.report.wording.protection import ProtectionRow
from patchtoll.ui.widgets import Text, button, column, labelled, row

_LOOKS = {
    ProtectionState.VULNERABLE: ("!", "caution"),
    ProtectionState.PARTIAL: ("◐", "caution"),
    ProtectionState.MITIGATED: ("✓", "good"),
    ProtectionState.OPT_IN: ("✓", "good"),
    ProtectionState.NOT_AFFECTED: ("–", "muted"),
    ProtectionState.UNKNOWN: ("?", "muted"),
}
_INDENT = 22


def state_pill(state: ProtectionState, text: str) -> Text:
    sign, tone = _LOOKS[state]
    return Text(f"{sign}  {text}", "pill", tone=tone, wrap=False)


class FlawRow(QWidget):
    """It starts open where there is something to do."""

    def __init__(self, flaw: ProtectionRow) -> None:
        super().__init__()
        self._flaw = flaw
        self.toggle = button(" " + flaw.name[:60], kind="row")
        self.toggle.setCheckable(True)
        self.toggle.setIconSize(QSize(11, 11))
        self.toggle.setAccessibleDescription(f"{flaw.state_text}. {flaw.detail}")
        origin = Text(
            " · ".join(filter(None, (str(flaw.year or ""), ", ".join(flaw.cves)))), "small"
        )
        head = row(self.toggle, origin, grow=1)
        head.addWidget(state_pill(flaw.state, flaw.state_text), 0, Qt.AlignmentFlag.AlignVCenter)
        self.details = QWidget()
        self.setLayout(column(head, self.details, spacing=0))
        self.toggle.toggled.connect(self._set_open)
        self.toggle.setChecked(bool(flaw.advice))
        self._set_open(bool(flaw.advice))

    def _set_open(self, opened: bool) -> None:
        self.toggle.setIcon(
            QIcon(str(resource_path("icons", "down.svg" if opened else "right.svg")))
        )
        if opened and not self.details.layout():
            self.details.setLayout(self._grid())
        self.details.setVisible(opened)

    def _grid(self) -> QGridLayout:
        flaw = self._flaw
        advice = flaw.advice or _("Nothing, beyond installing updates as usual.")
        evidence = flaw.evidence or _("The system gave none.")
        lines = (
            (_("State"), Text(flaw.detail)),
            (_("What to do"), Text(advice)),
            (_("Its protection slows"), Text(flaw.slows)),
            (_("Evidence"), Text(evidence, "code").selectable()),
        )
        grid = labelled(lines)
        grid.setContentsMargins(_INDENT, 2, 0, 10)
        return grid
