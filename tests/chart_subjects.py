"""Things to draw, from the ordinary to the hardest to fit."""

import random
from dataclasses import replace

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.catalogue.tests import TESTS
from patchtoll.model.comparison import Machines, Side
from patchtoll.model.run import Result, Status
from patchtoll.services.compare import compare_sides
from patchtoll.services.library import Library


def series_of(*runs):
    return compare_sides([Side(runs=(run,)) for run in runs], Library())


def patched_run(day=1, speed=CALLS_HALVED, **fields):
    return make_run(day, speed, system=make_system("6.2.0", patched=True), **fields)


def with_suites(run, speed=None, failed=()):
    """Adds every suite's results. `speed` scales tests by id."""
    chance = random.Random(run.id)
    added = []
    for spec in TESTS.values():
        if spec.suite in (None, "core"):
            continue
        for step, params in enumerate(spec.variants):
            for mode in spec.modes:
                for metric in spec.metrics:
                    level = 900 * (1 + step) ** 0.8 * (speed or {}).get(spec.id, 1)
                    samples = tuple(level * chance.uniform(0.98, 1.02) for _ in range(4))
                    result = Result(
                        test=spec.id,
                        mode=mode,
                        params=params,
                        metric=metric.id,
                        unit=metric.unit,
                        better=metric.better,
                    )
                    if spec.id in failed:
                        added.append(replace(result, status=Status.FAILED, reason="No space left"))
                    else:
                        added.append(replace(result, value=level, samples=samples))
    return replace(run, results=(*run.results, *added))


def pair(**fields):
    return series_of(make_run(), patched_run(**fields))


def extreme_pair():
    """Every suite, ratios from 0.02 to 50, a failure, a busy run and a long label."""
    after = patched_run(speed={"syscall": 0.02, "execl": 50}, label="업데이트 후 " * 12)
    after = replace(after, conditions=replace(after.conditions, other_cpu_share=0.6))
    curved = [spec.id for spec in TESTS.values() if spec.curve]
    after = with_suites(after, dict.fromkeys(curved, 0.6), failed=("page-fault",))
    return series_of(with_suites(make_run()), after)


def states(count=3):
    later = (
        patched_run(day, {"syscall": 0.5**day, "pipe": 0.6}, label=f"Update {day}")
        for day in range(1, count)
    )
    return series_of(make_run(label="Unpatched"), *later)


def machines(count=3):
    pairs = (series_of(make_run(day), patched_run(day + 1)).main for day in range(count))
    return Machines(title="Office", machines=tuple((f"PC {n}", c) for n, c in enumerate(pairs)))
