"""The pages, each built when first wanted, and the sidebar that leads to them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from patchtoll.i18n import N_, _
from patchtoll.model.comparison import Side
from patchtoll.model.run import Run
from patchtoll.services.export import Subject
from patchtoll.ui.compare.page import ComparePage
from patchtoll.ui.fleet.page import FleetPage
from patchtoll.ui.history.page import HistoryPage
from patchtoll.ui.home.page import HomePage
from patchtoll.ui.protection import ProtectionPage
from patchtoll.ui.results import RunPage
from patchtoll.ui.running.page import RunningPage
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Text, button, column, holding, icon, row

Page = TypeVar("Page", bound=QWidget)
TITLES = {
    "home": N_("This computer"),
    "compare": N_("Compare"),
    "protection": N_("Protection"),
    "history": N_("History"),
    "fleet": N_("Fleet"),
}

_WIDTH = 164


def _on_demand(kind: Callable[[Session], Page]) -> "cached_property[Page]":
    def build(pages: "Pages") -> Page:
        pages.addWidget(page := kind(pages.session))
        return page

    return cached_property(build)


class Pages(QStackedWidget):
    turned = Signal()

    home = _on_demand(HomePage)
    compare = _on_demand(ComparePage)
    protection = _on_demand(ProtectionPage)
    history = _on_demand(HistoryPage)
    run = _on_demand(RunPage)
    fleet = _on_demand(FleetPage)
    running = _on_demand(RunningPage)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.current = "home"
        session.page_requested.connect(self.show_page)
        session.compare_requested.connect(self.show_sides)
        session.example_requested.connect(self.show_example)
        session.default_comparison_requested.connect(self.show_default_comparison)
        session.view_requested.connect(self.show_subject)

    def rebuild(self) -> None:
        """Builds the pages anew in the present language, each showing what it showed."""
        for name in (*TITLES, "run", "running"):
            if old := vars(self).pop(name, None):
                if hasattr(old, "hand_over"):
                    old.hand_over(getattr(self, name))
                self.removeWidget(old)
                old.deleteLater()
        self.show_page(self.current)

    def built(self, name: str) -> bool:
        return name in vars(self)

    def show_page(self, name: str) -> None:
        fresh = not self.built(name)
        self._turn_to(name)
        if fresh and name == self.current == "compare":
            self.session.when_loaded(self.compare.show_default)

    def show_sides(self, sides: Sequence[Side]) -> None:
        self.compare.show_sides(sides)
        self._turn_to("compare")

    def show_example(self, example_id: str) -> None:
        self.compare.show_example(example_id)
        self._turn_to("compare")

    def show_default_comparison(self) -> None:
        self.compare.show_default()
        self._turn_to("compare")

    def show_subject(self, subject: Subject) -> None:
        if isinstance(subject, Run):
            self.run.show_run(subject)
            self._turn_to("run")
        else:
            self.compare.show_subject(subject)
            self._turn_to("compare")

    def _turn_to(self, name: str) -> None:
        if name == "running" or not self.session.measuring:
            self.current = name
            self.setCurrentWidget(getattr(self, name))
            self.turned.emit()


class Sidebar(QFrame):
    def __init__(self, session: Session, pages: Pages, examples: QMenu) -> None:
        super().__init__()
        self.setProperty("kind", "sidebar")
        self._session, self._pages = session, pages
        self.entries = {name: self._entry(name) for name in TITLES}
        choose = button(_("Choose tests…"), session.chooser_requested.emit, "nav")
        importer = button(_("Import…"), session.import_requested.emit, "nav")
        example = button(_("Examples…"), kind="nav")
        example.clicked.connect(
            lambda: examples.popup(example.mapToGlobal(example.rect().topRight()))
        )
        self._buttons = [*self.entries.values(), choose, importer, example]
        for each in self._buttons:
            each.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        parts = (_brand(), 14, *self.entries.values(), None, choose, importer, example)
        self.setLayout(column(*parts, spacing=2, margins=(10, 16, 10, 12)))
        self.entries["fleet"].hide()
        self.setFixedWidth(max(_WIDTH, self.sizeHint().width()))
        pages.turned.connect(self._mark_current)
        session.measuring_changed.connect(self._on_measuring_changed)

    def _entry(self, name: str) -> QPushButton:
        entry = button(_(TITLES[name]), lambda: self._session.page_requested.emit(name), "nav")
        entry.setCheckable(True)
        return entry

    def _mark_current(self) -> None:
        current = "history" if self._pages.current == "run" else self._pages.current
        for name, entry in self.entries.items():
            entry.setChecked(name == current)
        self.entries["fleet"].setVisible(self._pages.built("fleet"))

    def _on_measuring_changed(self) -> None:
        for each in self._buttons:
            each.setEnabled(not self._session.measuring)


def _brand() -> QWidget:
    mark = QLabel()
    mark.setPixmap(icon("patchtoll.png").pixmap(28, 28))
    return holding(row(2, mark, Text("PatchToll", "brand", wrap=False), None))
