"""A busy loop on every core during the second run must be named, and no protection blamed."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import psutil

from study_cli import ask_patchtoll, report

# Ends by itself should this study be killed.
_LOOP = "import time\nend = time.monotonic() + 300\nwhile time.monotonic() < end: pass"


@contextmanager
def every_core_busy() -> Iterator[None]:
    loops = [
        subprocess.Popen([sys.executable, "-c", _LOOP]) for _ in range(psutil.cpu_count() or 1)
    ]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="Take quick runs.")
def main(quick: bool) -> None:
    run = ["run", "--quick"] if quick else ["run"]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        calm = ask_patchtoll(home, *run)
        with every_core_busy():
            crowded = ask_patchtoll(home, *run)
        comparison = ask_patchtoll(home, "compare")
    first, second = (each["conditions"]["other_cpu_share"] for each in (calm, crowded))
    warnings = [warning["code"] for warning in comparison["warnings"]]
    code = comparison["diagnosis"]["code"]
    report(
        comparison,
        [
            ("others use more in the second run", f"{first:.0%}, {second:.0%}", second > first),
            ("the warning `busy`", ", ".join(warnings), "busy" in warnings),
            ("no protection is blamed", code, code in ("busy", "no-change")),
        ],
    )


if __name__ == "__main__":
    main()
