"""What is known about a computer: its facts as a card, and the lines of a check-up."""

from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout

from patchtoll.analysis.checkup import UnknownCode
from patchtoll.i18n import _
from patchtoll.model.system import System
from patchtoll.report.wording.checkup import CheckupLine
from patchtoll.report.wording.system import system_facts, system_notes
from patchtoll.ui.widgets import Card, Text, labelled, row


def facts_card(title: str, system: System | None) -> Card:
    if system is None:
        return Card(Text(_("Reading the system…"), "muted"), None, title=title)
    facts = labelled((label, Text(value).selectable()) for label, value in system_facts(system))
    notes = (Text(note, "muted") for note in system_notes(system))
    return Card(facts, 2, *notes, None, title=title)


def checkup_line(line: CheckupLine, ticked: bool = True) -> QHBoxLayout:
    """Without `ticked`, a line that is no warning is a plain fact."""
    if not line.ok:
        sign, name = Text("!", "heading", tone="caution", wrap=False), _("Warning")
    elif ticked and line.code not in get_args(UnknownCode):
        sign, name = Text("✓", tone="good", wrap=False), _("Fine")
    else:
        sign, name = Text("•", "muted", wrap=False), ""
    sign.setAccessibleName(name)
    sign.setFixedWidth(14)
    sign.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
    return row(sign, Text(line.message), spacing=6, grow=1)
