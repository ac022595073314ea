"""Are real faults named, by `check` alone and by a comparison, and a sound computer left alone?

SLOWED is a command that is called as `SLOWED FAULT=SIZE COMMAND...`, and runs COMMAND while short
sleeps end SIZE ms late (timers), each new program waits SIZE ms (scanner), a program takes SIZE% of
a core (background), or everything freezes for SIZE ms every two seconds (stalls).

python benchmarks/studies/findings.py collect SLOWED DIR [--tries N]
python benchmarks/studies/findings.py judge DIR
"""

import json
import sys
import time
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from study_cli import ask_patchtoll

SIZES = {"timers": 15, "scanner": 120, "background": 30, "stalls": 200}
CODES = {
    "timers": "late-timers",
    "scanner": "first-start-delay",
    "background": "background-load",
    "stalls": "stalls",
}
CASES = [f"{fault}={size // part}" for fault, size in SIZES.items() for part in (1, 2)]
SOUND = "sound"
# These name no mechanism.
_NEUTRAL = {"no-change", "nothing-found", "busy"}


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("slowed", type=click.Path(exists=True, dir_okay=False))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--tries", default=10, show_default=True)
def collect(slowed: str, folder: Path, tries: int) -> None:
    """Add tries to FOLDER: each case once, and a sound computer twice. Leave it alone meanwhile."""
    folder.mkdir(parents=True, exist_ok=True)
    probes = "run", "--suite=probes"
    for _try in range(tries):
        baseline = ask_patchtoll(folder, *probes)["id"]
        for case in (SOUND, *CASES, SOUND):
            under = () if case == SOUND else (slowed, case)
            began = time.monotonic()
            check = ask_patchtoll(folder, "check", under=under)
            seconds = time.monotonic() - began
            run = ask_patchtoll(folder, *probes, under=under)["id"]
            # In a folder of their own, so that the other tries are not their history.
            files = (folder / "runs" / f"{each}.json" for each in (baseline, run))
            causes = ask_patchtoll(folder / "empty", "compare", *files)["diagnosis"]["causes"]
            found = ([each["code"] for each in of] for of in (check["findings"], causes))
            with (folder / "tries.jsonl").open("a", encoding="utf-8") as log:
                print(json.dumps([case, seconds, *found]), file=log)


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def judge(folder: Path) -> None:
    """A try is right if it names its own fault and no other."""
    lines = (folder / "tries.jsonl").read_text("utf-8").splitlines()
    tries = [json.loads(line) for line in lines]
    table = Table("Case", "Right by check", "By comparison", "Named wrongly", "Longest check")
    missed = False
    for case in (*CASES, SOUND):
        wanted = {CODES[case.partition("=")[0]]} if case != SOUND else set()
        _cases, seconds, *ways = zip(*(each for each in tries if each[0] == case), strict=True)
        named = [[set(codes) - _NEUTRAL for codes in way] for way in ways]
        right = [way.count(wanted) for way in named]
        wrong = sorted(set().union(*named[0], *named[1]) - wanted)
        missed |= min(right) < (0.9 if wanted else 0.95) * len(seconds) or max(seconds) > 10
        shares = (f"{count}/{len(seconds)}" for count in right)
        table.add_row(case, *shares, ", ".join(wrong), f"{max(seconds):.1f} s")
    Console(width=110).print(table)
    sys.exit(missed)


if __name__ == "__main__":
    main()
