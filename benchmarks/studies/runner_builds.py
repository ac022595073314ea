"""Do plain figures still match another build's? Alternates samples of two core runners.

Stored baselines compare only while they do. Ends with status 1 if a ratio is over 3% from 1.
"""

import subprocess
import sys
import tempfile
from math import exp, log, sqrt
from pathlib import Path
from statistics import median

import click

from patchtoll.bundle import runner_path
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.measure.cpus import usable_cpu_count
from patchtoll.measure.plan import NORMAL
from patchtoll.measure.runner import parse_answer, runner_environment
from patchtoll.model.figures import summarize

TOLERANCE = 0.03


def rate(runner: Path, test: str, copies: int, folder: str) -> float:
    done = subprocess.run(
        [runner, "run", test, f"ms={NORMAL.sample_s * 1000:.0f}", f"copies={copies}"],
        cwd=folder,
        env=runner_environment(),
        capture_output=True,
    )
    return parse_answer(done.stdout, done.returncode).value


@click.command(help=__doc__)
@click.argument("other", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--pairs", default=60, show_default=True, type=click.IntRange(10))
@click.option("--all-copies", is_flag=True)
def main(other: Path, pairs: int, all_copies: bool) -> None:
    runners, copies = (
        (other.resolve(), runner_path("core")),
        usable_cpu_count() if all_copies else 1,
    )
    missed = False
    click.echo(f"{'Ours over theirs':18}{'Figures':>8}{'Median pair':>13}  Its 95% range")
    with tempfile.TemporaryDirectory(dir=".") as folder:
        for spec in CORE_TESTS:
            rates: tuple[list[float], list[float]] = ([], [])
            for number in range(pairs):
                for side in (number % 2, 1 - number % 2):  # each goes first in turn
                    rates[side].append(rate(runners[side], spec.id, copies, folder))
            shifts = sorted(log(ours / theirs) for theirs, ours in zip(*rates, strict=True))
            rank, middle = int(pairs / 2 - sqrt(pairs)), exp(median(shifts))  # by the sign test
            missed |= abs(middle - 1) > TOLERANCE
            click.echo(
                f"{spec.id:18}{summarize(rates[1]) / summarize(rates[0]):8.3f}{middle:13.3f}  "
                f"{exp(shifts[rank]):.3f}–{exp(shifts[-1 - rank]):.3f}"
            )
    sys.exit(missed)


if __name__ == "__main__":
    main()
