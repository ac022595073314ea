"""Are real faults named, by `check` alone and by a comparison, and a sound computer left alone?

SLOWED is a command that is called as `SLOWED FAULT=SIZE COMMAND...`, and runs COMMAND while short
sleeps end SIZE ms late (timers), each new program waits SIZE ms (scanner), a program takes SIZE% of
a core (background), or everything freezes for SIZE ms every two seconds (stalls).

python benchmarks/studies/findings.py collect SLOWED DIR [--tries N]
python benchmarks/studies/findings.py judge DIR
python benchmarks/studies/findings.py others [--boot BOOT]
"""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from study_cli import PATCHTOLL, ask_patchtoll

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
# Programs to run beside a check. Each says when it has begun, and ends by itself.
_BESIDE = {
    "memory-hog": """import psutil, time
held = b"x" * int(0.55 * psutil.virtual_memory().total)
print(flush=True), time.sleep(60)""",
    "background-disk": """import os, time
file, block = os.open("busy", os.O_WRONLY | os.O_CREAT | os.O_SYNC), os.urandom(4 << 20)
print(flush=True)
for _write in range(600): os.pwrite(file, block, 0), time.sleep(0.1)""",
}
# System calls on x86-64 Linux. The baseline pays its toll on one that nothing makes.
_TOLLED_CALLS, _UNUSED_CALL = {"memory-management": 10, "folder-listing": 217}, 180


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


@main.command()
@click.option("--boot", type=click.Path(exists=True, dir_okay=False), help="As for guest.py.")
def others(boot: str | None) -> None:
    """Cause each of several other faults once. Needs x86-64 Linux, and takes half the memory."""
    table, missed = Table("Fault", "Named", "First message"), False
    with tempfile.TemporaryDirectory() as scratch:
        for wanted, found in _other_faults(Path(scratch), boot):
            codes = [each["code"] for each in found]
            missed |= wanted not in codes
            table.add_row(wanted, ", ".join(codes), found[0]["message"] if found else "")
    Console(width=110, markup=False).print(table)
    sys.exit(missed)


def _other_faults(home: Path, boot: str | None) -> Iterator[tuple[str, list[dict[str, str]]]]:
    for code, script in _BESIDE.items():
        with subprocess.Popen(
            [sys.executable, "-c", script], cwd=home, stdout=subprocess.PIPE
        ) as fault:
            try:
                assert fault.stdout and fault.stdout.readline()
                yield code, ask_patchtoll(home, "check")["findings"]
            finally:
                fault.kill()
    toll = sys.executable, str(Path(__file__).with_name("toll.py")), "--heavy-on"
    for code, call in _TOLLED_CALLS.items():
        for number in (_UNUSED_CALL, call):
            ask_patchtoll(home / code, "run", "--suite=probes", under=(*toll, str(number)))
        yield code, ask_patchtoll(home / code, "compare")["diagnosis"]["causes"]
    if boot:
        answer = home / "guest.json"
        check = f"{shlex.join([*PATCHTOLL, 'check', '--json'])} > {shlex.quote(str(answer))}"
        subprocess.run([boot, home, "clocksource=hpet", check], capture_output=True, check=True)
        yield "slow-clock-source", json.loads(answer.read_bytes())["findings"]


if __name__ == "__main__":
    main()
