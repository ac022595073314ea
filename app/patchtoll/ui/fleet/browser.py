"""The card that holds a fleet's tables, with their tabs and the search box."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QTabBar

from patchtoll.i18n import _, format_number
from patchtoll.report.model import Report, Row
from patchtoll.ui.fleet.table import FleetTableView
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Card, Text, button, menu_text, row

MACHINES, UPDATES, CPUS, SKIPPED = range(4)


class FleetBrowser(Card):
    machine_opened = Signal(str)  # its id

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tables = [FleetTableView(session) for _tab in range(4)]
        self._group: set[str] | None = None  # the ids of the machines in the opened group
        self._stack, self.tabs = QStackedWidget(), QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(_("Tables"))
        for table in self.tables:
            self.tabs.addTab("")
            self._stack.addWidget(table)
            table.opened.connect(self._on_opened)
        self.search = QLineEdit(placeholderText=_("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Search"))
        self.search.setMaximumWidth(260)
        self._group_name = Text(role="heading")
        self.leave_group = button(_("Show all machines"), self._on_leave_group, "link")
        self.hint, self.count = Text(role="small"), Text(role="small", wrap=False)
        self.add(
            row(self.tabs, None, self.search),
            row(self._group_name, self.leave_group, grow=0),
            self._stack,
            row(self.hint, self.count, grow=0),
        )
        self.tabs.currentChanged.connect(self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self._focus_table)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)

    def show_report(self, report: Report) -> None:
        updates, cpus, machines, skipped = report.tables
        self._group = None
        for tab, table in enumerate((machines, updates, cpus, skipped)):
            self.tables[tab].show_table(table)
            self.tabs.setTabVisible(tab, bool(table.rows))
            self.tabs.setTabText(tab, menu_text(table.title))  # last, as it renews the layout
        self.tabs.setCurrentIndex(MACHINES if machines.rows else SKIPPED)
        self._refresh()

    def chosen_machines(self) -> list[str]:
        """The ids of those selected, if that is several, or else all that the table shows."""
        table = self.tables[MACHINES]
        selected = table.selected_rows()
        return [
            each.machines[0] for each in (selected if len(selected) > 1 else table.content.rows)
        ]

    def _refresh(self) -> None:
        tab, words = self.tabs.currentIndex(), self.search.text().casefold().split()
        group = self._group if tab == MACHINES else None

        def wanted(each: Row) -> bool:
            if group is not None and each.machines[0] not in group:
                return False
            cells = each.name_and_cells if words else ()
            texts = (
                cell.text if cell.value is not None else f"{cell.text} {cell.note}"
                for cell in cells
            )
            text = " ".join(texts).casefold()
            return all(word in text for word in words)

        content = self.tables[tab].content
        content.choose(content.table, wanted)
        self._stack.setCurrentIndex(tab)
        self._group_name.setVisible(group is not None)
        self.leave_group.setVisible(group is not None)
        shown, total = format_number(len(content.rows)), format_number(len(content.table.rows))
        self.count.setText(_("{shown} of {total}").format(shown=shown, total=total))
        self.hint.setText(_hint(tab) if content.rows else _("Nothing matches the search."))

    def _focus_table(self) -> None:
        table = self.tables[self.tabs.currentIndex()]
        table.setFocus()
        table.setCurrentIndex(table.content.index(0, 0))

    def _on_opened(self, opened: Row) -> None:
        if self.tabs.currentIndex() == MACHINES:
            self.machine_opened.emit(opened.machines[0])
        elif opened.machines:
            self._group = set(opened.machines)
            self._group_name.setText(opened.name)
            self.search.clear()
            self.tabs.setCurrentIndex(MACHINES)
            self._focus_table()

    def _on_leave_group(self) -> None:
        self._group = None
        self._refresh()
        self._focus_table()


def _hint(tab: int) -> str:
    if tab == MACHINES:
        return _("Double-click or Enter opens a machine's comparison. Space sorts by a column.")
    if tab == SKIPPED:
        return _("These files were left out. All others were read.")
    return _("Double-click or Enter lists a group's machines.")
