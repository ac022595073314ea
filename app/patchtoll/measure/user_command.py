"""Times a command of the user's. Nothing that names it, or that it prints, reaches the run file."""

import hashlib
import logging
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Self

import psutil

from patchtoll.catalogue.spec import Metric
from patchtoll.catalogue.suite_tests import COMMAND_TEST
from patchtoll.environment import user_environment
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.measure.jobs import Bench, Job, Sample, SampleError, Stage, Turn
from patchtoll.measure.processes import contained
from patchtoll.model.notes import UserCommand
from patchtoll.model.numbers import LARGEST_FIGURE, SMALLEST_FIGURE
from patchtoll.model.run import Better, Mode
from patchtoll.plain_text import one_line, printable
from patchtoll.programs import CONSOLE_ENCODING

_NUMBER = re.compile(r"-?(?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED_BY_COMMAS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+,[0-9]+")

# Listing processes is dear. After each look we rest this many times as long as it took.
_REST_FACTOR = 200

MAX_REPEATS = 100
_LOOK_EVERY_S = 0.1
_GUESS_S = 1  # until the first repeat shows how long it takes
_SEARCHED_BYTES = 2**20
_LOGGED_BYTES = 2000
_MAX_OUTPUT_BYTES = 100 * 10**6
_STATUS_MEANINGS = {
    126: "a program could not be started",
    127: "a program was not found",
    9009: "a program was not found",  # cmd.exe
}
_log = logging.getLogger(__name__)


def compile_pattern(pattern: str) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(pattern, re.MULTILINE)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        message = _("The pattern is not a valid regular expression: {cause}.")
        raise InputError(message.format(cause=error)) from None


def read_figure(pattern: str, output: str) -> float:
    """The number in the last match: in its first group, if the pattern has any."""
    matches = list(compile_pattern(pattern).finditer(output))
    if not matches:
        message = "the pattern matched nothing in the command's output"
        if "\N{REPLACEMENT CHARACTER}" in output and not pattern.isascii():
            message += ", which is not UTF-8: write .+ for its words outside ASCII"
        raise SampleError("no-figure", message)
    text = next((group for group in matches[-1].groups() if group), matches[-1][0])
    numbers = _NUMBER.findall(text)
    if len(numbers) > 1:
        raise SampleError("no-figure", "the pattern matched several numbers: put one in brackets")
    figure = _parse(numbers[0]) if numbers else None
    if figure is None or not SMALLEST_FIGURE <= figure <= LARGEST_FIGURE:
        raise SampleError("no-figure", "the pattern's match held no number above zero")
    return figure


def _parse(number: str) -> float | None:
    if _GROUPED_BY_COMMAS.fullmatch(number):
        number = number.replace(",", "")
    elif _GROUPED_BY_POINTS.fullmatch(number):
        number = number.replace(".", "")
    try:
        return float(number.replace(",", "."))
    except ValueError:
        return None


if sys.platform == "win32":
    from patchtoll.measure.command_job import CommandJob as _CpuMeter

else:
    import resource

    class _CpuMeter:
        """The command is the only child that we reap meanwhile."""

        def __init__(self, pid: int) -> None:
            self._before_s = self._children_s()

        @staticmethod
        def _children_s() -> float:
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            return usage.ru_utime + usage.ru_stime

        def seconds(self) -> float | None:
            return self._children_s() - self._before_s

        def close(self) -> None:
            """It holds nothing."""


class TreeUsage:
    """The CPU time and memory of a command and all that it starts.

    Memory is sampled, so a command that ends before the first look has no figure.
    """

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._meter = _CpuMeter(pid)
        self._next_look = 0.0
        self.peak_memory_bytes: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._meter.close()

    def cpu_s(self) -> float | None:
        return self._meter.seconds()

    def look(self) -> None:
        if (began := time.perf_counter()) < self._next_look:
            return
        memory_bytes = 0
        with suppress(psutil.Error, OSError):
            root = psutil.Process(self._pid)
            for process in (root, *root.children(recursive=True)):
                with suppress(psutil.Error):
                    memory_bytes += process.memory_info().rss
        self.peak_memory_bytes = max(self.peak_memory_bytes or 0, memory_bytes) or None
        self._next_look = began + (time.perf_counter() - began) * _REST_FACTOR


def command_id(command: UserCommand) -> str:
    """Equal for the same work, whatever the repeat count, so that its results pair."""
    higher = bool(command.pattern) and command.higher_is_better
    facts = (command.command, command.prepare, command.pattern, command.folder)
    text = "\0".join([*(fact or "" for fact in facts), str(higher)])
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]


