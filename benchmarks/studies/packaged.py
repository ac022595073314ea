"""Shows that a packaged PatchToll measures as this checkout does, and times its start."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import click

from study_cli import ask_patchtoll, report

_LEAKS = "env | grep -c -e _PYI -e _MEI -e _internal -e OPENBLAS | sed 's/^/1./'"
_WINDOW_TARGET_S = 2


def ask_package(program: Path, home: Path, *arguments: str) -> Any:
    environment = os.environ | {"PATCHTOLL_HOME": str(home)}
    command = [str(program), *arguments, "--json"]
    return json.loads(subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL))


def leaked_variables(program: Path, home: Path) -> int:
    """The user's command prints 1.N for N of the bundle's variables, as a figure cannot be 0."""
    asked = ("--tests", "command", "--command", _LEAKS, "--pattern", r"(1\.\d+)", "--repeat", "1")
    [result] = ask_package(program, home, "run", "--no-wait", *asked)["results"]
    return int(f"{result['value']:.1f}"[2])


def seconds_to_window(program: Path, home: Path) -> float:
    began = time.monotonic()
    with subprocess.Popen([program], env=os.environ | {"PATCHTOLL_HOME": str(home)}) as app:
        search = ["xdotool", "search", "--onlyvisible", "--pid", str(app.pid)]
        while subprocess.run(search, capture_output=True).returncode:
            if app.poll() is not None:
                raise click.ClickException("The packaged app ended before its window appeared.")
            time.sleep(0.02)
        seconds = time.monotonic() - began
        app.terminate()
    return seconds


@click.command(help=__doc__)
@click.argument("program", type=click.Path(exists=True, path_type=Path))
@click.option("--pairs", default=3, help="How many quick runs each takes, in turn.")
def main(program: Path, pairs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, quick = Path(folder), ("run", "--quick", "--no-wait")
        sides, hashes = [], set()
        for _pair in range(pairs):
            source, packaged = ask_patchtoll(home, *quick), ask_package(program, home, *quick)
            sides += ["--before", source["id"], "--after", packaged["id"]]
            hashes |= {source["runners"]["core"], packaged["runners"]["core"]}
        comparison = ask_patchtoll(home, "compare", *sides)
        verdict = comparison["verdict"]
        checks = [
            ("no change found", verdict, verdict in ("unchanged", "unclear")),
            ("one runner binary", str(len(hashes)), len(hashes) == 1),
        ]
        if sys.platform != "win32":
            leaks = leaked_variables(program, home / "leaks")
            checks.append(("no variable leaks into a timed command", str(leaks), not leaks))
        if os.environ.get("DISPLAY") and shutil.which("xdotool"):
            wait_s = statistics.median(seconds_to_window(program, home) for _try in range(3))
            checks.append(("the window within 2 s", f"{wait_s:.2f} s", wait_s <= _WINDOW_TARGET_S))
    report(comparison, checks)


if __name__ == "__main__":
    main()
