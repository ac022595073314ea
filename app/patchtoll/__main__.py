"""Where `patchtoll` and `python -m patchtoll` start."""

import sys

from patchtoll.detect import child
from patchtoll.errors import CancelledError


def main() -> None:
    """Imports inside the guard, so that an early Ctrl-C prints no traceback either."""
    try:
        if sys.argv[1:] == [child.OPTION]:
            child.answer()
            return
        from patchtoll.cli import main as command_line

        command_line.main()
    except KeyboardInterrupt:
        sys.exit(CancelledError.exit_status)


if __name__ == "__main__":
    main()
