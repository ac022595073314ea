"""Taking runs and comparisons out, with nothing private in them unless asked."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.comparison import Comparison, Machines, Series, Side
from patchtoll.model.run import FORMAT, Result, Run
from patchtoll.plain_text import one_line
from patchtoll.report.documents import machines_document, series_document
from patchtoll.report.formats.by_suffix import TEXT_FORMATS
from patchtoll.report.formats.ticket import ticket
from patchtoll.report.names import side_line, side_views
from patchtoll.report.present import present_machines, present_series
from patchtoll.report.present_run import present_run
from patchtoll.report.view import Exportable
from patchtoll.services.commands import command_texts
from patchtoll.store.files import write_atomically
from patchtoll.store.runs import RunStore

Subject = Run | Series | Machines

TEXT_SUFFIXES = (*TEXT_FORMATS, ".json")
SUPPORT_SUFFIX = ".patchtoll"


def view_of(subject: Subject, classic: bool = False, programs: bool = False) -> Exportable:
    """`programs` names busy programs and the user's commands, as this computer's screens do."""
    return _present(_with_commands(subject) if programs else _without_programs(subject), classic)


def _present(shown: Subject, classic: bool = False) -> Exportable:
    if isinstance(shown, Run):
        return present_run(shown, classic)
    if isinstance(shown, Machines):
        return present_machines(shown.title, shown.machines)
    return present_series(shown, classic)


def document_of(subject: Subject, programs: bool = False) -> object:
    shown = subject if programs else _without_programs(subject)
    if isinstance(shown, Run):
        return shown
    return machines_document(shown) if isinstance(shown, Machines) else series_document(shown)


def export_text(
    subject: Subject, suffix: str, classic: bool = False, programs: bool = False
) -> str:
    if suffix == ".json":
        return _indented(document_of(subject, programs)).decode()
    return TEXT_FORMATS[suffix](view_of(subject, classic, programs))


def write_export(path: Path, content: bytes | str) -> None:
    folder = Path(os.path.realpath(path)).parent
    if not os.path.isdir(folder):
        raise InputError(_("The folder {folder} does not exist.").format(folder=path.parent))
    if folder == Path(os.path.realpath(RunStore().folder)):
        raise InputError(_("That folder holds the stored runs. Choose another."))
    write_atomically(path, content.encode() if isinstance(content, str) else content)


def support_file(subject: Run | Series, programs: bool) -> bytes:
    """Every side's runs in one file that another PatchToll opens."""
    sides = [
        {
            "name": side.name,
            "runs": [_without_machine_name(run) for run in side.runs],
            "programs": side.programs if programs else (),
        }
        for side in ([Side(runs=(subject,))] if isinstance(subject, Run) else subject.sides)
    ]
    return msgspec.json.encode({"format": FORMAT, "support": True, "sides": sides}) + b"\n"


def _without_machine_name(run: Run) -> Run:
    """The name that `--machine` gave is for its fleet, and is often the host's."""
    return replace(run, machine=replace(run.machine, name=None))


def support_preview(series: Series, programs: bool) -> str:
    """What the support file holds, in words, and then the comparison that it will show."""
    report = ticket(_present(series if programs else _without_programs(series)))
    return "\n".join([*_support_contents(series, programs), "", report])


def _support_contents(series: Series, programs: bool) -> Iterator[str]:
    yield _(
        "The file holds these runs, with their labels, every sample, the hardware, the system's "
        "version, drivers, security software and protections:"
    )
    yield from (f"• {side_line(view)}" for view in side_views(series.sides))
    yield _("It holds no user name, computer name, serial number, path or command.")
    names = dict.fromkeys(program.name for side in series.sides for program in side.programs)
    if programs and names:
        yield _("It names these busy programs: {names}.").format(names=one_line(", ".join(names)))
    else:
        yield _("It does not name the programs that were running.")


def _indented(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def _without_programs(subject: Subject) -> Subject:
    return _with_sides(subject, lambda side: replace(side, programs=()))


def _with_commands(subject: Subject) -> Subject:
    """A run file knows the user's commands only by a hash."""
    texts = command_texts()

    def named(result: Result) -> Result:
        text = texts.get(str(result.params.get("command_id")))
        return replace(result, name=text) if text else result

    def with_names(side: Side) -> Side:
        runs = (replace(run, results=tuple(map(named, run.results))) for run in side.runs)
        return replace(side, runs=tuple(runs))

    return _with_sides(subject, with_names) if texts else subject


def _with_sides(subject: Subject, change: Callable[[Side], Side]) -> Subject:
    def changed(pair: Comparison) -> Comparison:
        return replace(pair, before=change(pair.before), after=change(pair.after))

    if isinstance(subject, Run):
        return change(Side(runs=(subject,))).latest
    if isinstance(subject, Machines):
        return replace(subject, machines=tuple((n, changed(c)) for n, c in subject.machines))
    return Series(
        sides=tuple(map(change, subject.sides)),
        pairs={places: changed(pair) for places, pair in subject.pairs.items()},
    )
