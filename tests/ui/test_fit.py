"""Every page in a small window and in each language, and names and labels that keep apart."""

from dataclasses import replace
from datetime import timedelta
from itertools import combinations, pairwise

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLineEdit,
    QScrollArea,
    QTableWidget,
    QWidget,
)

import chart_subjects as subjects
from factories import FIRST_DAY, make_run, make_system
from patchtoll import i18n
from patchtoll.model.comparison import Side
from patchtoll.model.conditions import Conditions
from patchtoll.model.system import Protection, ProtectionState
from patchtoll.render.cards import report_card
from patchtoll.render.figure_chart import FigureChart
from patchtoll.render.fonts import TextStyle
from patchtoll.render.ratio_chart import RatioChart
from patchtoll.render.theme import LIGHT
from patchtoll.report.names import side_views
from patchtoll.report.options import CardOptions
from patchtoll.report.wording.system import present_protections
from patchtoll.services.examples import EXAMPLES, example_subject
from patchtoll.services.export import report_of
from patchtoll.services.library import accept_as_normal
from patchtoll.ui.dialogs.export import ExportDialog
from patchtoll.ui.dialogs.guide import GuideDialog
from patchtoll.ui.dialogs.table import TablePreview
from patchtoll.ui.main_window import SMALLEST_SIZE
from patchtoll.ui.widgets import Card, ScrollPage, Text


@pytest.fixture
def drawn(settle):
    def wait():
        for _turn in range(4):  # a chart is built, then laid out, some turns after its page
            settle()
            QApplication.processEvents()

    return wait


def every_page(window, home):
    for name in ("home", "compare", "protection", "history"):
        window.pages.show_page(name)
        yield name
    window.pages.show_subject(window.session.library.runs[-1])
    yield "run"
    for example in EXAMPLES:
        window.pages.show_subject(example_subject(example.id))
        yield example.id
        window.pages.compare.report.tabs.setCurrentIndex(1)
        yield f"{example.id} as a table"
        window.pages.compare.report.tabs.setCurrentIndex(0)
    window.intake.open_fleet(home / "runs")
    yield "fleet"
    window.pages.show_page("running")
    yield "running"


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_every_page_fits_the_smallest_window(window, store, drawn, home, language):
    store(make_run(), subjects.patched_run())
    window.session.set_system(make_system())
    window.session.update_settings(language=language)
    window.resize(1, 1)
    assert window.size() == SMALLEST_SIZE
    for name in every_page(window, home):
        drawn()
        page = window.pages.currentWidget()
        assert page.minimumSizeHint().expandedTo(page.size()) == page.size(), name
        areas = [area for area in window.findChildren(QScrollArea) if area.isVisible()]
        assert not any(area.horizontalScrollBar().maximum() for area in areas), name
        if name in ("run", "history"):
            assert not page.table.horizontalScrollBar().maximum(), name
        buttons = [each for each in window.findChildren(QAbstractButton) if each.isVisible()]
        cut = [b.text() for b in buttons if b.fontMetrics().horizontalAdvance(b.text()) > b.width()]
        assert not cut, name
        for card in page.findChildren(Card):
            parts = [p for p in card.children() if isinstance(p, QWidget) and p.isVisible()]
            pairs = combinations((part.geometry() for part in parts), 2)
            assert not any(one.intersects(other) for one, other in pairs), name


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_the_export_dialog_fits_the_smallest_window(window, drawn, language):
    window.session.update_settings(language=language)
    window.pages.show_subject(subjects.pair())
    window.pages.compare.exports.open()
    dialog = window.findChild(ExportDialog)
    dialog.resize(SMALLEST_SIZE)
    drawn()
    assert dialog.size() == SMALLEST_SIZE
    areas = dialog.findChildren(QScrollArea)
    assert not any(area.horizontalScrollBar().maximum() for area in areas)


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_a_tables_preview_fits_the_smallest_window(window, drawn, language):
    window.session.update_settings(language=language)
    sides = ",".join(f"Windows 10 {when} the update of January" for when in ("before", "after"))
    QApplication.clipboard().setText(f"test,{sides},firmware\nread,5 MB/s,4 MB/s,3 MB/s")
    window.intake.paste()
    drawn()
    dialog = window.findChild(TablePreview)
    dialog.resize(SMALLEST_SIZE)
    drawn()
    assert dialog.size() == SMALLEST_SIZE
    assert not dialog.grid.horizontalScrollBar().maximum()
    box = dialog.grid.cellWidget(0, dialog.grid.columnCount() - 1)
    assert box.width() >= box.sizeHint().width()
    dialog.reject()


