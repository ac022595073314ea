"""Many computers from one folder, each against its own baseline."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Self

from PySide6.QtWidgets import QStackedWidget, QWidget

from patchtoll.analysis.fleet.machine import FleetMachine
from patchtoll.analysis.fleet.survey import Fleet
from patchtoll.i18n import _
from patchtoll.model.comparison import LOSSES, Machines
from patchtoll.render.theme import tone_of
from patchtoll.report.fleet_folder import FleetFolder
from patchtoll.report.fleet_tables import machine_name
from patchtoll.report.fleet_view import FleetReport, present_fleet
from patchtoll.report.model import SectionKind
from patchtoll.services.fleet import load_fleet, subject_of, with_peers
from patchtoll.ui.background import LatestOnly
from patchtoll.ui.export import ExportActions
from patchtoll.ui.fleet.browser import FleetBrowser
from patchtoll.ui.fleet.filters import FilterBar
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import (
    Card,
    EmptyState,
    ScrollPage,
    Text,
    button,
    column,
    error_text,
    holding,
    primary_button,
    row,
)

_MOST_ON_A_CARD = 8


class FleetPage(ScrollPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._folder: Path | None = None
        self._loading, self._opening = LatestOnly(self), LatestOnly(self)
        self.loaded: FleetFolder | None = None
        self.exports = ExportActions(session, self, lambda: self.loaded, self.picture_subject)
        self.browser = FleetBrowser(session)
        self.browser.machine_opened.connect(partial(self._open_machine, subject_of))
        self.browser.peers_wanted.connect(partial(self._open_machine, with_peers))
        self.filter_bar = FilterBar()
        self.filter_bar.changed.connect(self._refresh)
        session.names_changed.connect(self._refresh)
        self.empty = EmptyState(
            _("Compare many computers"),
            _how_to_collect(),
            primary_button(_("Open folder…"), session.fleet_requested.emit),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._results())
        self.add(self._stack)

    def _results(self) -> QWidget:
        self.headline, self._findings = Text(role="title"), Text()
        self._warnings, self._tally = Text(tone="caution"), Text(role="small")
        self._caveat = Text(role="small")
        summary = Card(self.headline, self._findings, self._warnings, self._tally, spacing=4)
        self._copy_image, menu = self.exports.buttons()
        choose = button(_("Open folder…"), self._session.fleet_requested.emit)
        top = row(choose, button(_("Reload"), self.reload), None, self._copy_image, menu)
        parts = (top, summary, self.filter_bar, self.browser, self._caveat)
        return holding(column(*parts, spacing=8, grow=3))

    def hand_over(self, new: Self) -> None:
        """It is read again, since the reasons for skipping files are worded while reading."""
        self.filter_bar.hand_over(new.filter_bar)
        new._folder = self._folder
        new.reload()

    def open_folder(self, folder: Path) -> None:
        if folder != self._folder:
            self.filter_bar.offer(Fleet(machines=(), rings=(), everyone=()))
        self._folder = folder
        self.reload()

    def reload(self) -> None:
        if self._folder:
            self._show_message(_("Reading the runs…"), str(self._folder))
            self._loading.start(partial(load_fleet, self._folder), self._on_read, self._show_error)

    def _show_error(self, error: Exception) -> None:
        self._show_message(_("Cannot open that folder"), error_text(error))

    def picture_subject(self) -> Machines | None:
        machines = self._machines()
        chosen = [machines[each] for each in self.browser.chosen_machines()] if machines else []
        compared = [(machine_name(each), each.comparison) for each in chosen if each.comparison]
        if not compared or not self.loaded:
            return None
        shown = tuple(compared[:_MOST_ON_A_CARD])
        title = _("Machines shown: {shown} of {total}")
        total = len(self.loaded.fleet.machines)
        return Machines(title=title.format(shown=len(shown), total=total), machines=shown)

    def _machines(self) -> dict[str, FleetMachine]:
        return {of.computer.id: of for of in self.loaded.fleet.machines} if self.loaded else {}

    def _show_message(self, title: str, message: str) -> None:
        self.loaded = None
        self.empty.title.setText(title)
        self.empty.message.setText(message)
        self._stack.setCurrentIndex(0)

    def _on_read(self, whole: FleetFolder) -> None:
        if whole.fleet.machines or whole.skipped:
            self.filter_bar.offer(whole.fleet)
            self._filter(whole)
        else:
            self._show_message(_("That folder holds no runs"), _how_to_collect())

    def _refresh(self) -> None:
        if self.loaded:
            self._filter(self.loaded)

    def _filter(self, whole: FleetFolder) -> None:
        filters = self.filter_bar.filters

        def choose() -> tuple[FleetFolder, FleetReport]:
            chosen = whole.filtered(filters)
            return chosen, present_fleet(chosen)

        self._loading.start(choose, lambda both: self._show_fleet(*both), self._show_error)

    def _show_fleet(self, loaded: FleetFolder, report: FleetReport) -> None:
        is_new = self.loaded is None
        self.loaded = loaded
        self.headline.setText(report.headline)
        self.headline.set_tone(tone_of(report.verdict) if report.verdict in LOSSES else "")
        reason = report.lines_on(SectionKind.REASON)[:1]  # the table gives the others
        self._findings.say("\n".join((*reason, *report.lines_on(SectionKind.NOTES))))
        self._warnings.say("\n".join(report.warnings))
        self._tally.setText(report.machine)
        self._caveat.setText(" ".join(report.lines_on(SectionKind.TRUST)))
        self.browser.show_report(report, keep_tab=not is_new)
        self._copy_image.setEnabled(bool(loaded.fleet.machines))
        self._stack.setCurrentIndex(1)
        if is_new and self.isVisible():
            self.browser.search.setFocus()

    def _open_machine(self, find: Callable[[Fleet, FleetMachine], object], machine_id: str) -> None:
        machine = self._machines()[machine_id]

        def show(subject: object) -> None:
            self._session.view_requested.emit(subject)
            # The page that opens names the processor, which half the fleet shares.
            self._session.message.emit(machine_name(machine))

        if self.loaded:
            self._opening.start(partial(find, self.loaded.fleet, machine), show)


def _how_to_collect() -> str:
    return _(
        "Have each computer put its runs in one folder, with `patchtoll run --copy-to FOLDER` or "
        "`patchtoll watch on --copy-to FOLDER`. Then open that folder here."
    )
