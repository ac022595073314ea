"""What other people's programs inherit from us: the user's own settings, and none of ours."""

import os
import sys

# Names of variables that the app set for its own sake, separated by commas.
OWN_VARIABLES = "PATCHTOLL_OWN_VARIABLES"
# PyInstaller points these at its own libraries and keeps the user's value in NAME_ORIG.
_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def set_own_variable(name: str, value: str) -> None:
    """For the app's sake, unless the user has set it. The user's commands will not see it."""
    if name not in os.environ:
        os.environ[name] = value
        os.environ[OWN_VARIABLES] = f"{os.environ.get(OWN_VARIABLES, '')},{name}"


def user_environment() -> dict[str, str]:
    """The environment as it was before the app, or its frozen bundle, changed it."""
    own = {OWN_VARIABLES, *os.environ.get(OWN_VARIABLES, "").split(",")}
    environment = {name: value for name, value in os.environ.items() if name not in own}
    bundle = getattr(sys, "_MEIPASS", None)
    return _without_bundle(environment, bundle) if bundle else environment


def _without_bundle(environment: dict[str, str], bundle: str) -> dict[str, str]:
    for name in _LIBRARY_PATHS:
        if (original := environment.pop(f"{name}_ORIG", None)) is not None:
            environment[name] = original
    cleaned = {}
    for name, value in environment.items():
        parts = [
            part
            for part in value.split(os.pathsep)
            if not (part + os.sep).startswith(bundle + os.sep)
        ]
        if parts and not name.startswith(("_PYI_", "_MEIPASS")):
            cleaned[name] = os.pathsep.join(parts)
    return cleaned