def test_a_small_comparison_shows_its_rows_under_their_header(window, drawn, qtbot, shown):
    window.resize(800, 600)
    window.pages.show_subject(subjects.pair())
    drawn()
    report = window.pages.compare.report
    rows = report.chart.rows

    def is_seen(band):
        return rows.visibleRegion().contains(QPoint(50, int(band.top + band.height) - 1))

    assert sum(map(is_seen, rows.chart.bands)) >= 6
    qtbot.keyClick(rows, Qt.Key.Key_End)
    qtbot.keyClick(rows, Qt.Key.Key_Return)
    drawn()
    assert is_seen(rows.bands[-1])
    assert report.chart.header.mapTo(report.page.viewport(), QPoint()).y() == 0
    assert rows.bands[-1].row.meaning in shown(report.aside)


def test_another_language_keeps_what_is_open(window, store, drawn, home):
    runs = [make_run(day) for day in range(3)]
    store(*runs)
    pages, languages = window.pages, iter(("ja", "ko", "zh_CN", "en"))

    def switch():
        drawn()
        window.session.update_settings(language=next(languages))
        drawn()
        return pages.currentWidget()

    pages.show_sides([Side(runs=(runs[2],)), Side(runs=(runs[0],))])
    assert [side.latest.id for side in switch().subject.sides] == [runs[2].id, runs[0].id]
    pages.show_subject(runs[1])
    assert switch().run is runs[1]
    window.intake.open_fleet(home / "runs")
    assert len(switch().loaded.fleet.machines) == 1
    pages.show_page("history")
    pages.history.charts.tabs.setCurrentIndex(1)
    pages.history.table.pick(runs[0])
    assert switch().charts.heat_map.isVisible()
    assert [run.id for run in pages.history.table.picks()] == [runs[0].id]


def listed(model, column=0):
    return [model.index(row, column).data() for row in range(model.rowCount())]


def test_runs_of_one_minute_have_different_names(window, store, drawn):
    starts = [FIRST_DAY + timedelta(seconds=seconds) for seconds in (5, 40, 40, 600)]
    runs = [replace(make_run(day), started=start) for day, start in enumerate(starts)]
    runs = [replace(run, id=f"{run.id}-{number}") for number, run in enumerate(runs)]
    store(*runs)
    window.pages.show_page("history")
    history = window.pages.history
    history.charts.tabs.setCurrentIndex(1)
    drawn()
    heat_map = history.charts.heat_map.model()
    assert len({heat_map.headerData(n, Qt.Orientation.Horizontal) for n in range(4)}) == 4
    assert len(set(listed(history.table.model(), 1))) == 4
    assert len({view.title for view in side_views(Side(runs=(run,)) for run in runs)}) == 4
    popup = window.pages.compare.pickers.open(0)
    entries = listed(popup.list.model())
    popup.close()
    assert len(set(entries)) == len(entries) > 4


def test_a_disturbed_run_is_marked_wherever_runs_are_picked(window, store, drawn):
    calm, busy = make_run(), make_run(1, conditions=Conditions(other_cpu_share=0.5))
    store(calm, busy)
    window.pages.show_page("history")
    drawn()
    table = window.pages.history.table.model()
    assert ["⚠" in date for date in listed(table, 1)] == [True, False]
    assert listed(table, 6) == ["Other programs were busy", ""]
    window.pages.show_sides([Side(runs=(calm,)), Side(runs=(busy,))])
    drawn()
    bar = window.pages.compare.pickers
    assert ["⚠" in picker.title for picker in bar.pickers] == [False, True]
    popup = bar.open(0)
    assert any(each.endswith("Other programs were busy") for each in listed(popup.list.model()))
    popup.close()


