"""Turning the watch on and off."""

import os
import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from patchtoll.errors import InputError, PatchTollError
from patchtoll.i18n import _
from patchtoll.plain_text import given_name, printable
from patchtoll.report.wording.watch import status_text
from patchtoll.services.scheduler.base import Scheduler, SchedulerError, remove_file
from patchtoll.services.scheduler.launchd import Launchd
from patchtoll.services.scheduler.notice import forget_notices
from patchtoll.services.scheduler.program import this_program
from patchtoll.services.scheduler.systemd import Systemd
from patchtoll.services.scheduler.task_scheduler import TaskScheduler
from patchtoll.services.watch.state import load_state, update_state, watch_files
from patchtoll.store.files import data_folder


@dataclass(frozen=True, kw_only=True)
class WatchStatus:
    on: bool
    code: str  # on, off, no-scheduler, program-missing or other-folder
    message: str
    scheduler: str | None  # None where there is none to use
    last_check: datetime | None
    last_code: str | None
    copy_to: str | None
    machine: str | None
    uncopied: int
    slowdown: str | None  # the headline of the last one that was confirmed
    slowdown_found: datetime | None


def this_scheduler() -> Scheduler:
    if sys.platform == "win32":
        return TaskScheduler()
    return Launchd() if sys.platform == "darwin" else Systemd()


def turn_on(copy_to: Path | None = None, machine_name: str | None = None) -> None:
    """Replaces the earlier options. A failure leaves the watch off."""
    scheduler, program = this_scheduler(), this_program()
    folder = str(copy_to.absolute()) if copy_to else None
    for path in (program[0], str(data_folder()), folder or ""):
        if printable(path) != path:
            raise InputError(_("The name {folder} is not valid text.").format(folder=path))
    if not scheduler.is_available():
        raise SchedulerError(status_text("no-scheduler"))
    name = given_name(machine_name)
    update_state(program=program[0], copy_to=folder, machine_name=name, copied=None)
    try:
        scheduler.register(program, data_folder())
    except PatchTollError:
        turn_off()
        raise


def turn_off() -> None:
    """Leaves nothing but the runs."""
    this_scheduler().unregister()
    forget_notices()
    for path in watch_files():
        remove_file(path)


def status() -> WatchStatus:
    scheduler, state = this_scheduler(), load_state()
    on = scheduler.is_registered()
    if not on:
        code = "off" if scheduler.is_available() else "no-scheduler"
    elif state.program is None:
        code = "other-folder"
    else:
        code = "on" if os.path.exists(state.program) else "program-missing"
    return WatchStatus(
        on=on,
        code=code,
        message=status_text(code),
        scheduler=None if code == "no-scheduler" else scheduler.name,
        last_check=state.last_check,
        last_code=state.last_code,
        copy_to=state.copy_to,
        machine=state.machine_name,
        uncopied=len(state.uncopied),
        slowdown=state.slowdown.headline if state.slowdown else None,
        slowdown_found=state.slowdown.found if state.slowdown else None,
    )
