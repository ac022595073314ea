"""The column at the left: the run button and the list of pages."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QPushButton, QSizePolicy

from patchtoll.bundle import resource_path
from patchtoll.i18n import _
from patchtoll.ui.pages import TITLES, Pages
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Part, Text, button, column, primary_button, row

_WIDTH = 184


class Sidebar(QFrame):
    def __init__(self, session: Session, pages: Pages, examples: QMenu) -> None:
        super().__init__()
        self.setProperty("kind", "sidebar")
        self._session, self._pages = session, pages
        self.run = primary_button(_("Run test · 1 min"), session.run_requested.emit)
        self.run.setMinimumHeight(38)
        self.choose = button(_("Choose tests…"), session.chooser_requested.emit, "link")
        self.entries = {name: self._entry(name) for name in TITLES}
        importer = button(_("Import…"), session.import_requested.emit, "nav")
        example = button(_("Examples…"), kind="nav")
        example.clicked.connect(
            lambda: examples.popup(example.mapToGlobal(example.rect().topRight()))
        )
        self._buttons = [self.run, self.choose, *self.entries.values(), importer, example]
        for each in self._buttons:
            each.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        top: tuple[Part, ...] = (_brand(), 12, self.run, 2, self.choose, 12, *self.entries.values())
        self.setLayout(column(*top, None, importer, example, spacing=2, margins=(12, 16, 12, 12)))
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
        if current in self.entries:
            self.entries[current].show()

    def _on_measuring_changed(self) -> None:
        for each in self._buttons:
            each.setEnabled(not self._session.measuring)


def _brand() -> QFrame:
    mark = QLabel()
    mark.setPixmap(QIcon(str(resource_path("icons", "patchtoll.png"))).pixmap(28, 28))
    brand = QFrame()
    brand.setLayout(row(2, mark, Text("PatchToll", "brand", wrap=False), None))
    return brand
