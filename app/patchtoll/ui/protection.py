"""The Protection page: this computer's flaws and what they cost, or those in a saved output."""

from collections.abc import Sequence
from typing import Self

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QSizePolicy, QWidget

from patchtoll.i18n import _
from patchtoll.model.comparison import Comparison
from patchtoll.model.system import ProtectionState, System
from patchtoll.plain_text import one_line
from patchtoll.render.theme import tone_of
from patchtoll.report.names import test_name
from patchtoll.report.numbers import range_text, ratio_text
from patchtoll.report.present_pages import (
    STATE_LOOKS,
    Page,
    computer_line,
    present_lab,
    present_protection,
)
from patchtoll.report.wording.lab import LabResult
from patchtoll.report.wording.system import (
    ProtectionRow,
    ProtectionsView,
    present_protections,
    state_text,
    system_notes,
)
from patchtoll.report.wording.verdict import verdict_words
from patchtoll.ui.export import ExportActions
from patchtoll.ui.session import Session
from patchtoll.ui.views import facts_card
from patchtoll.ui.widgets import (
    Card,
    EmptyState,
    LazyPage,
    Text,
    button,
    clear,
    column,
    compact,
    divider,
    icon,
    labelled,
    row,
)
from patchtoll.ui.wrap import Wrap

_INDENT = 22


def state_pill(state: ProtectionState, text: str) -> Text:
    sign, tone = STATE_LOOKS[state]
    return Text(f"{sign}  {text}", "pill", tone=tone, wrap=False)


class FlawRow(QWidget):
    """It starts open where there is something to do."""

    def __init__(self, flaw: ProtectionRow) -> None:
        super().__init__()
        self._flaw = flaw
        self.toggle = button(" " + flaw.name[:60], kind="row")
        self.toggle.setCheckable(True)
        self.toggle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.toggle.setIconSize(QSize(11, 11))
        self.toggle.setAccessibleDescription(f"{flaw.state_text}. {flaw.detail}")
        head = row(self.toggle, grow=0)
        head.addWidget(state_pill(flaw.state, flaw.state_text), 0, Qt.AlignmentFlag.AlignVCenter)
        self.details = QWidget()
        self.setLayout(column(head, self.details, spacing=0))
        self.toggle.toggled.connect(self._set_open)
        self.toggle.setChecked(bool(flaw.advice))
        self._set_open(bool(flaw.advice))

    def _set_open(self, opened: bool) -> None:
        self.toggle.setIcon(icon("down.svg" if opened else "right.svg"))
        if opened and not self.details.layout():
            self.details.setLayout(self._grid())
        self.details.setVisible(opened)

    def _grid(self) -> QGridLayout:
        flaw = self._flaw
        advice = flaw.advice or _("Nothing, beyond installing updates as usual.")
        evidence = flaw.evidence or _("The system gave none.")
        origin = " · ".join(filter(None, (str(flaw.year or ""), ", ".join(flaw.cves))))
        lines = (
            (_("State"), Text(flaw.detail)),
            (_("What to do"), Text(advice)),
            (_("Its protection slows"), Text(flaw.slows)),
            *([(_("Published"), Text(origin).selectable())] if origin else []),
            (_("Evidence"), Text(evidence, "code").selectable()),
        )
        grid = labelled(lines)
        grid.setContentsMargins(_INDENT, 2, 0, 10)
        return grid


def lab_card(session: Session, results: Sequence[LabResult]) -> Card:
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


class ProtectionPage(LazyPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session.system_changed, session.names_changed)
        self._session = session
        self.rows: list[FlawRow] = []
        self._saved: Sequence[tuple[str | None, System]] = ()
        self._chosen = 0
        self._lab: Sequence[LabResult] = ()
        self.exports = ExportActions(session, self, self._flaws_page, self._lab_page)

    def show_saved(self, systems: Sequence[tuple[str | None, System]]) -> None:
        """With none, goes back to this computer."""
        self._saved = systems
        self._choose(0)

    def show_lab(self, results: Sequence[LabResult]) -> None:
        self._lab = results
        self.show_saved(())

    def hand_over(self, new: Self) -> None:
        new._saved, new._chosen, new._lab = self._saved, self._chosen, self._lab

    def _choose(self, position: int) -> None:
        self._chosen = position
        self.invalidate()
        self.verticalScrollBar().setValue(0)

    @property
    def _system(self) -> System | None:
        return self._saved[self._chosen][1] if self._saved else self._session.system

    def _flaws_page(self) -> Page | None:
        return present_protection(self._system) if self._system else None

    def _lab_page(self) -> Page | None:
        if self._saved or not (self._lab and self._system):
            return None
        return present_lab(self._lab, self._system, self._session.settings.classic_names)

    def refresh(self) -> None:
        clear(self.body)
        self.rows = []
        system = self._system
        paste = button(_("Read a saved output…"), self._session.paste_requested.emit)
        if system is None:
            wait = _("This takes a moment. You can also read what another computer reported.")
            self.add(EmptyState(_("Reading the system…"), wait, paste))
            return
        view = present_protections(system)
        summary = _summary(view, system)
        if self._saved:
            self.add(self._saved_notice(), summary)
        else:
            summary.add(*(Text(note, "small") for note in system_notes(system)))
            lab = lab_card(self._session, self._lab)
            if self._lab:
                lab.add(row(*ExportActions(self._session, lab, self._lab_page).buttons(), None))
            self.add(summary, lab)
        summary.add(row(*self.exports.buttons(), None))
        if view.rows:
            self.add(self._flaws(view))
        if self._saved:
            self.add(facts_card(_("That computer"), system))
        self.add(paste, None)

    def _saved_notice(self) -> Card:
        which = compact(QComboBox())
        which.setAccessibleName(_("Saved output"))
        which.addItems([one_line(name or _("Pasted text")) for name, _system in self._saved])
        which.setCurrentIndex(self._chosen)
        which.activated.connect(self._choose)
        back = button(_("Back to this computer"), lambda: self.show_saved(()))
        title = _("This is a saved output, not this computer.")
        return Card(Wrap(which, back), title=title, kind="notice")

    def _flaws(self, view: ProtectionsView) -> Card:
        self.rows = [FlawRow(flaw) for flaw in view.rows]
        opener = button(_("Open all"), self._open_all, "link")
        card = Card(row(Text(_("Known processor flaws"), "heading"), opener, grow=0), spacing=2)
        for flaw in self.rows:
            card.add(divider(), flaw)
        return card

    def _open_all(self) -> None:
        for flaw in self.rows:
            flaw.toggle.setChecked(True)


def _summary(view: ProtectionsView, system: System) -> Card:
    pills = [state_pill(state, f"{state_text(state)}: {n}") for state, n in view.counts.items()]
    lead = Text(view.headline, "title"), Text(view.step, "heading"), Text(view.summary, "muted")
    return Card(*lead, Wrap(*pills), Text(computer_line(system), "small"))
