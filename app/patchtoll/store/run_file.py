"""The run file's bytes, in and out."""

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


def encode_run(run: Run) -> bytes:
    return msgspec.json.encode(run) + b"\n"


def decode_run(content: bytes | str) -> Run:
    """Raises InputError, whose message does not name the file."""
    try:
        version = _HEADER.decode(content).format
        if version > FORMAT:
            raise InputError(
                _("It is from a newer PatchToll (format {format}). Upgrade to open it.").format(
                    format=version
                )
            )
        return _checked(_RUN.decode(content))
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            _("It is damaged or is not a run file ({cause}).").format(cause=error)
        ) from None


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
