"""A clear message where the system lacks a library that Qt loads."""

from collections.abc import Iterator
from contextlib import contextmanager

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.system_libraries import install_line, missing_libraries


@contextmanager
def needing_qt() -> Iterator[None]:
    try:
        yield
    except ImportError:
        require_libraries(window=False)
        raise


def require_libraries(window: bool) -> None:
    """Qt aborts the process when its window plugin cannot load, so look first."""
    if missing := missing_libraries(window):
        message = _("This system lacks libraries that Qt needs ({names}).")
        remedy = install_line(missing)
        advice = _("Run: {command}").format(command=remedy) if remedy else ""
        raise InputError(f"{message.format(names=', '.join(missing))} {advice}".strip())
