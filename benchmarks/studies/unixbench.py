"""Sets the ten OS tests beside UnixBench's, with one copy, alternating. Linux only.

Give it the UnixBench folder of a built copy of github.com/kdlucas/byte-unixbench.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from patchtoll.catalogue.tests import TESTS
from patchtoll.measure.cpus import allowed_cpus
from patchtoll.measure.jobs import Bench, Turn
from patchtoll.measure.plan import NORMAL, core_job
from patchtoll.measure.processes import contained, wait_for
from patchtoll.model.figures import summarize

TOLERANCE = 0.15
SAMPLES = 20
# UnixBench's programs, with the seconds that each runs for. Its file test sleeps 11 s more.
PROGRAMS = {
    "syscall": "syscall 1",
    "pipe": "pipe 1",
    "context-switch": "context1 1",
    "execl": "execl 2",
    "process-creation": "spawn 1",
    "shell-1": "looper 1 {pgms}/multi.sh 1",
    "shell-8": "looper 2 {pgms}/multi.sh 8",
    "file-copy-256": "fstime -c -t 3 -d . -b 256 -m 500",
    "file-copy-1024": "fstime -c -t 3 -d . -b 1024 -m 2000",
    "file-copy-4096": "fstime -c -t 3 -d . -b 4096 -m 8000",
}


def their_rate(test: str, pgms: Path, bench: Bench) -> float:
    program, *arguments = (word.format(pgms=pgms) for word in PROGRAMS[test].split())
    # Ours pins its pair to the first usable CPU.
    cpus = (allowed_cpus() or ())[:1] if test == "context-switch" else None
    environment = {"PATH": "/usr/bin:/bin", "LC_ALL": "C", "UB_BINDIR": str(pgms)}
    with contained(
        [str(pgms / program), *arguments],
        cpus,
        cwd=bench.scratch,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        started = time.monotonic()
        output = wait_for(process, bench, 120).decode(errors="replace")
        elapsed_s = time.monotonic() - started
    found = re.findall(r"^COUNT\|(\d+)\|(\d+)\|", output, re.MULTILINE)
    if not found:
        sys.exit(f"UnixBench's {program} gave no count: {output}")
    count, per_s = map(int, found[-1])  # the file test prints its unscored phases first
    return count * per_s / elapsed_s if per_s else count  # 0 marks a count that is a rate already


def our_rate(test: str, bench: Bench) -> float:
    turn = Turn(job=core_job(TESTS[test]), bench=bench, seconds=NORMAL.sample_s)
    return summarize([turn.job.sampler(turn).value for _sample in range(SAMPLES)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unixbench", type=Path, help="the folder that holds pgms/ and testdir/")
    parser.add_argument("--pairs", type=int, default=3, help="alternations for each test")
    parser.add_argument("--tests", nargs="+", choices=list(PROGRAMS), default=list(PROGRAMS))
    parser.add_argument("--dir", default=os.curdir, help="where the scratch files go")
    options = parser.parse_args()
    root = options.unixbench.resolve()
    if not (root / "pgms" / "syscall").is_file():
        parser.error(f"{root} has no pgms/syscall: run make there first")

    print(f"{'Test':18}{'UnixBench':>12}{'PatchToll':>12}  Unit  Ratio  (each pair)")
    misses = 0
    with tempfile.TemporaryDirectory(dir=options.dir) as folder:
        bench = Bench(scratch=Path(folder).resolve())
        shutil.copy(root / "testdir" / "sort.src", folder)
        for test in options.tests:
            theirs, ours = [], []
            for _pair in range(options.pairs):
                theirs.append(their_rate(test, root / "pgms", bench))
                ours.append(our_rate(test, bench))
            ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
            misses += abs(median(ratios) - 1) > TOLERANCE
            print(
                f"{test:18}{median(theirs):12,.0f}{median(ours):12,.0f}  "
                f"{TESTS[test].metrics[0].unit:5}{median(ratios):6.2f}  "
                f"({', '.join(f'{ratio:.2f}' for ratio in ratios)})",
                flush=True,
            )
    print(f"{len(options.tests) - misses} of {len(options.tests)} are within {TOLERANCE:.0%}.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
