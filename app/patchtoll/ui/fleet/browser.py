"""A fleet's tables behind tabs, with a search over them."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from patchtoll.i18n import N_, _, format_number
from patchtoll.report.fleet_view import FleetReport
from patchtoll.report.model import Row
from patchtoll.ui.fleet.tables import FleetTableView
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Card, Text, button, menu_text, row, tab_bar

RINGS, MACHINES, RETEST, SKIPPED = range(4)
_HINTS = {
    RINGS: N_("Select a row for its reason. Double-click or Enter lists its machines."),
    MACHINES: N_("Double-click or Enter opens a machine's comparison. Space sorts by a column."),
    RETEST: N_("These machines count in no verdict and no decision until they test again."),
    SKIPPED: N_("These files were left out. All others were read."),
}


class FleetBrowser(Card):
    machine_opened = Signal(str)  # its id
    peers_wanted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tables = [FleetTableView(session) for _tab in range(4)]
        self._group: set[str] | None = None  # the ids of the machines in the opened group
        self._stack, self.tabs = QStackedWidget(), tab_bar()
        self.tabs.setAccessibleName(_("Tables"))
        for table in self.tables:
            self.tabs.addTab("")
            self._stack.addWidget(table)
            table.opened.connect(self._on_opened)
            table.selectionModel().selectionChanged.connect(self._on_selection)
        self.search = QLineEdit(placeholderText=_("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Search"))
        self.search.setMaximumWidth(260)
        self._group_name = Text(role="heading")
        self.leave_group = button(_("Show all machines"), self._on_leave_group, "link")
        self.peers = button(_("Compare with peers"), self._on_peers, "link")
        self.hint, self.count = Text(role="small"), Text(role="small", wrap=False)
        self.add(
            row(self.tabs, None, self.search),
            row(self._group_name, self.leave_group, grow=0),
            self._stack,
            row(self.hint, self.peers, self.count, grow=0),
        )
        self.tabs.currentChanged.connect(self._refresh)
        self.search.textChanged.connect(self._refresh)
        self.search.returnPressed.connect(self._focus_table)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)

    def show_report(self, report: FleetReport, keep_tab: bool) -> None:
        self._group, tab = None, self.tabs.currentIndex()
        tables = (report.rings, report.machines, report.retest, report.skipped)
        for at, table in enumerate(tables):
            self.tables[at].show_table(table)
            self.tabs.setTabVisible(at, bool(table.rows))
            self.tabs.setTabText(at, menu_text(table.title))  # last, as it renews the layout
        filled = [at for at, table in enumerate(tables) if table.rows]
        self.tabs.setCurrentIndex(tab if keep_tab and tab in filled else next(iter(filled), tab))
        self.setVisible(bool(filled))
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
        self._on_selection()

    def _on_selection(self) -> None:
        """A selected decision is explained under the table."""
        tab = self.tabs.currentIndex()
        selected = self.tables[tab].selected_rows()
        hint = _(_HINTS[tab]) if self.tables[tab].content.rows else _("Nothing matches the search.")
        self.hint.setText(selected[0].meaning if selected and tab == RINGS else hint)
        self.peers.setVisible(tab == MACHINES)
        self.peers.setEnabled(len(selected) == 1)

    def _on_peers(self) -> None:
        self.peers_wanted.emit(self.tables[MACHINES].selected_rows()[0].machines[0])

    def _focus_table(self) -> None:
        table = self.tables[self.tabs.currentIndex()]
        table.setFocus()
        table.setCurrentIndex(table.content.index(0, 0))

    def _on_opened(self, opened: Row) -> None:
        if self.tabs.currentIndex() in (MACHINES, RETEST):
            self.machine_opened.emit(opened.machines[0])
        elif opened.machines:
            self._group = set(opened.machines)
            self._group_name.setText(f"{opened.name} · {opened.filled[0].text}")
            self.search.clear()
            self.tabs.setCurrentIndex(MACHINES)
            self._focus_table()

    def _on_leave_group(self) -> None:
        self._group = None
        self._refresh()
        self._focus_table()
