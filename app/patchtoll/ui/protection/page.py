"""The Protection page: this computer's flaws and protections, or those in a saved output."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox

from patchtoll.i18n import _
from patchtoll.model.system import System
from patchtoll.plain_text import one_line
from patchtoll.report.names import machine_text, os_text
from patchtoll.report.wording.protection import ProtectionsView, present_protections, state_text
from patchtoll.report.wording.system import system_notes
from patchtoll.services.lab import LabResult
from patchtoll.ui.facts import facts_card
from patchtoll.ui.protection.lab import lab_card
from patchtoll.ui.protection.rows import FlawRow, state_pill
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import (
    Card,
    EmptyState,
    LazyPage,
    Text,
    button,
    clear,
    compact,
    divider,
    row,
)

_PILLS_PER_LINE = 4


class ProtectionPage(LazyPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session.system_changed)
        self._session = session
        self.rows: list[FlawRow] = []
        self._saved: Sequence[tuple[str | None, System]] = ()
        self._chosen = 0
        self._lab: Sequence[LabResult] = ()

    def show_saved(self, systems: Sequence[tuple[str | None, System]]) -> None:
        """With none, goes back to this computer."""
        self._saved = systems
        self._choose(0)

    def show_lab(self, results: "Sequence[LabResult]") -> None:
        self._lab = results
        self.show_saved(())

    def _choose(self, position: int) -> None:
        self._chosen = position
        self.invalidate()
        self.verticalScrollBar().setValue(0)

    def refresh(self) -> None:
        clear(self.body)
        self.rows = []
        system = self._saved[self._chosen][1] if self._saved else self._session.system
        paste = button(_("Read a saved output…"), self._session.paste_requested.emit)
        if system is None:
            wait = _("This takes a moment. You can also read what another computer reported.")
            self.add(EmptyState(_("Reading the system…"), wait, paste))
            return
        view = present_protections(system)
        summary = _summary(view, system)
        summary.body.insertLayout(0, row(Text(view.headline, "title"), paste, grow=0))
        if self._saved:
            self.add(self._saved_notice(), summary)
        else:
            summary.add(*(Text(note, "small") for note in system_notes(system)))
            self.add(summary, lab_card(self._session, self._lab))
        if view.rows:
            self.add(self._flaws(view))
        if self._saved:
            self.add(facts_card(_("That computer"), system))
        self.add(None)

    def _saved_notice(self) -> Card:
        which = compact(QComboBox())
        which.setAccessibleName(_("Saved output"))
        which.addItems([one_line(name or _("Pasted text")) for name, _system in self._saved])
        which.setCurrentIndex(self._chosen)
        which.activated.connect(self._choose)
        back = button(_("Back to this computer"), lambda: self.show_saved(()))
        words = Text(_("This is a saved output, not this computer."), "heading")
        return Card(row(words, which, back, grow=0), kind="notice")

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
    card = Card(Text(view.summary, "muted"))
    for first in range(0, len(pills), _PILLS_PER_LINE):
        card.add(row(*pills[first : first + _PILLS_PER_LINE], None))
    card.add(Text(" · ".join(filter(None, (machine_text(system), os_text(system)))), "small"))
    return card
