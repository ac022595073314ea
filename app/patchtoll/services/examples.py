"""The published studies that ship with the app."""

from dataclasses import dataclass, replace

from patchtoll.bundle import resource_path
from patchtoll.detect.macos.inference import infer_macos_protections
from patchtoll.errors import InputError
from patchtoll.i18n import N_, _
from patchtoll.importers.published import read_study
from patchtoll.model.comparison import Machines, Series, Side
from patchtoll.model.run import Run
from patchtoll.model.system import OsFamily
from patchtoll.services.compare import compare_sides
from patchtoll.services.library import Library

PREFIX = "example:"


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    title: str  # marked for translation

    @property
    def credit(self) -> str:
        return example_runs(self.id)[0].credit or ""


EXAMPLES = (
    Example("macbook-2018", N_("A MacBook before and after the Meltdown update (2018)")),
    Example("three-states-2018", N_("One server: unpatched, OS update, firmware (2018)")),
    Example("five-servers-2018", N_("Five servers before and after the Meltdown update (2018)")),
)


def example_subject(example_id: str) -> Series | Machines:
    titles = {example.id: example.title for example in EXAMPLES}
    if example_id not in titles:
        raise _unknown(example_id)
    compared = {
        name: compare_sides([Side(runs=(run,)) for run in runs], Library())
        for name, runs in _machines(example_id).items()
    }
    if len(compared) == 1:
        return next(iter(compared.values()))
    machines = tuple((name, series.main) for name, series in compared.items())
    return Machines(title=_(titles[example_id]), machines=machines)


def example_runs(name: str) -> list[Run]:
    """A study's runs, one machine's, or one run. `name` is what follows `example:`."""
    found = [
        run
        for example in EXAMPLES
        if name.startswith(example.id)
        for runs in _machines(example.id).values()
        for run in runs
        if name == example.id or PREFIX + name in (run.id, run.machine.id)
    ]
    if not found:
        raise _unknown(name)
    return found


def _machines(example_id: str) -> dict[str, list[Run]]:
    content = resource_path("examples", f"{example_id}.toml").read_bytes()
    machines = read_study(PREFIX + example_id, content)
    return {name: [_with_protections(run) for run in runs] for name, runs in machines.items()}


def _with_protections(run: Run) -> Run:
    """No study printed its protections. A Mac's follow from its version, marked as inferred."""

    if run.system.os.family is not OsFamily.MACOS:
        return run
    protections = infer_macos_protections(run.system.os.version)
    return replace(run, system=replace(run.system, protections=protections))


def _unknown(name: str) -> InputError:
    """Offers the runs of the study that was meant, or else the studies."""
    meant = [example.id for example in EXAMPLES if name.startswith(example.id)]
    choices = [run.id for study in meant for run in example_runs(study)]
    return InputError(
        _("There is no {name}. Choose from: {choices}.").format(
            name=PREFIX + name,
            choices=", ".join(choices or [PREFIX + example.id for example in EXAMPLES]),
        )
    )
