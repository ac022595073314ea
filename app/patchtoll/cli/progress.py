"""Shows a measurement's progress on standard error, and stops it cleanly on a signal."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil

from patchtoll.catalogue.tests import TESTS
from patchtoll.cli.terminal import console, note
from patchtoll.i18n import _
from patchtoll.measure.rounds import Progress

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_LINES_WITHOUT_TERMINAL = 10


@contextmanager
def cancel_on_signals() -> Iterator[threading.Event]:
    """An exception from a signal could land in the middle of cleaning up; an event cannot."""
    cancel = threading.Event()
    usual = {}
    if threading.current_thread() is threading.main_thread():
        for name in _STOP_SIGNALS:
            number = getattr(signal, name, None)
            # nohup's ignored hang-up stays ignored.
            if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
                usual[number] = signal.signal(number, lambda _number, _frame: cancel.set())
    try:
        yield cancel
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _activity(progress: Progress) -> str:
    spec = TESTS.get(progress.test or "")
    return _(spec.name) if spec else _("Reading the system")


def _time_left(progress: Progress) -> str:
    return _("{seconds} s left").format(seconds=ceil(progress.seconds_left))


@contextmanager
def shown_progress() -> Iterator[Callable[[Progress], None]]:
    """Draws only when told, which is between samples."""
    out = console(stderr=True)
    if not out.is_terminal or out.is_dumb_terminal:
        yield _line_printer()
        return
    from rich import progress as bars

    with bars.Progress(
        bars.BarColumn(bar_width=24),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.fields[left]:>11}  {task.description}", markup=False),
        console=out,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=1, left="")
        yield lambda now: bar.update(
            task,
            completed=now.fraction,
            description=_activity(now),
            left=_time_left(now),
            refresh=True,
        )


def _line_printer() -> Callable[[Progress], None]:
    printed = 0

    def print_line(now: Progress) -> None:
        nonlocal printed
        step = int(now.fraction * _LINES_WITHOUT_TERMINAL)
        if printed <= step < _LINES_WITHOUT_TERMINAL:
            printed = step + 1
            note(f"{now.fraction:4.0%}  {_time_left(now):>11}  {_activity(now)}")

    return print_line
