"""Real runs in a guest booted with mitigations=off, then auto: is Meltdown's cost found and named?

BOOT is a command that is called as `BOOT OUT_DIR 'KERNEL SWITCHES' 'COMMAND'`. It runs COMMAND in
a Linux guest whose processor has Meltdown, and which sees this Python and can write to OUT_DIR.
"""

import shlex
import subprocess
import tempfile
from pathlib import Path

import click

from study_cli import PATCHTOLL, ask_patchtoll, report


def run_in_guest(boot: Path, folder: Path, mitigations: str, quick: bool) -> Path:
    run_file = folder / f"{mitigations}.json"
    run = shlex.join([*PATCHTOLL, "run", "--json", *(["--quick"] if quick else [])])
    command = f"{run} > {shlex.quote(str(run_file))}"
    done = subprocess.run(
        [boot.absolute(), folder, f"mitigations={mitigations}", command], capture_output=True
    )
    if done.returncode:
        raise click.ClickException((done.stdout + done.stderr).decode(errors="replace"))
    return run_file


@click.command(help=__doc__)
@click.argument("boot", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--quick", is_flag=True, help="Take quick runs.")
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the run files in this folder.")
def main(boot: Path, quick: bool, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, home = (keep or Path(scratch)).resolve(), Path(scratch, "home")
        folder.mkdir(parents=True, exist_ok=True)
        off, auto = (run_in_guest(boot, folder, state, quick) for state in ("off", "auto"))
        forward = ask_patchtoll(home, "compare", off, auto)
        reverse = ask_patchtoll(home, "compare", auto, off)
    code, message = forward["diagnosis"]["code"], forward["diagnosis"]["message"]
    report(
        forward,
        [
            ("off, then auto: slower", forward["verdict"], forward["verdict"] == "slower"),
            ("a protection changed", code, code == "protection-changed"),
            ("names Meltdown", message, "Meltdown" in message),
            ("the reverse: faster", reverse["verdict"], reverse["verdict"] == "faster"),
        ],
    )


if __name__ == "__main__":
    main()
