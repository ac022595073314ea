"""The page This computer."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QPushButton

from factories import make_run
from patchtoll import i18n
from patchtoll.errors import MeasureError
from patchtoll.model.conditions import Observation
from patchtoll.report.home.overview import News
from patchtoll.services.library import edit, load_library
from patchtoll.ui.views import Picture
from situations import SITUATIONS, probed_run


@pytest.fixture
def pose(window, store, settle):
    def call(name):
        runs, system = SITUATIONS[name]()
        window.session.set_system(system)
        store(*runs)
        settle()
        QApplication.processEvents()
        return window.pages.home

    return call


def test_findings_show_their_evidence_and_the_figures_wait(pose, window, shown, press):
    page = pose("first-findings")
    pictures = [each for each in page.findChildren(Picture) if each.isVisible()]
    assert pictures[0].accessibleDescription() == "Measured: 401 ms; Fine up to: 50 ms"
    assert len(pictures) == 2
    assert "✓ Memory" in shown(page)
    assert "i5-8250U" not in shown(page)
    press(page, "About this computer ›")
    assert "i5-8250U" in shown(page)
    press(page, "All results ›")
    assert window.pages.current == "run"


def test_the_timeline_opens_and_closes(pose, settle, shown, press):
    page = pose("first-sound")
    for is_open in (True, False):
        press(page, "Timeline of updates ›")
        settle()
        assert ("context, not a verdict" in shown(page)) == is_open


def test_accepting_a_slowdown_can_be_undone_with_its_pin(pose, window, store, settle, press):
    page = pose("slower")
    edit(first := load_library().runs[0], pinned=True)
    store()
    settle()
    press(page, "Accept as the new normal")
    settle()
    assert load_library().accepted_id == load_library().runs[-1].id
    assert "new normal" in page.overview.headline
    press(window, "Undo")
    settle()
    assert (load_library().accepted_id, load_library().pinned_id) == (None, first.id)
    assert page.overview.news is News.SLOWER


def test_a_check_shows_what_is_slow_now(pose, monkeypatch, settle, shown, press):
    page, now = pose("no-change"), probed_run(probes={"short-sleep": (16,)})
    seen = Observation(conditions=now.conditions)
    may_end = threading.Event()
    monkeypatch.setattr(
        "patchtoll.services.checkup.probe_now",
        lambda _pace: may_end.wait(60) and (seen, now.results),
    )
    press(page, "Check what is slow now")
    assert "Looking at power" in shown(page)
    may_end.set()
    settle()
    assert "Short waits end 15 ms late" in shown(page)
    assert "Looking at power" not in shown(page)


def test_a_check_follows_the_language(pose, window, monkeypatch, settle, shown, press):
    page, now = pose("no-change"), probed_run(probes={"short-sleep": (16,)})
    seen = Observation(conditions=now.conditions)
    monkeypatch.setattr("patchtoll.services.checkup.probe_now", lambda _pace: (seen, now.results))
    press(page, "Check what is slow now")
    settle()
    for language in ("ja", "en"):
        window.session.update_settings(language=language)
        QApplication.processEvents()  # the new page works only once it is on show
        settle()
        page = window.pages.home
        assert ("Short waits end 15 ms late" in shown(page)) == (language == "en")
        assert [fault.code for fault in page.overview.health.faults] == ["late-timers"]
        assert page.sharing.isVisible()


def test_a_failed_check_says_so(pose, window, monkeypatch, settle, shown, press):
    def refuse(_pace):
        raise MeasureError("No runner.")

    monkeypatch.setattr("patchtoll.services.checkup.probe_now", refuse)
    press(pose("first-sound"), "Check what is slow now")
    settle()
    assert "The check failed: No runner." in shown(window)


def test_tab_goes_from_the_main_step_to_the_links(pose, window, qtbot):
    page = pose("first-findings")
    with qtbot.waitActive(window):
        window.activateWindow()
    page.setFocus()
    met = []
    for _press in range(3):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        met.append(QApplication.focusWidget().text())
    assert met == ["Test again", "Save for the help desk…", "All results ›"]


@pytest.mark.parametrize("language", i18n.LANGUAGES)
@pytest.mark.parametrize("name", ["first-findings", "slower"])
def test_it_fits_the_smallest_window(pose, window, name, language):
    window.session.update_settings(language=language)
    window.resize(760, 520)
    page = pose(name)
    assert (window.width(), page.horizontalScrollBar().maximum()) == (760, 0)
    for each in filter(QPushButton.isVisible, page.findChildren(QPushButton)):
        assert each.parentWidget().rect().contains(each.geometry()), each.text()


def test_a_run_with_long_scores_fits_too(window, qtbot):
    window.resize(760, 520)
    window.pages.show_subject(make_run())
    qtbot.wait(1)
    assert (window.width(), window.pages.run.horizontalScrollBar().maximum()) == (760, 0)


def test_a_check_can_be_copied_and_sent(pose, monkeypatch, settle, shown, press):
    page, now = pose("no-change"), probed_run(probes={"short-sleep": (16,)})
    seen = Observation(conditions=now.conditions)
    monkeypatch.setattr("patchtoll.services.checkup.probe_now", lambda _pace: (seen, now.results))
    assert "Pass this check on" not in shown(page)
    press(page, "Check what is slow now")
    settle()
    press(page.sharing, "Copy text for a ticket")
    settle()
    assert "Short waits end 15 ms late" in QGuiApplication.clipboard().text()
    press(page.sharing, "Send to support…")
    assert "15 ms late" in page.window().findChild(QPlainTextEdit).toPlainText()
