"""What every page of the window shares, and the signals by which pages reach each other."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from patchtoll.detect.system import detect_system
from patchtoll.errors import StoreError
from patchtoll.i18n import _
from patchtoll.model.comparison import Series
from patchtoll.model.diagnosis import Action
from patchtoll.model.run import Run
from patchtoll.model.system import System
from patchtoll.render.theme import DARK, LIGHT, Theme
from patchtoll.services.library import Library, accept_as_normal, edit, load_library
from patchtoll.services.settings import word_as_set
from patchtoll.services.sharing import Request
from patchtoll.store import local_file
from patchtoll.ui.background import LatestOnly, in_background
from patchtoll.ui.widgets import show_error

_log = logging.getLogger(__name__)


class Session(QObject):
    library_changed = Signal()
    settings_changed = Signal()
    names_changed = Signal()  # of the tests, or the form of ratios
    theme_changed = Signal()
    language_changed = Signal()
    system_changed = Signal()
    measuring_changed = Signal()
    run_requested = Signal()
    example_requested = Signal(str)
    compare_requested = Signal(object)  # a list of sides
    default_comparison_requested = Signal()
    view_requested = Signal(object)  # a run, a series or several machines
    import_requested = Signal()
    paste_requested = Signal()
    fleet_requested = Signal()
    repeat_requested = Signal(object)  # a run
    chooser_requested = Signal()
    lab_requested = Signal()
    support_requested = Signal(object)  # a run, a side or a series
    page_requested = Signal(str)
    undoable = Signal(str, object)  # what was done, and the call that undoes it
    message = Signal(str)
    offer = Signal(str, str, object)  # a message, its button's text, and what that calls
    withdrawn = Signal()  # the message on show no longer holds

    def __init__(self) -> None:
        super().__init__()
        self.library = Library()
        self.loaded = False
        self.system: System | None = None
        self.measuring = False
        self.export_folder = ""
        self.last_export: Request | None = None
        self.settings = local_file.load_settings()
        self.theme = self._wanted_theme()
        self._loading = LatestOnly(self)
        self._after_load: list[Callable[[], object]] = []
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)

    def reload(self, then: Callable[[], object] | None = None) -> None:
        """Reads the stored runs in the background, emits `library_changed`, then calls `then`."""
        if then:
            self._after_load.append(then)
        self._loading.start(lambda: load_library(tolerant=True), self.set_library)

    def change(self, work: Callable[[], None], then: Callable[[], object] | None = None) -> None:
        """Changes the stored runs and reloads, even after a failure: part may have been done."""

        def on_error(error: Exception) -> None:
            self.reload(then)
            show_error(None, error)

        in_background(work, lambda _nothing: self.reload(then), on_error, self)

    def set_library(self, library: Library) -> None:
        self.library, self.loaded = library, True
        waiting, self._after_load = self._after_load, []
        self.library_changed.emit()
        for call in waiting:
            call()

    def when_loaded(self, call: Callable[[], object]) -> None:
        if self.loaded:
            call()
        else:
            self._after_load.append(call)

    def detect(self) -> None:
        in_background(detect_system, self.set_system, parent=self)

    def set_system(self, system: System) -> None:
        self.system = system
        self.system_changed.emit()

    def set_measuring(self, measuring: bool) -> None:
        self.measuring = measuring
        self.measuring_changed.emit()

    def act(self, action: Action, subject: Run | Series) -> None:
        """Takes a step that the advice on `subject` names."""
        run = subject if isinstance(subject, Run) else subject.sides[-1].latest
        steps: dict[Action, Callable[[], object]] = {
            Action.TEST_AGAIN: lambda: self.repeat_requested.emit(run),
            Action.ACCEPT: lambda: self._accept(run),
            Action.OPEN_LAB: lambda: self.page_requested.emit("protection"),
            Action.OPEN_PROTECTION: lambda: self.page_requested.emit("protection"),
            Action.SAVE_FOR_HELP_DESK: lambda: self.support_requested.emit(subject),
        }
        steps[action]()

    def _accept(self, run: Run) -> None:
        pinned = [each for each in self.library.own_runs if each.id == self.library.pinned_id]

        def take_back() -> None:
            accept_as_normal(run.id, accepted=False)
            for each in pinned:
                edit(each, pinned=True)

        def offer_undo() -> None:
            if self.library.notes_of(run).accepted:
                text = _("Later tests will be compared with this speed.")
                self.undoable.emit(text, partial(self.change, take_back))

        self.change(partial(accept_as_normal, run.id), offer_undo)

    def update_settings(self, **changes: Any) -> None:
        """A choice that cannot be stored still holds until the window closes."""
        earlier = self.settings
        try:
            self.settings = local_file.update_settings(**changes)
        except StoreError as error:
            _log.warning("%s", error)
            self.settings = replace(self.settings, **changes)
            self.message.emit(str(error))
        now = self.settings
        word_as_set(now)
        self._follow_theme()
        self.settings_changed.emit()
        if (now.classic_names, now.ratio_form) != (earlier.classic_names, earlier.ratio_form):
            self.names_changed.emit()
        if now.language != earlier.language:
            self.language_changed.emit()

    def _wanted_theme(self) -> Theme:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        chosen = {"light": LIGHT, "dark": DARK}.get(self.settings.theme or "")
        return chosen or (DARK if system_dark else LIGHT)

    def _follow_theme(self) -> None:
        if (theme := self._wanted_theme()) is not self.theme:
            self.theme = theme
            self.theme_changed.emit()
