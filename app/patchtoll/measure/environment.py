"""What timed programs inherit: nothing for ours, and the user's own settings for theirs."""

import os
import random
import sys

# hyperfine's bound. The environment's size shifts the stack, which can bias a whole run.
_MAX_PADDING = 4096
# Names of variables that the app set for its own sake, separated by commas.
OWN_VARIABLES = "PATCHTOLL_OWN_VARIABLES"
# PyInstaller points these at its own libraries and keeps the user's value in NAME_ORIG.
_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def runner_environment() -> dict[str, str]:
    environment = {"PATCHTOLL_PADDING": "x" * random.randrange(1, _MAX_PADDING)}
    if sys.platform == "win32":
        environment["SYSTEMROOT"] = os.environ.get("SYSTEMROOT", r"C:\Windows")
    return environment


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
