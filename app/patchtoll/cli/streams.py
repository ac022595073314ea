"""Standard output and error that survive a closed pipe, a full disk and any encoding."""

import errno
import io
import os
import sys
from typing import Any

from patchtoll.errors import StoreError
from patchtoll.i18n import _

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # Windows gives the second


class _Redirected(io.FileIO):
    """Drops the rest once a write fails, so that `| head` leaves the exit status its meaning."""

    holds_results = False
    _failed = False

    def write(self, data: Any, /) -> int:
        if self._failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self._failed = True
            if self.holds_results and error.errno not in _READER_LEFT:
                message = _("Cannot write the output: {cause}.").format(cause=error.strerror)
                raise StoreError(message) from None
            return len(data)


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # a Windows program without a console
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115, PTH123
        elif stream is not getattr(sys, f"__{name}__"):  # whoever embeds us chose it
            continue
        elif stream.isatty():
            stream.reconfigure(errors="replace")
        else:
            stream.flush()
            raw = _Redirected(stream.fileno(), "w", closefd=False)
            raw.holds_results = name == "stdout"
            text = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "replace", line_buffering=True)
            setattr(sys, name, text)
