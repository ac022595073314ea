"""Running slow work off the main thread, and getting its outcome back on it."""

import gc
import linecache
import logging
import threading
import time
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtWidgets import QWidget
from shiboken6 import delete, isValid

from patchtoll.errors import CancelledError, PatchTollError
from patchtoll.ui.widgets import show_error

Value = TypeVar("Value")
_log = logging.getLogger(__name__)
_THREAD_NAME = "patchtoll-background"


class _Dispatcher(QObject):
    # Calls travel in a queue, so that Qt never needs the interpreter's lock to copy one.
    posted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.undelivered = 0
        self.calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @Slot()
    def _deliver(self) -> None:
        try:
            self.calls.get_nowait()()
        finally:
            self.undelivered -= 1
            if not self.undelivered:
                gc.enable()
                # PySide6 reads the source of each module that is imported, and 20 MB would stay.
                linecache.clearcache()


@cache
def _dispatcher() -> _Dispatcher:
    return _Dispatcher()


def in_background(
    work: Callable[[], Value],
    on_done: Callable[[Value], object],
    on_error: Callable[[Exception], object] | None = None,
    parent: QObject | None = None,
) -> None:
    """Callbacks run on the main thread, unless `parent` is gone. By default errors are shown."""
    dispatcher = _dispatcher()

    def deliver(callback: Callable[[], object]) -> None:
        def call() -> None:
            if parent is None or isValid(parent):
                callback()

        if isValid(dispatcher):
            dispatcher.calls.put(call)
            dispatcher.posted.emit()

    def fail(error: Exception) -> None:
        if on_error:
            on_error(error)
        elif not isinstance(error, CancelledError):
            show_error(parent if isinstance(parent, QWidget) else None, error)

    def run() -> None:
        try:
            value = work()
        except Exception as raised:
            error = raised
            if not isinstance(error, CancelledError):
                unexpected = not isinstance(error, PatchTollError)
                _log.error("Background work failed: %s", error, exc_info=unexpected)
            deliver(lambda: fail(error))
        else:
            deliver(lambda: on_done(value))

    dispatcher.undelivered += 1
    # The collector runs on whichever thread allocates, and Qt's objects must die on the main one.
    gc.disable()
    # A daemon, so that a slow reading never keeps a closed window's process alive.
    threading.Thread(target=run, name=_THREAD_NAME, daemon=True).start()


class LatestOnly:
    """Background work of one kind, where a new request makes the earlier ones' outcomes moot."""

    def __init__(self, parent: QObject) -> None:
        self._parent = parent
        self._receiver = QObject(parent)

    def drop(self) -> None:
        delete(self._receiver)
        self._receiver = QObject(self._parent)

    def start(
        self,
        work: Callable[[], Value],
        on_done: Callable[[Value], object],
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        self.drop()
        in_background(work, on_done, on_error, self._receiver)


def is_idle() -> bool:
    """Whether every piece of background work has delivered its outcome."""
    return _dispatcher().undelivered == 0


def wait_for_work(seconds: float) -> bool:
    """False if some is still running after that long."""
    deadline = time.monotonic() + seconds
    threads = [thread for thread in threading.enumerate() if thread.name == _THREAD_NAME]
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    return not any(thread.is_alive() for thread in threads)
