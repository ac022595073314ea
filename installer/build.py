"""Builds this system's packages and wheel into dist/, setting itself up first."""

import argparse
import sys
from pathlib import Path

import environment

_LARGEST_DOWNLOAD_MB = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--windows-python",
        metavar="COMMAND",
        help="on Linux, build Windows' packages with this command, which runs a Windows Python "
        "under Wine that has the package's dependencies and its `package` extra",
    )
    options = parser.parse_args()
    if Path(sys.prefix).resolve() != environment.VENV.resolve():
        environment.prepare("package")
        environment.hand_over(sys.argv)

    import build_runners
    from packages import freeze, linux, macos, windows

    target = "x86_64-windows-gnu" if options.windows_python else build_runners.host_target()
    system = windows if "-windows" in target else macos if "-macos" in target else linux
    system.require_tools()
    frozen = freeze.freeze(target, options.windows_python or sys.executable)
    sizes_mb = {package: package.stat().st_size / 1e6 for package in system.package(frozen)}
    for package, size_mb in sizes_mb.items():
        print(f"{package.relative_to(environment.ROOT)}  {size_mb:.1f} MB")
    if max(sizes_mb.values()) > _LARGEST_DOWNLOAD_MB:
        sys.exit(f"A download is over {_LARGEST_DOWNLOAD_MB} MB. See installer/packages/trim.py.")


if __name__ == "__main__":
    main()