def check_command(command: UserCommand) -> None:
    """Raises InputError for a command that cannot be run or kept."""
    if not command.command.strip():
        raise InputError(_("The command is empty."))
    for text in (command.command, command.prepare, command.pattern, command.folder):
        if text and printable(text) != text:
            message = _("“{text}” holds a character that cannot be used in a command.")
            raise InputError(message.format(text=one_line(text)))
    if not 1 <= command.repeats <= MAX_REPEATS:
        raise InputError(_("The repeat count must be 1 to {most}.").format(most=MAX_REPEATS))
    if command.pattern:
        compile_pattern(command.pattern)
    elif command.higher_is_better:
        raise InputError(_("Higher can be better only for a figure that a pattern reads."))
    if command.folder and not os.path.isdir(command.folder):
        message = _("The command's folder {folder} does not exist.")
        raise InputError(message.format(folder=command.folder))


def command_stage(command: UserCommand) -> Stage:
    check_command(command)
    spec = COMMAND_TEST
    if command.pattern:
        better = Better.HIGHER if command.higher_is_better else Better.LOWER
        spec = replace(spec, metrics=(Metric(id="figure", unit="", better=better),))
    job = Job(
        spec=spec,
        sampler=partial(_command_sample, command),
        mode=Mode.FIXED,
        params={"command_id": command_id(command)},
        needs_scratch=True,
    )
    return Stage(
        jobs=(job,),
        rounds=command.repeats,
        sample_s=0,
        expected_s=command.repeats * _GUESS_S,
        limit_s=None,
    )


def _command_sample(command: UserCommand, turn: Turn) -> Sample:
    # What the prepare step leaves running, such as a server, lives until the command has ended.
    with ExitStack() as stack:
        run = partial(_run, stack, turn.bench, command.folder)
        if command.prepare:
            run("the prepare step", command.prepare, keep_output=False)
        sample, output = run("the command", command.command, keep_output=bool(command.pattern))
    return (
        replace(sample, value=read_figure(command.pattern, output)) if command.pattern else sample
    )


def _run(
    stack: ExitStack, bench: Bench, folder: str | None, step: str, line: str, keep_output: bool
) -> tuple[Sample, str]:
    # A file, not a pipe: draining a pipe would keep us busy while the command is timed.
    output = stack.enter_context(tempfile.TemporaryFile("a+b", 0, dir=bench.scratch))  # noqa: SIM115
    process = stack.enter_context(
        contained(
            line,
            bench.cpus,
            shell=True,
            cwd=folder or None,
            env=user_environment(),
            stdout=output if keep_output else subprocess.DEVNULL,
            stderr=output,
        )
    )
    sample = _time(process, bench, output, step)
    if status := process.returncode:
        complaint = _tail(output, _LOGGED_BYTES, CONSOLE_ENCODING)  # often the shell's own
        _log.warning("%s ended with status %s: %s", step, status, complaint)
        raise SampleError("command-failed", f"{step} {_ending(status)}")
    return sample, _tail(output, _SEARCHED_BYTES, "utf-8")


def _time(process: "subprocess.Popen[bytes]", bench: Bench, output: IO[bytes], step: str) -> Sample:
    started = time.perf_counter()
    ended: list[float] = []

    def await_end() -> None:
        process.wait()
        ended.append(time.perf_counter())

    # Waiting with a time limit polls, which would blur the moment of the end.
    waiter = threading.Thread(target=await_end, daemon=True)
    with TreeUsage(process.pid) as usage:
        waiter.start()
        waiter.join(_LOOK_EVERY_S)
        while waiter.is_alive():
            bench.stop_if_cancelled()
            if os.fstat(output.fileno()).st_size > _MAX_OUTPUT_BYTES:
                limit = _MAX_OUTPUT_BYTES // 10**6
                raise SampleError("too-much-output", f"{step} printed more than {limit} MB")
            usage.look()
            waiter.join(_LOOK_EVERY_S)
        seconds, cpu_s = ended[0] - started, usage.cpu_s()
    return Sample(
        value=seconds,
        cpu_cores=None if cpu_s is None else cpu_s / seconds,
        peak_memory_bytes=usage.peak_memory_bytes,
    )


def _ending(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status}"
    meaning = _STATUS_MEANINGS.get(status)
    return f"ended with status {status}" + (f": {meaning}" if meaning else "")


def _tail(output: IO[bytes], size_bytes: int, encoding: str) -> str:
    output.seek(max(0, os.fstat(output.fileno()).st_size - size_bytes))
    return output.read(size_bytes).decode(encoding, "replace").replace("\r\n", "\n")
