"""Asks where an export goes, writes it, and says how that went."""

import re

from patchtoll.i18n import local_time
from patchtoll.model.comparison import Machines
from patchtoll.model.run import Run
from patchtoll.services.export import Subject


def suggested_name(subject: Subject) -> str:
    if isinstance(subject, Machines):
        return "patchtoll-computers"
    run = subject if isinstance(subject, Run) else subject.sides[-1].latest
    day = f"{local_time(run.started):%Y-%m-%d}" if run.started else ""
    return "-".join(["patchtoll", *re.findall(r"\w+", run.label or "")[:6], day])[:60].rstrip("-")
