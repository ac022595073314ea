"""What the system's own logs say of the last weeks. It is for the check-up, never for run files."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

DAYS_READ = 60


class Logged(StrEnum):
    """Each is also the code of its line in the check-up."""

    BOOT = "boot"  # its text is the build
    PROTECTION = "protection-line"  # as the kernel worded it
    BOOT_TIME = "boot-time"
    RESUME_TIME = "resume-time"
    CAP = "firmware-caps"
    CRASH = "crashes"
    SYSTEM_CRASH = "system-crashes"


@dataclass(frozen=True, slots=True, order=True)
class Event:
    moment: datetime
    kind: Logged
    text: str = ""
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Records:
    events: tuple[Event, ...] = ()  # oldest first
    older_kernel: str | None = None  # still installed, and so in the boot menu
