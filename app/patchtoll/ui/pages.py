"""The pages, each imported and built when it is first wanted, so that the window starts fast."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from patchtoll.i18n import N_
from patchtoll.ui.session import Session

if TYPE_CHECKING:
    from patchtoll.ui.compare.page import ComparePage
    from patchtoll.ui.fleet.page import FleetPage
    from patchtoll.ui.history.page import HistoryPage
    from patchtoll.ui.history.run_page import RunPage
    from patchtoll.ui.home.page import HomePage
    from patchtoll.ui.protection.page import ProtectionPage
    from patchtoll.ui.running.page import RunningPage

Page = TypeVar("Page", bound=QWidget)
TITLES = {
    "home": N_("This computer"),
    "compare": N_("Compare"),
    "protection": N_("Protection"),
    "history": N_("History"),
    "fleet": N_("Fleet"),
}


class Pages(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def built(self, name: str) -> bool:
        return name in vars(self)

    def _added(self, page: Page) -> Page:
        self.addWidget(page)
        return page

    @cached_property
    def home(self) -> "HomePage":
        from patchtoll.ui.home.page import HomePage

        return self._added(HomePage(self._session))

    @cached_property
    def compare(self) -> "ComparePage":
        from patchtoll.ui.compare.page import ComparePage

        return self._added(ComparePage(self._session))

    @cached_property
    def protection(self) -> "ProtectionPage":
        from patchtoll.ui.protection.page import ProtectionPage

        return self._added(ProtectionPage(self._session))

    @cached_property
    def history(self) -> "HistoryPage":
        from patchtoll.ui.history.page import HistoryPage

        return self._added(HistoryPage(self._session))

    @cached_property
    def run(self) -> "RunPage":
        from patchtoll.ui.history.run_page import RunPage

        return self._added(RunPage(self._session))

    @cached_property
    def fleet(self) -> "FleetPage":
        from patchtoll.ui.fleet.page import FleetPage

        page = FleetPage(self._session)
        page.subject_opened.connect(self._session.subject_requested)
        return self._added(page)

    @cached_property
    def running(self) -> "RunningPage":
        from patchtoll.ui.running.page import RunningPage

        return self._added(RunningPage(self._session))
