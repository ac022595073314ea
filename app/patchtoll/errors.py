"""Errors that are shown to people as they are, each with its exit status."""


class PatchTollError(Exception):
    """The message says what happened and what to do next."""

    exit_status = 2
    code = "error"

    def salvaged(self) -> dict[str, object]:
        """What `--json` prints beside the error."""
        return {}


class InputError(PatchTollError):
    """Bad input, or nothing comparable."""

    code = "bad-input"


class MeasureError(PatchTollError):
    """Nothing could be measured."""

    exit_status = 3
    code = "cannot-measure"


class StoreError(PatchTollError):
    """Something could not be written, or what is stored could not be read."""

    exit_status = 3
    code = "cannot-store"


class CancelledError(PatchTollError):
    """The user stopped the work."""

    exit_status = 130
    code = "interrupted"
