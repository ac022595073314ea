"""What every scheduler offers, and how the system's own tools are called."""

import locale
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Protocol

from patchtoll.environment import user_environment
from patchtoll.errors import PatchTollError
from patchtoll.i18n import _
from patchtoll.store.files import cannot_write

# A laptop is idle but awake only briefly, so rarer checks would seldom find it so.
INTERVAL_MINUTES = 15
CHECK_ARGUMENTS = ("watch", "check", "--scheduled")
_NO_WINDOW = 0x08000000 if sys.platform == "win32" else 0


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


@dataclass(frozen=True)
class Reply:
    ok: bool
    text: str = ""
    timed_out: bool = False


def call(*command: str, timeout_s: float = 20, variables: Mapping[str, str] | None = None) -> Reply:
    """Never raises, and opens no console."""
    try:
        # Files, because a service that the tool starts would hold a pipe open past any time limit.
        with TemporaryFile() as answer, TemporaryFile() as errors:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=answer,
                stderr=errors,
                timeout=timeout_s,
                env=user_environment() | dict(variables or {}),
                creationflags=_NO_WINDOW,
            )
            told = errors if done.returncode and errors.tell() else answer
            told.seek(0)
            output = told.read()
    except subprocess.TimeoutExpired:
        return Reply(False, _("no answer"), timed_out=True)
    except (OSError, ValueError) as error:
        return Reply(False, str(error))
    encoding = "oem" if sys.platform == "win32" else locale.getencoding()
    return Reply(done.returncode == 0, output.decode(encoding, "replace").strip())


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
