"""A computer's facts, as a card."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from patchtoll.i18n import _
from patchtoll.model.system import System
from patchtoll.report.wording.system import system_facts, system_notes
from patchtoll.ui.widgets import Card, Text


def facts_card(title: str, system: System | None) -> Card:
    if system is None:
        return Card(title, Text(_("Reading the system…"), "muted"), None)
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(6)
    grid.setColumnStretch(1, 1)
    for line, (label, value) in enumerate(system_facts(system)):
        fact = Text(value)
        fact.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        grid.addWidget(Text(label, "muted", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(fact, line, 1)
    return Card(title, grid, 2, *(Text(note, "muted") for note in system_notes(system)), None)
