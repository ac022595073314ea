import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from patchtoll.ui.background import is_idle
from patchtoll.ui.fleet.page import FleetPage
from patchtoll.ui.fleet.tables import MACHINES, SKIPPED, UPDATES
from patchtoll.ui.session import Session


@pytest.fixture
def page(qtbot):
    made = FleetPage(Session())
    qtbot.addWidget(made)

    def load(*folders):
        for folder in folders:
            made.open_folder(folder)
        qtbot.waitUntil(is_idle, timeout=60_000)

    made.load = load
    return made


def names(page, tab=MACHINES):
    return [row.name for row in page.browser.tables[tab].content.rows]


def press(qtbot, table, row, column, key):
    table.setCurrentIndex(table.content.index(row, column))
    qtbot.keyClick(table, key)


def test_it_lists_the_worst_first_and_the_bad_files(page, office):
    page.load(office)
    assert names(page) == ["pc-10", "pc-9", "<b>=접수대"]
    assert names(page, SKIPPED) == ["broken.json"]
    assert page.headline.text().startswith("1 of 2")


def test_sorting_and_searching_by_keyboard(page, office, qtbot):
    page.load(office)
    table = page.browser.tables[MACHINES]
    press(qtbot, table, 0, 0, Qt.Key.Key_Space)
    assert names(page) == ["<b>=접수대", "pc-9", "pc-10"]
    for _twice in range(2):
        press(qtbot, table, 0, 2, Qt.Key.Key_Space)
    assert names(page) == ["pc-9", "pc-10", "<b>=접수대"]
    qtbot.keyClicks(page.browser.search, "UNPROTECTED i5")
    assert names(page) == ["<b>=접수대"]
    assert page.picture_subject() is None


def test_a_group_opens_its_machines_and_a_machine_its_comparison(page, office, qtbot):
    page.load(office)
    page.browser.tabs.setCurrentIndex(UPDATES)
    press(qtbot, page.browser.tables[UPDATES], 0, 0, Qt.Key.Key_Return)
    assert names(page) == ["pc-10", "pc-9"]
    messages = []
    page._session.message.connect(messages.append)
    with qtbot.waitSignal(page._session.view_requested) as opened:
        press(qtbot, page.browser.tables[MACHINES], 0, 0, Qt.Key.Key_Return)
    assert opened.args[0].main.verdict == "slower"
    assert messages == ["pc-10"]
    page.browser.leave_group.click()
    assert len(names(page)) == 3


def test_exports(page, office, tmp_path):
    page.load(office)
    assert [name for name, _each in page.picture_subject().machines] == ["pc-10", "pc-9"]
    next(each for each in page.exports.menu.actions() if "CSV" in each.text()).trigger()
    dialog = page.findChild(QFileDialog)
    dialog.fileSelected.emit(str(tmp_path / "fleet.csv"))
    dialog.close()
    assert "slow,pc-10,slower" in (tmp_path / "fleet.csv").read_text(encoding="utf-8")


def test_the_last_folder_opened_wins_and_says_what_is_wrong(page, office, tmp_path):
    page.load(office, tmp_path / "gone")
    assert (page.loaded, page.empty.title.text()) == (None, "Cannot open that folder")
    (tmp_path / "empty").mkdir()
    page.load(tmp_path / "empty")
    assert "--copy-to" in page.empty.message.text()
