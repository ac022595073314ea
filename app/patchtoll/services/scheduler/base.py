"""What every scheduler offers, and what they share."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from patchtoll.errors import PatchTollError
from patchtoll.i18n import _
from patchtoll.programs import Reply
from patchtoll.store.files import cannot_write

# A laptop is idle but awake only briefly, so rarer checks would seldom find it so.
INTERVAL_MINUTES = 15
CHECK_ARGUMENTS = ("watch", "check", "--scheduled")


class SchedulerError(PatchTollError):
    exit_status = 3
    code = "no-scheduler"


class Scheduler(Protocol):
    name: str

    def is_available(self) -> bool: ...

    def is_registered(self) -> bool: ...

    def register(self, program: Sequence[str], home: Path) -> None:
        """Replaces an earlier registration."""

    def unregister(self) -> None:
        """Does nothing where nothing is registered."""


def insist(reply: Reply, scheduler: str) -> None:
    if not reply.ok:
        message = _("{scheduler} refused the request: {cause}")
        raise SchedulerError(message.format(scheduler=scheduler, cause=reply.text))


def remove_file(path: Path) -> None:
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()
    except OSError as error:
        raise cannot_write(path, error) from None
