"""The compiled runners as the tests start them."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from patchtoll.bundle import runner_path


def shell_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


def runner_under_test(name, tmp_path_factory):
    """With PATCHTOLL_TEST_ARM64=1, the ARM64 Linux build under qemu-user."""
    if not os.environ.get("PATCHTOLL_TEST_ARM64"):
        return runner_path(name)
    folder = tmp_path_factory.mktemp("arm64")
    build = Path(__file__).parents[1] / "installer" / "build_runners.py"
    subprocess.run(
        [sys.executable, build, "--target", "aarch64-linux-musl", "--out", folder], check=True
    )
    # The runner starts itself by the name that it was given, so its copies come back here.
    program = shlex.quote(str(folder / f"patchtoll-{name}"))
    return shell_script(folder / "emulated", f'exec qemu-aarch64 -0 "$0" {program} "$@"')
