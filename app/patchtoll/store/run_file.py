"""The run file's bytes, in and out."""

import re
from dataclasses import dataclass, replace
from datetime import UTC

import msgspec

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.model.run import FORMAT, Run

# Dates outside these years cannot be turned into local time on every system.
_YEARS = range(1971, 3000)


@dataclass(frozen=True)
class _Header:
    format: int


_HEADER = msgspec.json.Decoder(_Header)
_RUN = msgspec.json.Decoder(Run)
_MACHINE_ID = re.compile(rb'"machine":\{"id":(null|"\w*")')
_OPENING_BYTES = 2048


def encode_run(run: Run) -> bytes:
    return msgspec.json.encode(run) + b"\n"


def decode_run(content: bytes | str) -> Run:
    """Raises InputError, whose message does not name the file."""
    try:
        return _checked(_decoded(content))
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            _("It is damaged or is not a run file ({cause}).").format(cause=error)
        ) from None


def is_from_another_machine(path: str, machine_id: str) -> bool:
    """Told from the file's opening alone, so False also where that does not say."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than this)
            found = _MACHINE_ID.search(file.read(_OPENING_BYTES))
    except OSError:
        return False
    return found is not None and found[1] != f'"{machine_id}"'.encode()


def _decoded(content: bytes | str) -> Run:
    try:
        run = _RUN.decode(content)
    except msgspec.ValidationError:
        _refuse_newer(_HEADER.decode(content).format)  # a later format may have any shape
        raise
    # A Run has a format even if its file has none. Ours say theirs first, which saves a pass.
    stated = isinstance(content, bytes) and content.startswith(b'{"format":')
    _refuse_newer(run.format if stated else _HEADER.decode(content).format)
    return run


def _refuse_newer(version: int) -> None:
    if version > FORMAT:
        message = _("It is from a newer PatchToll (format {format}). Upgrade to open it.")
        raise InputError(message.format(format=version))


def _checked(run: Run) -> Run:
    if run.format < 1:
        raise ValueError(f"format {run.format}")
    if len({result.key for result in run.results}) < len(run.results):
        raise ValueError(_("a result appears twice"))
    if run.started is None:
        return run
    if run.started.year not in _YEARS:
        raise ValueError(_("its date is out of range"))
    return run if run.started.tzinfo else replace(run, started=run.started.replace(tzinfo=UTC))
