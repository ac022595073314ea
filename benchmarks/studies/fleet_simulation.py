"""Made-up computers whose true speed is known, with run files of the real size."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from math import exp
from pathlib import Path

from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.catalogue.tests import indexes_of
from patchtoll.detect.system import detect_system
from patchtoll.model.conditions import Conditions, PowerSource, Volume
from patchtoll.model.figures import summarize
from patchtoll.model.run import Mode, Result, Run, Usage
from patchtoll.model.system import Machine, System
from patchtoll.store.run_file import encode_run
from patchtoll.store.runs import file_name

CPUS = ("Intel Core i5-8250U", "Intel Core i7-1165G7", "AMD Ryzen 5 5500U")
_SAMPLES, _SAMPLE_NOISE = 12, 0.02


@cache
def system_with(kernel: str, cpu: str) -> System:
    """This computer's, so that it holds as much text as a real one."""
    real = _real_system()
    return replace(real, os=replace(real.os, kernel=kernel), cpu=replace(real.cpu, name=cpu))


_real_system = cache(detect_system)


def simulated_run(
    name: str,
    days_ago: float,
    system: System,
    speed: Mapping[str, float],
    spread: float,
    chance: random.Random,
) -> Run:
    """`spread` is each result's between days; a third of its variance is shared by all."""
    shared, results = chance.gauss(0, spread * (1 / 3) ** 0.5), []
    for spec in CORE_TESTS:
        for mode, copies in ((Mode.SINGLE, 1), (Mode.ALL, 8)):
            today = exp(shared + chance.gauss(0, spread * (2 / 3) ** 0.5))
            level = (spec.baseline or 1) * 100 * copies**0.7 * speed.get(spec.id, 1) * today
            samples = tuple(level * exp(chance.gauss(0, _SAMPLE_NOISE)) for _n in range(_SAMPLES))
            results.append(
                Result(
                    test=spec.id,
                    mode=mode,
                    copies=copies,
                    value=summarize(samples),
                    unit=spec.metrics[0].unit,
                    samples=samples,
                    usage=Usage(cpu_cores=copies, iowait_share=0.0, peak_memory_bytes=2**21),
                )
            )
    started = datetime.now(UTC).replace(microsecond=0) - timedelta(days=days_ago)
    return Run(
        id=f"{started:%Y%m%d-%H%M%S}-{chance.getrandbits(24):06x}",
        started=started,
        runners={"core": "0" * 64},
        machine=Machine(
            id=f"{random.Random(name).getrandbits(64):016x}", boot=str(days_ago), name=name
        ),
        conditions=Conditions(
            power_source=PowerSource.MAINS,
            other_cpu_share=0.01,
            uptime_s=7200,
            suspended=False,
            scratch=Volume(file_system="ext4"),
        ),
        system=system,
        results=tuple(results),
        indexes=indexes_of(results),
    )


def updated_machines(
    count: int,
    kernel: str,
    chance: random.Random,
    speed: Mapping[str, float] | None = None,
    hurt_share: float = 1,
    runs_each: int = 2,
    spread: float = 0.02,
) -> Iterator[Run]:
    """Monthly runs, the last after an update. Names begin with `hurt` where it truly hurts."""
    for number in range(count):
        hurt = bool(speed) and number < count * hurt_share
        name, cpu = f"{'hurt' if hurt else 'pc'}-{kernel}-{number}", CPUS[number % len(CPUS)]
        for age in reversed(range(runs_each)):
            system = system_with("6.1.0" if age else kernel, cpu)
            true_speed = speed if speed and hurt and not age else {}
            yield simulated_run(name, 30 * age + 1, system, true_speed, spread, chance)


def write_runs(runs: Iterable[Run], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for run in runs:
        (folder / file_name(run.id)).write_bytes(encode_run(run))
