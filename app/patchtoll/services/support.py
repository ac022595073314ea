"""The file that is sent to a help desk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import msgspec

from patchtoll.i18n import _
from patchtoll.model.comparison import Series, Side
from patchtoll.model.run import FORMAT, Run
from patchtoll.plain_text import one_line
from patchtoll.report.formats.ticket import lead_of, ticket
from patchtoll.report.model import Report
from patchtoll.report.names import Naming, side_views
from patchtoll.report.present import present
from patchtoll.report.present_run import present_run
from patchtoll.services.library import noted_side

SUPPORT_SUFFIX = ".patchtoll"
Sendable = Run | Side | Series  # a side is a run with the names that its file leaves out


def _sides(subject: Sendable) -> Sequence[Side]:
    """Peers' runs are other people's, and stay behind."""
    if isinstance(subject, Series):
        return [side for side in subject.sides if not side.is_peers]
    return [subject if isinstance(subject, Side) else noted_side(subject)]


def program_names(subject: Sendable) -> list[str]:
    """Those that the file names on request."""
    names = ((*(p.name for p in of.programs), *of.culprits.values()) for of in _sides(subject))
    return list(dict.fromkeys(chain.from_iterable(names)))


def support_file(subject: Sendable, programs: bool) -> bytes:
    """Every side's runs in one file that another PatchToll opens."""
    sides = _sides(subject)
    document: dict[str, object] = {"format": FORMAT, "support": True}
    if len(sides) == 1:  # for a reader without PatchToll
        document["summary"] = list(filter(None, lead_of(_without_commands(sides[0], programs))))
    document["sides"] = [
        {
            "name": side.name,
            "runs": [_without_machine_name(run.as_stored()) for run in side.runs],
            "programs": side.programs if programs else (),
            "culprits": dict(side.culprits) if programs else {},
        }
        for side in sides
    ]
    return msgspec.json.encode(document) + b"\n"


def _without_machine_name(run: Run) -> Run:
    """The name that `--machine` gave is for its fleet, and is often the host's."""
    return replace(run, machine=replace(run.machine, name=None))


def support_preview(subject: Sendable, programs: bool) -> str:
    """What the support file holds, in words, and then what it will show."""
    sides = _sides(subject)
    if isinstance(subject, Series) and len(sides) > 1:
        report = present(subject, Naming(programs=programs))
    else:
        report = _without_commands(sides[0], programs)
    contents = _support_contents(sides, program_names(subject) if programs else [])
    return "\n".join([*contents, "", ticket(report)])


def _without_commands(side: Side, programs: bool) -> Report:
    """The user's own commands never go to support."""
    return present_run(side, Naming(programs=programs))


def _support_contents(sides: Sequence[Side], names: Sequence[str]) -> Iterator[str]:
    yield _(
        "The file holds these runs, with their labels, every sample, the hardware, the system's "
        "version, drivers, security software and protections:"
    )
    yield from (f"• {view.line}" for view in side_views(sides))
    yield _("It holds no user name, computer name, serial number, path or command.")
    if names:
        yield _("It names these busy programs: {names}.").format(names=one_line(", ".join(names)))
    else:
        yield _("It does not name the programs that were running.")
