"""The words for the watch's stable codes."""

from patchtoll.i18n import N_, _

_STATUSES = {
    "on": N_(
        "The watch is on. It tests after an update and once a month, when the computer is idle "
        "and plugged in."
    ),
    "off": N_("The watch is off."),
    "no-scheduler": N_(
        "The watch needs the system's per-user scheduler, and none answers here. Have another "
        "scheduler, such as cron, run `patchtoll watch check --scheduled`."
    ),
    "program-missing": N_("PatchToll has moved since the watch was turned on. Turn it on again."),
    "other-folder": N_(
        "The watch was set up for another data folder. Turn it on again to use this one."
    ),
}
_OUTCOMES = {
    "up-to-date": N_("Nothing to do: the baseline is up to date."),
    "on-battery": N_("A run is due. Waiting for mains power."),
    "just-started": N_("A run is due. Waiting for the computer to settle after starting."),
    "in-use": N_("A run is due. Waiting until the computer is not in use."),
    "busy": N_("A run is due. Waiting for other programs to finish."),
    "resting": N_(
        "A run is due. The last one failed or was disturbed, so the next waits a few hours."
    ),
    "measured": N_("Took a new baseline. No slowdown to report."),
    "spoiled": N_("The run was disturbed and will be repeated later."),
    "unconfirmed": N_("One run looked slower. A second will follow when the computer is idle."),
    "not-confirmed": N_("One run looked slower, but a second did not confirm it."),
    "slower": N_("Two runs agree that this computer has slowed down."),
    "failed": N_("The run failed. The log says why."),
}


def status_text(code: str) -> str:
    return _(_STATUSES[code])


def outcome_text(code: str) -> str:
    return _(_OUTCOMES.get(code, code))
