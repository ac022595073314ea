"""Drives the command line for a study, in a data folder of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.table import Table

PATCHTOLL = (sys.executable, "-m", "patchtoll")


def ask_patchtoll(home: Path, *arguments: str | Path) -> Any:
    """The command's JSON."""
    done = subprocess.run(
        [*PATCHTOLL, *map(str, arguments), "--json"],
        env=os.environ | {"PATCHTOLL_HOME": str(home.absolute()), "LANGUAGE": "en"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        raise click.ClickException(done.stderr.decode(errors="replace"))
    return json.loads(done.stdout)


def report(comparison: Any, checks: Sequence[tuple[str, str, bool]]) -> None:
    """Prints the ratios and each check's target and outcome. Exits with 1 if one is missed."""
    ratios = Table("Test", "Mode", "Ratio", "Range", "Verdict", title=comparison["headline"])
    for row in (*comparison["overall"], *comparison["items"]):
        if row["low"]:
            figures = f"{row['ratio']:.3f}", f"{row['low']:.3f}–{row['high']:.3f}"
            ratios.add_row(row.get("test", "overall"), row["mode"], *figures, row["verdict"])
    outcomes = Table("Target", "Seen", "Met")
    for target, seen, met in checks:
        outcomes.add_row(target, seen, "yes" if met else "NO")
    Console(width=110, markup=False).print(ratios, outcomes)
    if not all(met for _target, _seen, met in checks):
        sys.exit(1)
