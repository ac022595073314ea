"""Every test that PatchToll knows, in the order that screens show them."""

from collections.abc import Iterable, Mapping

from patchtoll.catalogue.core_tests import CLOCK_SPEED, IMPORTED_INDEX_TESTS
from patchtoll.catalogue.spec import Group, TestSpec
from patchtoll.catalogue.suites import COMMAND_TEST, SUITES
from patchtoll.model.figures import figure_of, geometric_mean
from patchtoll.model.run import Index, Mode, Result, ResultKey

_SUITE_TESTS = [spec for suite in SUITES.values() for spec in suite.tests]
TESTS: dict[str, TestSpec] = {
    spec.id: spec for spec in (*_SUITE_TESTS, *IMPORTED_INDEX_TESTS, CLOCK_SPEED, COMMAND_TEST)
}
CLOCK = CLOCK_SPEED.id


def group_of(test: str) -> Group:
    spec = TESTS.get(test)
    return spec.group if spec else Group.OTHER


def is_file_test(test: str) -> bool:
    return group_of(test) in (Group.CACHED_FILES, Group.DISK, Group.SMALL_FILES)


def is_index_test(key: ResultKey) -> bool:
    return reference_of(key) is not None


def reference_of(key: ResultKey) -> float | None:
    """None for a result that stays out of the index."""
    spec = TESTS.get(key.test)
    return spec.reference if spec and key.metric == "rate" and not key.params else None


def index_value(figures: Mapping[ResultKey, float]) -> float | None:
    """UnixBench's formula: the geometric mean of 10 x figure / reference."""
    scores = [10 * figure / base for key, figure in figures.items() if (base := reference_of(key))]
    return geometric_mean(scores) if scores else None


def indexes_of(results: Iterable[Result]) -> tuple[Index, ...]:
    figures: dict[tuple[Mode, int | None], dict[ResultKey, float]] = {}
    for result in results:
        if is_index_test(result.key) and (figure := figure_of(result)):
            figures.setdefault((result.mode, result.copies), {})[result.key] = figure
    return tuple(
        Index(mode=mode, copies=copies, value=index_value(of), tests=tuple(key.test for key in of))
        for (mode, copies), of in figures.items()
    )
