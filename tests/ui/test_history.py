"""History: its figures, and what can be done to runs."""

from dataclasses import replace

import pytest
from msgspec import structs
from PySide6.QtCore import Qt

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.catalogue.tests import indexes_of
from patchtoll.errors import InputError
from patchtoll.model.run import Better, Mode, Result, ResultKey
from patchtoll.report.history import SCORE, Timeline
from patchtoll.services.compare import sides_of
from patchtoll.services.library import Library, load_library
from patchtoll.ui.history.runs import EditDialog

CALLS, INDEX = ResultKey("syscall", Mode.SINGLE), ResultKey(SCORE, Mode.SINGLE)


@pytest.fixture
def runs():
    patched = make_system("6.2.0", patched=True)
    return [make_run(0), make_run(1), make_run(2, CALLS_HALVED, system=patched)]


@pytest.fixture
def history(window, store, settle, runs):
    store(*runs, make_run(3, machine="another-computer"))
    window.pages.show_page("history")
    settle()
    return window.pages.history


def ratios(timeline, key):
    return {place: round(reading.ratio, 1) for place, reading in timeline.readings(key).items()}


def test_figures_are_set_against_the_first_or_the_pinned_run(runs):
    assert ratios(Timeline(runs, None, {}), CALLS) == {0: 1, 1: 1, 2: 0.5}
    assert ratios(Timeline(runs, runs[2].id, {}), CALLS) == {0: 2, 1: 2, 2: 1}


def test_a_longer_time_is_a_fall():
    timed = [Result(test="command", value=seconds, better=Better.LOWER) for seconds in (1, 2)]
    runs = [make_run(day, results=(result,)) for day, result in enumerate(timed)]
    assert ratios(Timeline(runs, None, {}), timed[0].key) == {0: 1, 1: 0.5}


def test_unlike_runs_leave_a_gap(runs):
    part = runs[2].results[:4]
    old = tuple(structs.replace(result, workload=0) for result in runs[0].results)
    runs = [
        replace(runs[0], results=old),
        runs[1],
        make_run(2, results=part, indexes=indexes_of(part)),
    ]
    assert ratios(Timeline(runs, None, {}), INDEX) == {1: 1}
    assert ratios(Timeline(runs, None, {}), CALLS) == {1: 1, 2: 0.5}


@pytest.mark.parametrize("unlike", [{"details": {"cached": True}}, {"better": Better.LOWER}])
def test_what_compare_refuses_is_not_plotted(unlike):
    disk = Result(test="disk-random-read", value=100)
    results = [disk, structs.replace(disk, value=5000, **unlike), disk]
    runs = [make_run(day, results=(result,)) for day, result in enumerate(results)]
    assert ratios(Timeline(runs, None, {}), disk.key) == {0: 1, 2: 1}


def test_a_last_run_on_a_ram_disk_does_not_hide_the_real_disk():
    disk = Result(test="disk-random-read", value=100)
    results = [disk, disk, structs.replace(disk, value=5000, details={"cached": True})]
    runs = [make_run(day, results=(result,)) for day, result in enumerate(results)]
    assert ratios(Timeline(runs, None, {}), disk.key) == {0: 1, 1: 1}


def test_a_disturbed_run_is_not_the_charts_baseline(runs):
    slow = make_run(-1, CALLS_HALVED)
    busy = replace(slow, conditions=replace(slow.conditions, other_cpu_share=0.5))
    assert ratios(Timeline([busy, *runs], None, {}), CALLS) == {0: 0.5, 1: 1, 2: 1, 3: 0.5}


def test_changes_and_named_states_are_marked(runs):
    marks = Timeline(runs, None, {runs[1].id: "New BIOS"}).marks
    assert {place: mark.title for place, mark in marks.items()} == {
        1: "New BIOS",
        2: "Protection, System update",
    }


def test_pooling_needs_two_states_of_one_computer(runs):
    assert [len(side.runs) for side in sides_of(runs, Library(), pooled=True)] == [2, 1]
    for unfit in (runs[:2], [*runs, make_run(machine="another-computer")]):
        with pytest.raises(InputError):
            sides_of(unfit, Library(), pooled=True)


def test_only_this_computer_is_charted(history, runs, qtbot):
    assert history.table.model().rowCount() == 4
    assert [run.id for run in history.charts.timeline.runs] == [run.id for run in runs]
    assert "Meltdown" in history.charts.trend.accessibleDescription()
    qtbot.keyClick(history.charts.trend, Qt.Key.Key_Home)
    qtbot.keyClick(history.charts.trend, Qt.Key.Key_Return)
    assert history.table.picks() == runs[:1]
    history.charts.tabs.setCurrentIndex(1)
    cells = history.charts.heat_map.model()
    assert cells.headerData(1, Qt.Orientation.Vertical) == "System calls"
    assert cells.index(1, 2).data() in ("0.49×", "0.50×", "0.51×")


def test_ticking_three_runs_compares_them(window, history, runs, qtbot, settle):
    table = history.table
    for row in (1, 2, 3):
        table.scrollTo(box := table.model().index(row, 0))
        qtbot.mouseClick(
            table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(box).center()
        )
    history.run_actions.compare.trigger()
    settle()
    assert [side.latest for side in window.pages.compare.subject.sides] == runs


def test_pinning_a_disturbed_run_warns(window, history, runs, store, settle, shown):
    store(busy := make_run(9, conditions=replace(runs[0].conditions, other_cpu_share=0.6)))
    history.table.pick(busy)
    history.run_actions.pin.trigger()
    settle()
    assert "as a baseline it can hide a slowdown" in shown(window)


def test_edit_pin_and_view(window, history, runs, settle, shown):
    history.table.pick(runs[0])
    history.run_actions.edit.trigger()
    dialog = window.findChild(EditDialog)
    dialog.label.setText("<b>")
    dialog.note.setPlainText("<i>fan replaced")
    dialog.state.setCurrentText("Old BIOS")
    dialog.save.click()
    settle()
    history.run_actions.pin.trigger()
    settle()
    notes = load_library().notes_of(runs[0])
    assert (notes.label, notes.state, notes.pinned) == ("<b>", "Old BIOS", True)
    assert "&lt;b&gt;" in history.table.model().index(3, 2).data(Qt.ItemDataRole.ToolTipRole)
    history.run_actions.view.trigger()
    assert "<i>fan replaced" in shown(window.pages.run)


def test_delete_can_be_undone(window, history, runs, settle, press):
    history.table.pick(*runs)
    history.run_actions.delete.trigger()
    settle()
    assert len(load_library().runs) == history.table.model().rowCount() == 1
    press(window.toast, "Undo")
    settle()
    assert len(load_library().runs) == history.table.model().rowCount() == 4


def test_the_date_column_fits_its_dates(window, store):
    store(*map(make_run, range(0, 360, 29)))
    window.pages.show_page("history")
    table = window.pages.history.table
    assert table.columnWidth(1) >= table.sizeHintForColumn(1)


def test_an_empty_column_of_notes_leaves_its_room_to_the_system(window, store):
    window.pages.show_page("history")
    store(make_run())
    assert window.pages.history.table.isColumnHidden(6)
    store(make_run(1, machine="another-computer"))
    assert not window.pages.history.table.isColumnHidden(6)
