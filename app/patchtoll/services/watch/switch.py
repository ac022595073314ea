"""Turning the watch on and off, and what it remembers between checks."""

import os
import sys
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from patchtoll.detect.privilege import current_privilege
from patchtoll.errors import InputError, PatchTollError
from patchtoll.i18n import _
from patchtoll.model.system import Privilege
from patchtoll.plain_text import given_name, printable
from patchtoll.report.wording.watch import status_text
from patchtoll.services.scheduler.base import Scheduler, SchedulerError, remove_file, this_program
from patchtoll.services.scheduler.desktop import forget_notices
from patchtoll.services.scheduler.launchd import Launchd
from patchtoll.services.scheduler.systemd import Systemd
from patchtoll.services.scheduler.task_scheduler import TaskScheduler
from patchtoll.store.files import data_folder
from patchtoll.store.local_file import damaged_copies, load_local, read_local, update_local

Moment = Annotated[datetime, Meta(tz=True)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Slowdown:
    """One that a second run confirmed."""

    found: Moment
    headline: str
    is_default_comparison: bool  # otherwise `slowdown_file` holds it
    announced: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchState:
    program: str | None = None
    copy_to: str | None = None
    machine_name: str | None = None
    last_check: Moment | None = None
    last_code: str | None = None
    failed: Moment | None = None  # when a run last failed or was spoiled
    suspect: str | None = None  # a slower run that no second run has confirmed yet
    slowdown: Slowdown | None = None
    uncopied: tuple[str, ...] = ()
    copied: str | None = None  # the newest baseline that `copy_to` has
    # Those that runs were handed in to, and whether each was a mount point then.
    seen_folders: dict[str, bool] = field(default_factory=dict)
    created_folder: str | None = None

    @property
    def known_folders(self) -> dict[str, bool]:
        """Earlier releases kept no list, but a copy that they made proves the folder."""
        proven = {self.copy_to: False} if self.copy_to and self.copied else {}
        return proven | self.seen_folders

    def is_out_of_reach(self, folder: str) -> bool:
        """Only a folder that was seen can be. A share leaves its empty mount point behind."""
        if folder not in self.known_folders:
            return False
        return not (os.path.ismount if self.known_folders[folder] else os.path.isdir)(folder)


def _state_file() -> Path:
    return data_folder() / "watch.json"


def slowdown_file() -> Path:
    return data_folder() / "slowdown.patchtoll"


def load_state() -> WatchState:
    return read_local(_state_file(), WatchState)


def state_problem() -> str | None:
    """Damage can cost it the folder to copy to, which nothing else would show."""
    problems = {_state_file(): load_local(_state_file(), WatchState).problem}
    for path, problem in (problems | damaged_copies(data_folder(), "watch")).items():
        if problem:
            return _("Skipped {file}: {reason}").format(file=path, reason=problem)
    return None


def update_state(**changes: object) -> None:
    update_local(_state_file(), WatchState, **changes)


@dataclass(frozen=True, kw_only=True)
class WatchStatus:
    on: bool
    code: str  # on, off, disabled, no-scheduler, program-missing or other-folder
    message: str
    scheduler: str | None  # None where there is none to use
    last_check: datetime | None
    last_code: str | None
    copy_to: str | None
    machine: str | None
    uncopied: int
    folder: str | None  # of `copy_to`: found, created, missing or out-of-reach
    slowdown: str | None  # the headline of the last one that was confirmed
    slowdown_found: datetime | None
    state_error: str | None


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
    if current_privilege() is Privilege.SYSTEM:
        message = _(
            "The SYSTEM account cannot tell when the computer is in use. Turn the watch on as the "
            "user who signs in."
        )
        raise SchedulerError(message)
    if not scheduler.is_available():
        raise SchedulerError(status_text("no-scheduler"))
    name = given_name(machine_name)
    # A logon script turns the watch on again and again, also while the share is away.
    seen = load_state().known_folders
    if folder and folder not in seen and os.path.isdir(folder):
        seen[folder] = os.path.ismount(folder)
    update_state(
        program=program[0], copy_to=folder, machine_name=name, copied=None, seen_folders=seen
    )
    try:
        scheduler.register(program, data_folder())
    except PatchTollError:
        turn_off()
        raise


def turn_off() -> None:
    """Leaves nothing but the runs."""
    this_scheduler().unregister()
    forget_notices()
    for path in (_state_file(), *damaged_copies(data_folder(), "watch"), slowdown_file()):
        remove_file(path)


def status() -> WatchStatus:
    scheduler, state = this_scheduler(), load_state()
    on = scheduler.is_registered()
    if not on:
        code = "off" if scheduler.is_available() else "no-scheduler"
    elif scheduler.is_disabled():
        on, code = False, "disabled"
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
        folder=_folder_code(state.copy_to, state) if state.copy_to else None,
        slowdown=state.slowdown.headline if state.slowdown else None,
        slowdown_found=state.slowdown.found if state.slowdown else None,
        state_error=state_problem(),
    )


def _folder_code(folder: str, state: WatchState) -> str:
    if state.is_out_of_reach(folder):
        return "out-of-reach"
    if not os.path.isdir(folder):
        return "missing"
    return "created" if folder == state.created_folder and not os.path.ismount(folder) else "found"
