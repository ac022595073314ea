"""macOS: a launch agent."""

import os
import plistlib
import sys
from collections.abc import Sequence
from pathlib import Path

from patchtoll import programs
from patchtoll.i18n import _
from patchtoll.services.scheduler import base
from patchtoll.store.files import write_atomically

LABEL = "org.patchtoll.watch"
_LAUNCHCTL = "/bin/launchctl"
_DOMAIN = f"gui/{0 if sys.platform == 'win32' else os.getuid()}"


def agent_plist(program: Sequence[str], home: Path) -> bytes:
    return plistlib.dumps(
        {
            "Label": LABEL,
            "ProgramArguments": [*program, *base.CHECK_ARGUMENTS],
            "EnvironmentVariables": {"PATCHTOLL_HOME": str(home)},
            "StartInterval": base.INTERVAL_MINUTES * 60,
            # launchd.plist(5): any other type has its CPU and disk use throttled.
            "ProcessType": "Interactive",
            # A window opened from the notice outlives the check.
            "AbandonProcessGroup": True,
        }
    )


class Launchd:
    name = "launchd"

    def __init__(self) -> None:
        self._file = Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"

    def is_available(self) -> bool:
        return programs.call(_LAUNCHCTL, "print", _DOMAIN).ok

    def is_registered(self) -> bool:
        return os.path.exists(self._file)

    def register(self, program: Sequence[str], home: Path) -> None:
        if "/AppTranslocation/" in program[0]:  # Gatekeeper's copy, gone when the app quits
            raise base.SchedulerError(_("Move PatchToll to Applications first, and open it there."))
        self.unregister()
        write_atomically(self._file, agent_plist(program, home))
        self._file.chmod(0o644)  # launchd ignores a file that others can write
        base.insist(programs.call(_LAUNCHCTL, "bootstrap", _DOMAIN, str(self._file)), self.name)

    def unregister(self) -> None:
        programs.call(_LAUNCHCTL, "bootout", f"{_DOMAIN}/{LABEL}")
        base.remove_file(self._file)
