import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from patchtoll.render.theme import LIGHT
from patchtoll.services.library import load_library
from patchtoll.store.runs import RunStore
from patchtoll.ui.background import is_idle
from patchtoll.ui.session import Session
from patchtoll.ui.style import apply_style


@pytest.fixture(scope="session")
def styled(qapp):
    apply_style(LIGHT)


@pytest.fixture
def settle(qtbot):
    """Waits until all background work has delivered its outcome."""
    return lambda: qtbot.waitUntil(is_idle, timeout=60_000)


@pytest.fixture
def session(styled, settle):
    """With an empty library, loaded, and no system detected."""
    made = Session()
    made.set_library(load_library())
    yield made
    settle()
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, QMessageBox):
            widget.close()
    made.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def store(session):
    """Stores runs, and shows them to the session at once."""

    def save(*runs):
        for run in runs:
            RunStore().save(run)
        session.set_library(load_library())

    return save


@pytest.fixture
def messages():
    """The texts of the message boxes that are open."""
    return lambda: [
        widget.text().replace("\u200b", "")
        for widget in QApplication.topLevelWidgets()
        if isinstance(widget, QMessageBox) and widget.isVisible()
    ]
