"""Starts runs and the lab from anywhere in the window, and leads on to their results."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from patchtoll.errors import CancelledError, PatchTollError
from patchtoll.i18n import _, format_list
from patchtoll.measure.selection import EVERY_SUITE
from patchtoll.model.run import Run, Status
from patchtoll.plain_text import one_line
from patchtoll.report.wording.lab import LabResult
from patchtoll.report.wording.verdict import unsteady_note
from patchtoll.services.lab import run_lab
from patchtoll.services.planning import notes_on, plan_request, request_like
from patchtoll.services.run import RunRequest, perform_run
from patchtoll.store.runs import NotKeptError
from patchtoll.ui.pages import Pages
from patchtoll.ui.running.chooser import Chooser
from patchtoll.ui.running.page import Flow, Task
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import show_error

_MOST_LETTERS = 80


class Launcher(QObject):
    def __init__(self, session: Session, pages: Pages) -> None:
        super().__init__(pages)
        self._session, self._pages = session, pages
        self.flow: Flow | None = None
        self.pace = 1.0  # under 1 only to test PatchToll itself
        self._came_from = "home"
        self._session.run_requested.connect(self.run_default)
        self._session.repeat_requested.connect(self.repeat)
        self._session.chooser_requested.connect(self.choose)
        self._session.lab_requested.connect(self.run_lab)

    def stop(self) -> None:
        if self.flow:
            self.flow.cancel()

    def choose(self) -> None:
        chooser = Chooser(self._session, self._pages)
        chooser.chosen.connect(self.run)
        chooser.open()

    def run_default(self) -> None:
        self.run(plan_request())

    def run_everything(self) -> None:
        self.run(plan_request([EVERY_SUITE]))

    def repeat(self, run: Run, until_steady: bool = False) -> None:
        try:
            self.run(replace(request_like(run, self._session.library), until_steady=until_steady))
        except PatchTollError as error:
            show_error(self._pages, error)

    def run(self, request: RunRequest) -> None:
        work = partial(perform_run, replace(request, pace=self.pace))
        note = "\n".join((_command_note(request), *notes_on(request))).strip()
        if flow := self._start(Task(_("Testing this computer"), work, note=note)):
            flow.succeeded.connect(self._on_run)

    def run_lab(self) -> None:
        # The lab alternates its samples, so the computer's state weighs on both sides alike.
        work = partial(run_lab, pace=self.pace)
        if flow := self._start(Task(_("Measuring what protections cost"), work, checked=False)):
            flow.succeeded.connect(self._on_lab)

    def _start(self, task: Task) -> Flow | None:
        if self._session.measuring:
            return None
        self._came_from = self._pages.current
        self._session.withdrawn.emit()
        self.flow = Flow(self._session, task, self)
        self.flow.failed.connect(self._on_failed)
        self._pages.show_page("running")
        self._pages.running.follow(self.flow)
        self._session.set_measuring(True)
        self._session.when_loaded(self.flow.start)
        return self.flow

    def _leave_for(self, page: str) -> None:
        if self.flow:
            self.flow.deleteLater()
        self.flow = None
        self._session.set_measuring(False)
        self._pages.show_page(page)

    def _on_run(self, run: Run) -> None:
        self._session.reload(lambda: self._show_result(run))

    def _show_result(self, run: Run) -> None:
        if self._came_from == "compare" and len(self._session.library.own_runs) > 1:
            self._pages.compare.show_default()
            self._leave_for("compare")
        else:
            self._leave_for("home")
        if any(result.status is Status.FAILED for result in run.results):
            text = _("Some tests failed. The others were kept.")
            self._session.offer.emit(text, _("See why"), lambda: self._pages.show_subject(run))
        elif note := unsteady_note(run):
            self._session.offer.emit(note, _("Test for longer"), lambda: self.repeat(run, True))
        QApplication.alert(self._pages)

    def _on_lab(self, results: tuple[LabResult, ...]) -> None:
        self._leave_for("protection")
        self._pages.protection.show_lab(results)

    def _on_failed(self, error: Exception) -> None:
        self._leave_for(self._came_from)
        if isinstance(error, NotKeptError):
            self._pages.show_subject(error.run)
        if isinstance(error, CancelledError):
            self._session.message.emit(_("Stopped. Nothing was stored."))
        else:
            show_error(self._pages, error)


def _command_note(request: RunRequest) -> str:
    if not request.commands:
        return ""
    note = _("Also timing {commands}. To leave that out, cancel and open Choose tests.")
    quoted = [f"“{one_line(each.command)[:_MOST_LETTERS]}”" for each in request.commands]
    return note.format(commands=format_list(quoted))
