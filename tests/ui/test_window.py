"""Starting up, settings, and the window's finish."""

import gc
import subprocess
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QScrollArea

from factories import AWKWARD_LABELS, make_run
from patchtoll import i18n
from patchtoll.errors import StoreError
from patchtoll.model.comparison import Side
from patchtoll.render.theme import DARK, LIGHT
from patchtoll.store.local_file import load_settings
from patchtoll.store.runs import RunStore
from patchtoll.ui.app import report_unexpected
from patchtoll.ui.background import in_background
from patchtoll.ui.dialogs.application import LogDialog, SettingsDialog
from patchtoll.ui.main_window import MainWindow
from patchtoll.ui.style import TONES, colours


@pytest.fixture
def start(window, qtbot, settle):
    def call():
        with qtbot.waitSignal(window.session.system_changed, timeout=60_000):
            window.start()
        settle()

    return call


@pytest.fixture
def watch(monkeypatch):
    state = SimpleNamespace(on=False, scheduler="a scheduler", message="")
    monkeypatch.setattr("patchtoll.services.watch.switch.status", lambda: state)
    monkeypatch.setattr(
        "patchtoll.services.watch.switch.turn_on", lambda: setattr(state, "on", True)
    )
    monkeypatch.setattr(
        "patchtoll.services.watch.switch.turn_off", lambda: setattr(state, "on", False)
    )
    return state


def test_the_first_start_gives_a_check_up_and_an_example(window, start, settle, shown, press):
    start()
    for words in ("1 thing is slowing this computer", "Power saving is on"):
        assert words in shown(window)
    press(window, "See an example")
    settle()
    assert round(window.pages.compare.subject.main.overall[0].ratio, 2) == 0.74


def test_damaged_and_newer_files_are_named(window, store, home, shown):
    store(make_run())
    (home / "runs" / "cut.json").write_text('{"format": 1, "id', encoding="utf-8")
    (home / "runs" / "later.json").write_text('{"format": 99}', encoding="utf-8")
    store()
    assert "cut.json: It is damaged" in shown(window)
    assert "later.json: It is from a newer PatchToll" in shown(window)


def test_watch_is_offered_once_and_switched_in_settings(watch, window, store, settle, shown, press):
    store(make_run())
    settle()
    assert not watch.on
    press(window, "Turn on")
    settle()
    assert watch.on
    assert "Keep this baseline" not in shown(window)
    window.menus.open_settings()
    settle()
    window.findChild(SettingsDialog).watch.click()
    settle()
    assert not watch.on


def test_settings_take_effect_at_once(watch, window, settle):
    sidebar = window.sidebar
    window.menus.open_settings()
    dialog = window.findChild(SettingsDialog)
    dialog.classic.click()
    for box, value in ((dialog.theme, "dark"), (dialog.language, "ko")):
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())
    settle()
    assert (window.session.theme, i18n.language()) == (DARK, "ko")
    assert window.sidebar is not sidebar
    assert load_settings().classic_names


def test_the_size_is_remembered(window, qtbot):
    window.resize(780, 540)
    window.close()
    qtbot.addWidget(again := MainWindow(window.session))
    assert again.size() == window.size()


def test_pages_fit_a_small_laptop_and_keep_labels_as_text(window, store, start, settle, qtbot):
    labels = [*AWKWARD_LABELS, "x" * 300]
    store(*(make_run(day, label=label) for day, label in enumerate(labels)))
    start()
    for page in ("home", "compare", "protection", "history"):
        window.pages.show_page(page)
        settle()
        qtbot.wait(1)
        assert (window.width(), window.height()) == (1093, 544)
        areas = [area for area in window.findChildren(QScrollArea) if area.isVisible()]
        assert not any(area.horizontalScrollBar().maximum() for area in areas), page
    worded = [label for label in window.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in worded} == {Qt.TextFormat.PlainText}


def test_every_page_has_a_shortcut(window, qtbot):
    with qtbot.waitActive(window):
        window.activateWindow()
    for key, page in (("4", "history"), ("3", "protection"), ("2", "compare"), ("1", "home")):
        qtbot.keyClick(window, key, Qt.KeyboardModifier.ControlModifier)
        assert window.pages.current == page


def test_an_unexpected_error_is_logged_and_shown_once(window, messages, caplog):
    for _time in range(2):
        report_unexpected(ValueError, ValueError("boom"), None)
    [message] = messages()
    assert "boom" in message
    assert "boom" in caplog.text


def test_the_log_can_be_saved(window, home, tmp_path, press):
    home.mkdir(exist_ok=True)
    (home / "patchtoll.log").write_text("an entry", encoding="utf-8")
    dialog = LogDialog(window.session, window)
    press(dialog, "Save…")
    dialog.findChild(QFileDialog).fileSelected.emit(str(tmp_path / "sent.txt"))
    assert (tmp_path / "sent.txt").read_text(encoding="utf-8").endswith("an entry")


def test_no_garbage_is_collected_off_the_main_thread(session, settle):
    collecting = []
    in_background(gc.isenabled, collecting.append)
    settle()
    assert collecting == [False]
    assert gc.isenabled()


def test_starting_loads_nothing_heavy():
    heavy = "{'numpy', 'pyqtgraph', 'babel', 'rich', 'jinja2'}"
    code = f"import sys, patchtoll.ui.app; print(*{heavy} & set(sys.modules))"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert not ran.stdout.strip()


def contrast(*pair):
    def luminance(colour):
        parts = (byte / 255 for byte in bytes.fromhex(colour[1:]))
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    dark, light = sorted(map(luminance, pair))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_contrast_meets_wcag_aa(theme):
    named = colours(theme)
    grounds = ("card", "background", "selection", "notice", "hover")
    pairs = [(named[ink], named[ground]) for ink in ("text", *TONES) for ground in grounds]
    pairs += [(named[tone], named[f"{tone}_tint"]) for tone in TONES]
    pairs += [(theme.card, named["primary_hover"]), (theme.line_colours(1)[0], theme.card)]
    pairs += [(theme.text, theme.heat_colour(ratio)) for ratio in (0.01, 100)]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []
    assert contrast(theme.neutral, theme.card) >= 3


def test_a_watch_that_fails_after_settings_closed_still_says_so(
    watch, window, settle, messages, monkeypatch
):
    def refuse():
        raise StoreError("The scheduler refused.")

    monkeypatch.setattr("patchtoll.services.watch.switch.turn_on", refuse)
    window.menus.open_settings()
    settle()
    dialog = window.findChild(SettingsDialog)
    dialog.watch.click()
    dialog.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    settle()
    assert messages() == ["The scheduler refused."]


def test_an_open_example_follows_the_language(window, settle, shown):
    window.pages.show_example("five-servers-2018")
    settle()
    assert "Five servers" in shown(window)
    window.session.update_settings(language="ja")
    settle()
    assert window.pages.compare.subject.title in shown(window)
    assert "Five servers" not in shown(window)


def test_a_new_language_does_not_hide_that_a_compared_run_is_gone(window, store, settle, qtbot):
    gone, *kept = runs = [make_run(day) for day in range(3)]
    store(*runs)
    window.pages.show_sides([Side(runs=(run,)) for run in runs[:2]])
    settle()
    window.pages.show_page("protection")
    RunStore().delete(gone.id)
    store()
    window.session.update_settings(language="ja")
    window.pages.show_page("compare")
    qtbot.waitUntil(window.pages.compare.isVisible)
    settle()
    assert [side.latest.id for side in window.pages.compare.subject.sides] == [r.id for r in kept]
