"""The one place that picks this system's scheduler."""

import sys

from patchtoll.services.scheduler.base import Scheduler


def this_scheduler() -> Scheduler:
    if sys.platform == "win32":
        from patchtoll.services.scheduler.task_scheduler import TaskScheduler as Chosen
    elif sys.platform == "darwin":
        from patchtoll.services.scheduler.launchd import Launchd as Chosen
    else:
        from patchtoll.services.scheduler.systemd import Systemd as Chosen
    return Chosen()
