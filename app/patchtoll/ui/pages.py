"""The pages and the way between them. Each is built when first wanted."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from patchtoll.i18n import N_
from patchtoll.model.comparison import Machines, Series, Side
from patchtoll.model.run import Run
from patchtoll.services.examples import example_subject
from patchtoll.ui.background import in_background
from patchtoll.ui.compare.page import ComparePage
from patchtoll.ui.fleet.page import FleetPage
from patchtoll.ui.history.page import HistoryPage
from patchtoll.ui.history.run_page import RunPage
from patchtoll.ui.home.page import HomePage
from patchtoll.ui.protection.page import ProtectionPage
from patchtoll.ui.running.page import RunningPage
from patchtoll.ui.session import Session

Page = TypeVar("Page", bound=QWidget)
TITLES = {
    "home": N_("This computer"),
    "compare": N_("Compare"),
    "protection": N_("Protection"),
    "history": N_("History"),
    "fleet": N_("Fleet"),
}


class Pages(QStackedWidget):
    turned = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.current = "home"
        self.untouched = True  # nobody has asked for a page yet
        session.page_requested.connect(self.show_page)
        session.compare_requested.connect(self.show_sides)
        session.example_requested.connect(self.show_example)
        session.default_comparison_requested.connect(self.show_default_comparison)
        session.view_requested.connect(self.show_run)

    def rebuild(self) -> None:
        """Drops every page, so that each is built anew in the present language."""
        for name in (*TITLES, "run", "running"):
            if page := vars(self).pop(name, None):
                self.removeWidget(page)
                page.deleteLater()
        untouched = self.untouched
        self.show_page("home" if self.current in ("run", "fleet") else self.current)
        self.untouched = untouched

    def built(self, name: str) -> bool:
        return name in vars(self)

    def show_page(self, name: str) -> None:
        fresh = not self.built(name)
        self._turn_to(name)
        if fresh and name == self.current == "compare":
            self._session.when_loaded(self.compare.show_default)

    def show_sides(self, sides: Sequence[Side]) -> None:
        self.compare.show_sides(sides)
        self._turn_to("compare")

    def show_example(self, example_id: str) -> None:
        in_background(lambda: example_subject(example_id), self.show_subject, parent=self)

    def show_default_comparison(self) -> None:
        self.compare.show_default()
        self._turn_to("compare")

    def show_subject(self, subject: Series | Machines) -> None:
        self.compare.show_subject(subject)
        self._turn_to("compare")

    def show_run(self, run: Run) -> None:
        self.run.show_run(run)
        self._turn_to("run")

    def _turn_to(self, name: str) -> None:
        if name == "running" or not self._session.measuring:
            self.current, self.untouched = name, False
            self.setCurrentWidget(getattr(self, name))
            self.turned.emit()

    def _added(self, page: Page) -> Page:
        self.addWidget(page)
        return page

    @cached_property
    def home(self) -> "HomePage":

        return self._added(HomePage(self._session))

    @cached_property
    def compare(self) -> "ComparePage":

        return self._added(ComparePage(self._session))

    @cached_property
    def protection(self) -> "ProtectionPage":

        return self._added(ProtectionPage(self._session))

    @cached_property
    def history(self) -> "HistoryPage":

        return self._added(HistoryPage(self._session))

    @cached_property
    def run(self) -> "RunPage":

        return self._added(RunPage(self._session))

    @cached_property
    def fleet(self) -> "FleetPage":

        page = FleetPage(self._session)
        page.subject_opened.connect(self.show_subject)
        return self._added(page)

    @cached_property
    def running(self) -> "RunningPage":

        return self._added(RunningPage(self._session))
