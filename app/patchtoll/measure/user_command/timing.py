"""Times a command of the user's. Nothing that names it, or that it prints, reaches the run file."""

import hashlib
import logging
import os
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import IO

from patchtoll.catalogue.spec import Metric
from patchtoll.catalogue.suite_tests import COMMAND_TEST
from patchtoll.environment import user_environment
from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.measure.jobs import Bench, Job, Sample, SampleError, Stage, Turn
from patchtoll.measure.processes import contained
from patchtoll.measure.user_command.pattern import compile_pattern, read_figure
from patchtoll.measure.user_command.usage import TreeUsage
from patchtoll.model.notes import UserCommand
from patchtoll.model.run import Better, Mode
from patchtoll.plain_text import one_line, printable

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
        _log.warning("%s ended with status %s: %s", step, status, _tail(output, _LOGGED_BYTES))
        raise SampleError("command-failed", f"{step} {_ending(status)}")
    return sample, _tail(output, _SEARCHED_BYTES)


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


def _tail(output: IO[bytes], size_bytes: int) -> str:
    output.seek(max(0, os.fstat(output.fileno()).st_size - size_bytes))
    return output.read(size_bytes).decode(errors="replace").replace("\r\n", "\n")
