"""Do we measure the machine, and not ourselves? Alternates our tests with fio, iperf3 and mbw.

Needs Linux and those three programs. Ends with status 1 if a ratio is more than 15% from 1.
"""

import argparse
import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from patchtoll.bundle import runner_path
from patchtoll.measure.jobs import Sample, SampleError
from patchtoll.measure.runner import parse_answer
from patchtoll.store.files import data_folder

TOLERANCE = 0.15
MIB = 2**20
LOOPBACK = "127.0.0.1"
LIMIT_S = 30
FIO_MS = 300


@dataclass(frozen=True)
class Pairing:
    title: str
    ours: Callable[[], float]
    theirs: Callable[[], float]


def our_sample(folder: Path, test: str, **arguments: int) -> Sample:
    pairs = [f"{key}={value}" for key, value in arguments.items()]
    command = [str(runner_path("suites")), "run", test, *pairs]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=LIMIT_S, check=False)
    return parse_answer(done.stdout, done.returncode)


def ours(folder: Path, test: str, **arguments: int) -> Callable[[], float]:
    return lambda: our_sample(folder, test, **arguments).value


def output_of(command: str, folder: Path | None = None) -> str:
    return subprocess.check_output(command.split(), cwd=folder, text=True, timeout=LIMIT_S)


def fio_iops(folder: Path, depth: int) -> float:
    """Reads the very file that our test laid out."""
    report = output_of(
        "fio --name=peer --filename=disk-plain --readonly --rw=randread --bs=4k --direct=1 "
        f"--ioengine={'libaio' if depth > 1 else 'psync'} --iodepth={depth} --norandommap "
        f"--randrepeat=0 --time_based --runtime={FIO_MS}ms --output-format=json",
        folder,
    )
    return float(json.loads(report[report.index("{") :])["jobs"][0]["read"]["iops"])


def fio_pairings(folder: Path) -> Iterator[Pairing]:
    if our_sample(folder, "disk-random-read", ms=1).metrics["cached"]:
        sys.exit("The cache cannot be bypassed in this folder. Choose another with --dir.")
    for depth in (1, 32):
        yield Pairing(
            f"4 KiB random reads, {depth} at once (IOPS)",
            ours(folder, "disk-read-depth", depth=depth, ms=FIO_MS),
            partial(fio_iops, folder, depth),
        )


def iperf3_mb_per_s() -> float:
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    command = f"iperf3 --server --one-off --forceflush --bind {LOOPBACK} --port {port}"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any("listening" in line for line in server.stdout or ()):
                sys.exit("iperf3's server did not start.")
            # Our sockets do not hold small segments back either, which alone is worth a tenth.
            options = f"--port {port} --time 1 --no-delay --json"
            report = output_of(f"iperf3 --client {LOOPBACK} {options}")
        finally:
            server.kill()
    return float(json.loads(report)["end"]["sum_received"]["bits_per_second"]) / 8e6


def iperf3_pairings(folder: Path) -> Iterator[Pairing]:
    title = "TCP over loopback, 128 KiB writes (MB/s)"
    yield Pairing(title, ours(folder, "tcp-throughput", ms=500), iperf3_mb_per_s)


def mbw_mb_per_s(array_mib: int) -> float:
    """mbw counts each byte once. We count it as read and as written, as STREAM does."""
    report = output_of(f"mbw -q -n 12 -t0 {array_mib}")
    return 2 * float(re.findall(r"Copy: ([0-9.]+) MiB/s", report)[-1]) * MIB / 1e6


def mbw_pairings(folder: Path) -> Iterator[Pairing]:
    array_mib = int(our_sample(folder, "memory-copy", ms=1).metrics["array_bytes"]) // MIB
    yield Pairing(
        f"Memory copy, {array_mib} MiB arrays (MB/s)",
        ours(folder, "memory-copy", ms=200),
        partial(mbw_mb_per_s, array_mib),
    )


PEERS = {"fio": fio_pairings, "iperf3": iperf3_pairings, "mbw": mbw_pairings}


def alternate(pairing: Pairing, rounds: int) -> list[tuple[float, float]]:
    """Each side goes first in turn, so that a drift favours neither."""
    figures = []
    for number in range(rounds):
        sides = (pairing.ours, pairing.theirs)[:: -1 if number % 2 else 1]
        measured = {side: side() for side in sides}
        figures.append((measured[pairing.ours], measured[pairing.theirs]))
    return figures


def is_close(peer: str, pairing: Pairing, rounds: int) -> bool:
    """Prints the medians, and the quartiles of the rounds' ratios."""
    figures = alternate(pairing, rounds)
    low, ratio, high = quantiles([our / their for our, their in figures], method="inclusive")
    our, their = (median(side) for side in zip(*figures, strict=True))
    close = abs(ratio - 1) <= TOLERANCE
    print(
        f"{pairing.title:42} {peer:7} {our:9,.0f} {their:9,.0f} {ratio:6.2f}  "
        f"{low:.2f}–{high:.2f}{'' if close else f'  outside {TOLERANCE:.0%}'}",
        flush=True,
    )
    return close


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PEERS, action="append", help="one peer; may be repeated")
    parser.add_argument("--rounds", type=int, default=15, help="pairs of samples (default: 15)")
    parser.add_argument("--dir", type=Path, help="a folder on the disk to read from")
    options = parser.parse_args()
    peers = options.only or list(PEERS)
    if options.rounds < 2:
        parser.error("--rounds must be at least 2")
    if missing := [peer for peer in peers if not shutil.which(peer)]:
        parser.error(f"install {' and '.join(missing)} first")
    data_folder().mkdir(parents=True, exist_ok=True)

    print(f"{'Test':42} {'Peer':7} {'Ours':>9} {'Theirs':>9} {'Ratio':>6}  Middle half")
    with tempfile.TemporaryDirectory(prefix="peers-", dir=options.dir or data_folder()) as folder:
        verdicts = [
            is_close(peer, pairing, options.rounds)
            for peer in peers
            for pairing in PEERS[peer](Path(folder))
        ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.SubprocessError, SampleError) as error:
        sys.exit(f"The study could not finish: {error}")
