"""UnixBench's index tests, and the results that its figures become."""

import re
import unicodedata
from enum import IntEnum

from patchtoll.catalogue.core_tests import CORE_TESTS, IMPORTED_INDEX_TESTS
from patchtoll.importers.figures import measured
from patchtoll.model.run import Mode, Result

SOURCE = "unixbench"
_SPECS = {
    spec.id: spec
    for spec in (*IMPORTED_INDEX_TESTS, *CORE_TESTS)
    if spec.id not in ("integer", "floating-point")
}
BASELINES = {spec.id: spec.reference or 0 for spec in _SPECS.values()}

# The WHT edition indexes this in place of the 4096-byte copy.
WHT_ONLY, _WHT_ONLY_NAME = "file-read-4096", "File Read 4096 bufsize 8000 maxblocks"
NAMES = {spec.id: spec.classic_name or "" for spec in _SPECS.values()} | {WHT_ONLY: _WHT_ONLY_NAME}


class Generation(IntEnum):
    """The `workload` of a result: figures of different generations get no verdict."""

    CURRENT = 1  # 5.x and 6.x
    V4 = 4
    WHT = 41


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


_IDS = {_letters(name): test for test, name in NAMES.items()}


def id_of(name: str) -> str | None:
    """Whatever its case, spacing and punctuation, and with or without its unit."""
    return _IDS.get(re.sub(r"(?:lps|lpm|mwips|kbps)$", "", _letters(name)))


def unixbench_result(test: str, value: float, copies: int | None, generation: Generation) -> Result:
    """A report that does not state its copies is taken for the one-copy section."""
    return measured(
        value,
        test=test,
        mode=Mode.ALL if copies and copies > 1 else Mode.SINGLE,
        copies=copies,
        workload=int(generation),
        unit="KBps" if test == WHT_ONLY else _SPECS[test].metrics[0].unit,
        name=_WHT_ONLY_NAME if test == WHT_ONLY else None,
    )
