"""The lab's card: its offer, and then what each protection costs here."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout

from patchtoll.i18n import _
from patchtoll.model.comparison import Comparison
from patchtoll.report.names import test_name
from patchtoll.report.numbers import range_text, ratio_text
from patchtoll.report.wording.verdict import verdict_words
from patchtoll.services.lab import LabResult
from patchtoll.ui.session import Session
from patchtoll.ui.style import tone_of
from patchtoll.ui.widgets import Card, Text, button, column, divider, row


def lab_card(session: Session, results: "Sequence[LabResult]") -> Card:
    about = _(
        "The lab turns a protection on for its own test programs only, and times them with and "
        "without it. No restart, and nothing is turned off."
    )
    start = button(_("Measure · 30 s"), session.lab_requested.emit)
    words = column(Text(_("What do they cost here?"), "heading"), Text(about, "muted"), spacing=2)
    card = Card(row(words, 12, start, grow=0))
    for result in results:
        card.add(divider(), Text(result.title, "heading"), Text(result.message))
        if result.comparison:
            card.add(_ratios(result.comparison, session.settings.classic_names))
    return card


def _ratios(comparison: Comparison, classic: bool) -> QGridLayout:

    grid = QGridLayout()
    grid.setHorizontalSpacing(20)
    grid.setVerticalSpacing(4)
    grid.setColumnStretch(3, 1)
    grid.addWidget(Text(_("Speed with it ÷ without"), "caption"), 0, 0, 1, 4)
    for line, item in enumerate(comparison.items, 1):
        tone = tone_of(item.verdict)
        cells = (
            Text(test_name(item.key, classic=classic), wrap=False),
            Text(ratio_text(item.ratio), "heading", tone=tone, wrap=False),
            Text(range_text(item.low, item.high), "muted", wrap=False),
            Text(verdict_words(item), tone=tone),
        )
        for place, cell in enumerate(cells):
            grid.addWidget(cell, line, place)
    return grid
