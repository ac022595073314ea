"""Real noise: five quick runs in a row, on an unchanged virtual machine with two cores."""

import csv
from itertools import permutations
from pathlib import Path

import pytest

from factories import CALLS_HALVED, make_run
from patchtoll.analysis.compare import compare
from patchtoll.model.comparison import CHANGED, LOSSES, Side
from patchtoll.model.run import Kind, Mode, Result

PAIRS = list(permutations(range(5), 2))


@pytest.fixture(scope="module")
def rows():
    with (Path(__file__).parent / "unchanged_runs.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def side(rows, number, speed):
    results = tuple(
        Result(
            test=row["test"],
            mode=Mode(row["mode"]),
            samples=tuple(
                float(each) * speed.get(row["test"], 1) for each in row["samples"].split()
            ),
        )
        for row in rows
        if row["run"] == str(number)
    )
    run = make_run(number / 1000, boot="one", kind=Kind.QUICK, results=results, indexes=())
    return Side(runs=(run,))


def test_no_pair_gets_a_verdict(rows):
    verdicts = [compare(side(rows, a, {}), side(rows, b, {})).verdict for a, b in PAIRS]
    assert not set(verdicts) & set(CHANGED)


def test_halved_calls_are_caught_in_every_pair(rows):
    verdicts = [compare(side(rows, a, {}), side(rows, b, CALLS_HALVED)).verdict for a, b in PAIRS]
    assert set(verdicts) <= set(LOSSES)
