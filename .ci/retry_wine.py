"""Runs a command, and again only if it failed because Wine could not start a process.

Wine 8 fails the odd start with "Internal error", and the tests start thousands of processes.
With pytest's --junitxml=FILE among the arguments, every failed test must say so.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from defusedxml import ElementTree

_SIGN = "Internal error"
_MOST_RETRIES = 3
_REPORT_OPTION = "--junitxml="


def wine_is_to_blame(output: str, report: Path | None) -> bool:
    if report is None or not report.exists():
        return _SIGN in output
    failures = [
        ElementTree.tostring(case, encoding="unicode")
        for case in ElementTree.parse(report).iter("testcase")
        if case.find("failure") is not None or case.find("error") is not None
    ]
    return bool(failures) and all(_SIGN in failure for failure in failures)


def run(command: list[str]) -> int:
    named = (word for word in command if word.startswith(_REPORT_OPTION))
    report = next((Path(word.removeprefix(_REPORT_OPTION)) for word in named), None)
    retries = 0
    while True:
        if report:
            report.unlink(missing_ok=True)
        # Not a pipe: Wine can leave part of a killed process behind, which would hold it open.
        with tempfile.TemporaryFile() as log:
            done = subprocess.run(command, stdout=log, stderr=subprocess.STDOUT)
            log.seek(0)
            print(output := log.read().decode(errors="replace"), end="")
        if not done.returncode or retries == _MOST_RETRIES or not wine_is_to_blame(output, report):
            print(f"Retries after Wine failed to start a process: {retries}")
            return done.returncode
        retries += 1


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:]))
