"""UnixBench's index tests, and the results that its figures become."""

from enum import IntEnum

from patchtoll.catalogue.core_tests import CORE_TESTS, IMPORTED_INDEX_TESTS
from patchtoll.importers.figures import measured
from patchtoll.model.run import Mode, Result

SOURCE = "unixbench"
SPECS = {
    spec.id: spec
    for spec in (*CORE_TESTS, *IMPORTED_INDEX_TESTS)
    if spec.id not in ("integer", "floating-point")
}


class Generation(IntEnum):
    """The `workload` of a result: figures of different generations get no verdict."""

    CURRENT = 1  # 5.x and 6.x
    V4 = 4
    WHT = 41


def unixbench_result(test: str, value: float, copies: int | None, generation: Generation) -> Result:
    """A report that does not state its copies is taken for the one-copy section."""
    return measured(
        value,
        test=test,
        mode=Mode.ALL if copies and copies > 1 else Mode.SINGLE,
        copies=copies,
        workload=int(generation),
        unit=SPECS[test].metrics[0].unit,
    )
