"""The words for the watch's stable codes."""

from patchtoll.i18n import N_, _
from patchtoll.model.watch import CheckCode

_STATUSES = {
    "on": N_(
        "The watch is on. It tests after an update and once a month, when the computer is idle "
        "and plugged in."
    ),
    "off": N_("The watch is off."),
    "disabled": N_(
        "The watch was switched off outside PatchToll. Turn it on again; on a Mac, do that under "
        "Login Items in System Settings."
    ),
    "no-scheduler": N_(
        "The watch needs the system's per-user scheduler, and none answers here. Have another "
        "scheduler, such as cron, run `patchtoll watch check --scheduled`."
    ),
    "program-missing": N_("PatchToll has moved since the watch was turned on. Turn it on again."),
    "other-folder": N_(
        "The watch was set up for another data folder. Turn it on again to use this one."
    ),
}
_OUTCOMES: dict[str, str] = {
    CheckCode.UP_TO_DATE: N_("Nothing to do: the baseline is up to date."),
    CheckCode.ON_BATTERY: N_("A run is due. Waiting for mains power."),
    CheckCode.JUST_STARTED: N_("A run is due. Waiting for the computer to settle after starting."),
    CheckCode.IN_USE: N_("A run is due. Waiting until the computer is not in use."),
    CheckCode.ASLEEP: N_("A run is due. Waiting until the computer is fully awake."),
    CheckCode.BUSY: N_("A run is due. Waiting for other programs to finish."),
    CheckCode.RESTING: N_(
        "A run is due. The last one failed or was disturbed, so the next waits a while."
    ),
    CheckCode.MEASURED: N_("Took a new baseline. No slowdown to report."),
    CheckCode.SPOILED: N_("The run was disturbed and will be repeated later."),
    CheckCode.UNCONFIRMED: N_(
        "One run looked slower. A second will follow when the computer is idle."
    ),
    CheckCode.NOT_CONFIRMED: N_("One run looked slower, but a second did not confirm it."),
    CheckCode.SLOWER: N_("Two runs agree that this computer has slowed down."),
    CheckCode.STILL_SLOWER: N_("No new slowdown, but an earlier one is still there."),
    CheckCode.FAILED: N_("The run failed. The log says why."),
}
_FOLDERS = {
    "created": N_(
        "The folder {folder} did not exist, so it was created. If you meant a share, check the "
        "path and that the share is mounted: runs left here reach nobody."
    ),
    "missing": N_(
        "The folder {folder} does not exist, and will be created at the first copy. If you "
        "meant a share, check the path and mount it first."
    ),
    "out-of-reach": N_("The folder {folder} is out of reach. Runs wait here until it is back."),
}


def status_text(code: str) -> str:
    return _(_STATUSES[code])


def outcome_text(code: str) -> str:
    return _(_OUTCOMES.get(code, code))


def folder_text(code: str, folder: object) -> str:
    """What is worth saying of the folder that runs are copied to, if anything."""
    return "" if code == "found" else _(_FOLDERS[code]).format(folder=folder)
