"""False alarms and catch rates of the verdicts, on runs between which nothing changed.

python benchmarks/studies/verdicts.py collect 20 DIR [--suite S]
python benchmarks/studies/verdicts.py judge DIR... [SERIES.json]
"""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import log
from pathlib import Path
from statistics import fmean, median, stdev

import click
from rich.console import Console
from rich.table import Table

from patchtoll.analysis.compare import compare
from patchtoll.catalogue.tests import baseline_of
from patchtoll.model.comparison import CHANGED, LOSSES, Comparison, Side, Verdict
from patchtoll.model.figures import geometric_mean, summarize
from patchtoll.model.run import ResultKey, Run
from study_cli import ask_patchtoll
from verdict_data import CALL_TESTS, quiet_laptop, read_sets, with_slower_calls

Estimator = Callable[[Sequence[float]], float]
ESTIMATORS: dict[str, Estimator] = {
    "mean of logs": geometric_mean,
    "median": median,
    "faster half (ours)": summarize,
    "fastest": max,
}
_HISTORY_BOOTS = 5


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("count", type=click.IntRange(1))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--suite", multiple=True, help="As for `patchtoll run`.")
@click.option("--quick", is_flag=True)
def collect(count: int, folder: Path, suite: tuple[str, ...], quick: bool) -> None:
    """Add COUNT real runs to FOLDER. Leave the computer alone meanwhile."""
    options = [*(f"--suite={name}" for name in suite), *(["--quick"] if quick else [])]
    for number in range(1, count + 1):
        ask_patchtoll(folder, "run", *options)
        click.echo(f"run {number} of {count} is in {folder / 'runs'}")


@main.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--laptops", default=200, show_default=True, help="Simulated ones, of each kind.")
def judge(paths: tuple[Path, ...], laptops: int) -> None:
    """Judge every pair of each folder of runs or series file, and simulated quiet laptops."""
    sets = {name: runs for path in paths for name, runs in read_sets(path).items()}
    if short := [name for name, runs in sets.items() if len(runs) < 2]:
        raise click.ClickException(f"{short[0]} holds fewer than two runs")
    console = Console(width=110)
    if sets:
        console.print(_pairs_table(sets), _estimators_table(sets))
    if laptops:
        console.print(_laptops_table(laptops))


def alarmed(comparison: Comparison) -> bool:
    parts = (*comparison.overall, *comparison.items)
    return comparison.verdict in CHANGED or any(part.verdict in CHANGED for part in parts)


def caught(comparison: Comparison) -> bool:
    """The top verdict says so, and so does a test that was really slowed."""
    return comparison.verdict in LOSSES and any(
        item.verdict is Verdict.SLOWER and item.key.test in CALL_TESTS for item in comparison.items
    )


def judge_pairs(runs: Sequence[Run], speed: float, with_history: bool) -> list[Comparison]:
    """The calls run at `speed` from each pair's second run on, with no recorded change."""
    slowed = [with_slower_calls(run, speed) for run in runs]
    return [
        compare(
            Side(runs=(runs[first],)),
            Side(runs=(slowed[second],)),
            [*runs[:second], *slowed[second:]] if with_history else (),
        )
        for first, second in combinations(range(len(runs)), 2)
    ]


def _share(outcomes: Iterable[bool]) -> str:
    found = list(outcomes)
    return f"{fmean(found):.1%} ({sum(found)}/{len(found)})"


def _pairs_table(sets: dict[str, list[Run]]) -> Table:
    columns = ("Runs", "History", "False alarms", "Half speed caught", "30% slower caught")
    table = Table(*columns, "A row shows", title="All pairs (targets: 5%, 98%, 80%)")
    for name, runs in sets.items():
        has_calls = any(result.test in CALL_TESTS for result in runs[0].results)
        for with_history in (False, True):
            unchanged = judge_pairs(runs, 1, with_history)
            catches = [
                _share(map(caught, judge_pairs(runs, speed, with_history))) if has_calls else "–"
                for speed in (0.5, 0.7)
            ]
            limits = [i.detectable for each in unchanged for i in each.items if i.detectable]
            table.add_row(
                f"{name} ({len(runs)})",
                "the others" if with_history else "none",
                _share(map(alarmed, unchanged)),
                *catches,
                f"{median(limits):.0%}" if limits else "–",
            )
    return table


def _laptops_table(count: int) -> Table:
    table = Table(
        "A boot's 1% is shared by",
        "False alarms",
        "5% slower caught",
        title="Simulated quiet laptops, five boots of history (targets: 5%, 80%)",
    )
    for shared_by in ("test", "group", "all"):
        chance = random.Random(shared_by)
        alarms, catches = [], []
        for _laptop in range(count):
            *history, first, second = quiet_laptop(chance, _HISTORY_BOOTS + 2, shared_by)
            before, slowed = Side(runs=(first,)), with_slower_calls(second, 0.95)
            alarms.append(alarmed(compare(before, Side(runs=(second,)), history)))
            catches.append(caught(compare(before, Side(runs=(slowed,)), history)))
        table.add_row(shared_by, _share(alarms), _share(catches))
    return table


def _estimators_table(sets: dict[str, list[Run]]) -> Table:
    table = Table(
        "Runs",
        "Round plan",
        *ESTIMATORS,
        title="Spread between runs of the index tests, by estimator and round plan",
    )
    for name, runs in sets.items():
        samples: dict[ResultKey, list[Sequence[float]]] = {}
        for result in (result for run in runs for result in run.results):
            if baseline_of(result.key) and result.samples:
                samples.setdefault(result.key, []).append(result.samples)
        tests = [of for of in samples.values() if len(of) > 1]
        for merged in (1, 2, 4) if tests else ():
            plan = f"1/{merged} the rounds, {merged}× as long" if merged > 1 else "as measured"
            spreads = (_spread(tests, merged, estimator) for estimator in ESTIMATORS.values())
            table.add_row(name, plan, *(f"{spread:.1%}" for spread in spreads))
    return table


def _spread(tests: list[list[Sequence[float]]], merged: int, estimator: Estimator) -> float:
    """Neighbouring samples are averaged to stand for one longer sample."""

    def figure(samples: Sequence[float]) -> float:
        starts = range(0, max(1, len(samples) - merged + 1), merged)
        return log(estimator([fmean(samples[start : start + merged]) for start in starts]))

    return fmean(stdev(map(figure, runs)) for runs in tests)


if __name__ == "__main__":
    main()
