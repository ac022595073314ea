from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

import chart_subjects as subjects
from factories import AWKWARD_LABELS, FIRST_DAY, make_run
from patchtoll.model.comparison import Side
from patchtoll.render.theme import LIGHT
from patchtoll.report.numbers import figure_text
from patchtoll.services import library
from patchtoll.services.compare import side_of
from patchtoll.services.examples import example_subject
from patchtoll.store.runs import RunStore
from patchtoll.ui.compare import pickers
from patchtoll.ui.compare.page import ComparePage
from patchtoll.ui.results import RunPage
from patchtoll.ui.views import Picture


@pytest.fixture
def page(session, qtbot):
    made = ComparePage(session)
    qtbot.addWidget(made)
    made.resize(1096, 772)
    made.show()
    return made


@pytest.fixture
def rows(page, qtbot, settle):
    def drawn():
        settle()
        qtbot.waitUntil(lambda: bool(page.report.chart and page.report.chart.isVisible()))
        return page.report.chart.rows

    return drawn


def shown(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def press(widget, text):
    next(
        b for b in widget.findChildren(QPushButton) if b.text() == text and not b.isHidden()
    ).click()


def plots(widget, words="After: "):
    pictures = (each for each in widget.findChildren(Picture) if each.isVisible())
    return [each for each in pictures if words in each.accessibleDescription()]


def names(rows):
    return [row.name for row in rows.table.rows if not row.is_heading]


def run_ids(page):
    return [[run.id for run in side.runs] for side in page.subject.sides]


def test_it_leads_from_no_run_to_a_comparison(page, store, settle, session, qtbot, rows):
    page.show_default()
    settle()
    assert page.empty.title.text() == "Nothing to compare yet"
    with qtbot.waitSignal(session.run_requested):
        press(page.empty, "Run test")
    store(make_run())
    settle()
    assert page.empty.title.text() == "One more test is needed"
    store(subjects.patched_run())
    assert "System calls. One core: 0.50×" in rows().accessibleDescription()
    for words in ("50% slower", "test score", "What changed", "Likely reason", "How far to trust"):
        assert words in shown(page)


def test_the_plotted_bars_end_where_the_axis_says(page, rows):
    page.show_subject(subjects.pair())
    chart, picture = rows().chart, rows().grab().toImage()
    band = next(band for band in chart.bands if band.row.name == "System calls")
    x, y = chart.x_of(0, band.row.cells[0].value), band.top + band.height // 2 + 5
    inside, outside = (picture.pixelColor(int(x + step), int(y)).name() for step in (3, -3))
    assert inside == LIGHT.tint(LIGHT.slower, 0.85) != outside


def test_a_group_opens_like_a_row_and_a_steady_row_names_its_basis(page, rows, qtbot):
    page.show_subject(subjects.with_groups())
    assert "Starting programs. One core: 0.90×" in rows().accessibleDescription()
    tips = [label.toolTip() for label in page.report.headline.findChildren(QLabel)]
    assert sum("The plain figures give 0.87×" in tip for tip in tips) == 2
    rows().select(0, is_open=True)
    qtbot.waitUntil(lambda: "geometric mean of this group" in shown(page))
    qtbot.keyClick(rows(), Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: "The plain figures give 0.87×" in shown(page))
    assert "had its core to itself" in shown(page)
    assert "Plain samples" in shown(page)
    qtbot.keyClick(rows(), Qt.Key.Key_End)
    qtbot.waitUntil(lambda: "2.970 GHz" in shown(page))


def test_a_row_opens_by_keyboard_and_by_mouse(page, rows, qtbot):
    page.show_subject(subjects.pair())
    first, second = (band.row for band in rows().bands[:2])
    qtbot.keyClick(rows(), Qt.Key.Key_Down)
    qtbot.keyClick(rows(), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: second.meaning in shown(page))
    assert figure_text(second.cells[0].figures[0]) in shown(page)
    assert len(plots(page)) == 2
    qtbot.keyClick(rows(), Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: "Likely reason" in shown(page))
    spot = QPoint(50, int(rows().bands[0].top) + 5)
    qtbot.mouseClick(rows(), Qt.MouseButton.LeftButton, pos=spot)
    qtbot.waitUntil(lambda: first.meaning in shown(page))


def test_the_switch_gives_unixbench_names(page, rows, session):
    page.show_subject(subjects.pair())
    page.report.classic.click()
    assert names(rows())[11] == "System Call Overhead"
    assert session.settings.classic_names


def test_suites_scroll_in_a_small_window_and_have_curves(page, rows, qtbot):
    page.show_subject(subjects.extreme_pair())
    page.resize(900, 520)

    def reaches_the_end():  # once the layout has followed the new size
        qtbot.keyClick(rows(), Qt.Key.Key_End)
        return rows().visibleRegion().contains(QPoint(50, rows().height() - 5))

    qtbot.waitUntil(reaches_the_end)
    assert (page.width(), page.height()) == (900, 520)
    assert page.report.headline.warning.isVisible()
    page.report.tabs.setCurrentIndex(3)
    qtbot.waitUntil(lambda: len(plots(page)) == len(page.report.shown.curves) > 0)


def test_pickers_choose_add_remove_and_swap(page, store, settle, rows, qtbot):
    runs = [make_run(0, label="first"), make_run(1), subjects.patched_run(2, label="last")]
    store(*runs)
    page.show_sides([Side(runs=(run,)) for run in runs[:2]])
    settle()
    popup = page.pickers.open(2)
    qtbot.keyClicks(popup.search, "LAST")
    qtbot.keyClick(popup.search, Qt.Key.Key_Return)
    assert len(rows().table.columns) == 3
    press(page.pickers.open(1), "Remove this state")
    settle()
    qtbot.keyClick(page.pickers.open(0).search, Qt.Key.Key_Return)  # the pooled state
    settle()
    page.pickers.swap.click()
    settle()
    assert run_ids(page) == [[runs[2].id], [runs[0].id, runs[1].id]]


def test_a_picker_words_only_the_rows_in_view(page, session, monkeypatch, qtbot):
    run, worded = make_run(), []
    runs = tuple(replace(run, id=str(number), started=FIRST_DAY) for number in range(10_000))
    session.library = replace(session.library, runs=runs)
    monkeypatch.setattr(pickers, "describe", lambda entry, _among: worded.append(entry) or "")
    popup = page.pickers.open(0)
    popup.grab()
    assert popup.list.model().rowCount() > 10_000
    assert 0 < len(worded) < 200
    popup.close()


def test_several_machines_open_one_at_a_time(page, rows):
    page.show_subject(example_subject("five-servers-2018"))
    assert len(rows().table.rows) == 5
    page.report.choice.setCurrentIndex(2)
    page.report.choice.activated.emit(2)
    assert "C-Ray" in [row.name for row in rows().table.rows]
    assert "Test again" not in [b.text() for b in page.findChildren(QPushButton)]


def test_testing_again_adds_to_the_same_comparison(page, store, settle, session, qtbot):
    runs = [make_run(day) for day in range(3)]
    store(*runs[:2])
    page.show_default()
    settle()
    with qtbot.waitSignal(session.repeat_requested):
        press(page.report, "Test again")
    store(runs[2])
    page.show_default()
    settle()
    assert run_ids(page) == [[runs[0].id], [runs[1].id, runs[2].id]]


def test_a_slowdown_can_be_accepted_beside_its_advice(page, store, settle, session):
    runs = [make_run(), subjects.patched_run()]
    store(*runs)
    page.show_sides([side_of([run], session.library) for run in runs])
    settle()
    press(page.report, "Accept as the new normal")
    settle()
    assert session.library.notes_of(runs[1]).accepted
    assert "slower at" not in shown(page).lower()


def test_it_follows_a_rename_and_a_deletion(page, store, settle):
    runs = [make_run(day) for day in range(2)]
    store(*runs)
    page.show_sides([Side(runs=(run,)) for run in runs])
    settle()
    library.edit(runs[1], "renamed")
    store()
    settle()
    assert page.pickers.pickers[1].title == "renamed"
    RunStore().delete(runs[1].id)
    store()
    settle()
    assert page.subject is None


def test_labels_stay_text(page, rows):
    label = " ".join(AWKWARD_LABELS)
    page.show_subject(subjects.series_of(make_run(), make_run(1), make_run(2, label=label)))
    assert label in rows().table.columns[-1].title
    assert "&lt;b&gt;" in page.pickers.pickers[2].toolTip()
    assert {text.textFormat() for text in page.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_one_run_shows_indexes_figures_failures_and_curves(session, qtbot):
    results = RunPage(session)
    qtbot.addWidget(results)
    results.show_run(subjects.with_suites(make_run(), failed=("page-fault",)))
    results.show()
    qtbot.waitUntil(lambda: bool(plots(results, "This run: ")))
    assert "test score" in shown(results)
    assert "No space left" in shown(results)
    assert results.table.item(1, 0).text() == "System calls"
    assert results.table.item(1, 2).text() == "per second"
    assert results.table.findItems("failed", Qt.MatchFlag.MatchExactly)
    results.setFixedWidth(1400)
    qtbot.waitUntil(lambda: results.table.width() > 1300)
    assert results.table.horizontalHeader().length() == results.table.viewport().width()


def test_a_runs_page_follows_the_keys_in_its_table(session, qtbot):
    page = RunPage(session)
    qtbot.addWidget(page)
    page.resize(800, 400)
    page.show_run(subjects.with_suites(make_run()))
    page.show()
    QApplication.processEvents()  # its rows wrap once it has a width
    page.table.setCurrentCell(page.table.rowCount() - 1, 0)
    last = page.table.visualRect(page.table.currentIndex())
    assert page.table.viewport().visibleRegion().contains(last.center())
