"""One line of a check-up, with a sign that does not rest on colour."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout

from patchtoll.i18n import _
from patchtoll.report.wording.checkup import CheckupLine
from patchtoll.ui.widgets import Text, row


def checkup_line(line: CheckupLine, ticked: bool = True) -> QHBoxLayout:
    """Without `ticked`, a line that is no warning is a plain fact."""
    if not line.ok:
        sign, name = Text("!", "heading", tone="caution", wrap=False), _("Warning")
    elif ticked and not line.code.endswith("unknown"):
        sign, name = Text("✓", tone="good", wrap=False), _("Fine")
    else:
        sign, name = Text("•", "muted", wrap=False), ""
    sign.setAccessibleName(name)
    sign.setFixedWidth(14)
    sign.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
    return row(sign, Text(line.message), spacing=6, grow=1)