def test_the_trend_keeps_its_labels_apart(window, store, drawn):
    store(*(make_run(9 * n, system=make_system(f"6.{n}.0")) for n in range(12)))
    window.resize(SMALLEST_SIZE)
    window.pages.show_page("history")
    drawn()
    trend = window.pages.history.charts.trend
    boxes = [each.sceneBoundingRect() for each in trend._labels if each.isVisible()]
    assert len(boxes) > 1
    assert all(earlier.right() <= later.left() + 1 for later, earlier in pairwise(boxes))
    axis, start = trend.plotItem.getAxis("bottom"), FIRST_DAY.timestamp()
    for span in (1200, 9000, 90_000, 400_000, 3e6, 1.4e7, 9e7):
        [(spacing, ticks)] = axis.tickValues(start, start + span, 450)
        widest = max(map(TextStyle(12).width_of, axis.tickStrings(ticks, 1, spacing)))
        assert all((b - a) / span * 450 > widest for a, b in pairwise(ticks))


@pytest.mark.parametrize("kind", [RatioChart, FigureChart])
def test_rows_share_a_type_size(styled, kind):
    table = report_of(subjects.pair()).charts[0]
    first, second, *_others = (row for row in table.rows if not row.is_heading)
    table = replace(table, rows=(first, replace(second, name="Lengthy " * 9)))
    labels = kind(table, LIGHT, 500, 60).drawing().labels
    names = [each for each in labels if each.text.startswith((first.name, "Lengthy"))]
    assert len(names) > 1
    assert len({name.style.size for name in names}) == 1


def test_tabbing_out_of_a_table_leaves_the_page_where_it_is(styled, qtbot):
    outer, page, table, after = ScrollPage(), ScrollPage(), QTableWidget(), QLineEdit()
    table.setTabKeyNavigation(False)
    table.setFixedHeight(2000)
    page.add(table)
    outer.add(page, after)
    qtbot.addWidget(outer)
    with qtbot.waitActive(outer):
        outer.show()
        outer.activateWindow()
    table.setFocus()
    page.verticalScrollBar().setValue(100)
    qtbot.keyClick(table, Qt.Key.Key_Tab)
    assert after.hasFocus()
    assert page.verticalScrollBar().value() == 100


def test_the_help_key_opens_the_guide_and_the_glossary(window, qtbot, shown):
    with qtbot.waitActive(window):
        window.activateWindow()
    qtbot.keySequence(window, QKeySequence(QKeySequence.StandardKey.HelpContents))
    dialog = window.findChild(GuideDialog)
    assert "That run is your baseline" in shown(dialog)
    dialog.tabs.setCurrentIndex(1)
    assert "Speed after ÷ speed before" in shown(dialog)
    dialog.reject()


def test_protection_leads_with_a_step_and_keeps_switches_for_the_evidence(window, shown):
    off = Protection(id="meltdown", state=ProtectionState.VULNERABLE, raw="Vulnerable")
    system = replace(make_system(), protections=(off,), boot_switches=("nopti",))
    window.session.set_system(system)
    window.pages.show_page("protection")
    view, lines = present_protections(system), shown(window.pages.protection).splitlines()
    assert lines[:2] == [view.headline, view.step]
    assert [line for line in lines if "nopti" in line] == [view.rows[0].evidence]


def test_the_largest_number_earned_the_headline(window, drawn):
    subject = subjects.pair()
    report = report_of(subject)
    earned, score = (figure.cell.text for figure in report.key_figures[:2])
    assert earned != score
    labels = report_card(report, CardOptions(), LIGHT).labels
    size = max(label.style.size for label in labels)
    assert [label.text for label in labels if label.style.size == size] == [earned]
    window.resize(1280, 800)
    window.pages.show_subject(subject)
    drawn()
    texts = window.pages.compare.report.headline.findChildren(Text)
    assert [text.text() for text in texts if text.property("role") == "figure"] == [earned]


def test_history_shows_the_new_normal_and_takes_it_back(window, store, drawn):
    run = make_run()
    store(run)
    accept_as_normal(run.id)
    store()
    window.pages.show_page("history")
    history = window.pages.history
    history.table.pick(run)
    assert listed(history.table.model(), 6) == ["New normal"]
    history.run_actions.unaccept.trigger()
    drawn()
    assert listed(history.table.model(), 6) == [""]
