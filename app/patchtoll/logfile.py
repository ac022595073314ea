"""The log that a user can send with a problem report."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from patchtoll import __version__
from patchtoll.i18n import _
from patchtoll.plain_text import printable
from patchtoll.store.files import data_folder


class _PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text, home = printable(super().format(record)), Path.home()
        return text.replace(str(home), "~") if home.name else text


class _QuietHandler(RotatingFileHandler):
    """A log that cannot be written must not disturb the work."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            path().parent.mkdir(parents=True, exist_ok=True)
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        pass


def path() -> Path:
    return data_folder() / "patchtoll.log"


def start() -> None:
    handler = _QuietHandler(path(), maxBytes=500_000, backupCount=1, encoding="utf-8", delay=True)
    layout = f"%(asctime)s {__version__} %(levelname)s %(name)s: %(message)s"
    handler.setFormatter(_PrivateFormatter(layout))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("patchtoll").setLevel(logging.INFO)


def unexpected_text(error: BaseException) -> str:
    message = _("Unexpected error: {cause}. Details are in {file}.")
    return message.format(cause=repr(error), file=path())
