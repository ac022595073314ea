"""The spread assumed until a computer's history says otherwise.

Spreads are standard deviations of logarithms, so 0.03 is about 3%.
"""

from functools import lru_cache
from typing import NamedTuple

from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import baseline_of, group_of
from patchtoll.model.run import ResultKey, Run


class Likeness(NamedTuple):
    """How closely the noise of two results is assumed to move together."""

    same_group: float
    other_group: float  # among the index tests, which share their rounds
    other_mode: float  # a factor on either


# One copy and all copies are measured half a minute apart, but on the same day.
WITHIN_A_DAY = Likeness(same_group=0.9, other_group=0.82, other_mode=0.6)
BETWEEN_DAYS = Likeness(same_group=0.75, other_group=0.5, other_mode=0.95)

# Noise comes in spells longer than a run, so this much of the samples' spread never averages out.
LASTING_SHARE = 0.65
MOST_LASTING_SPREAD = 0.2  # or twice the day spread: wilder samples are mostly stray ones
LEAST_RUN_SPREAD = 0.005
# A few samples, or a few seconds, can all fall in one spell and agree by chance.
FEW_SAMPLES = 8
FEW_SAMPLES_SPREAD = 0.24  # over their count
QUICK_RUN_SPREAD = 0.07
REBUILT_RUNNER_SPREAD = 0.04  # another build lays its code out differently

# Imports: UnixBench averages minutes of passes, while other tools' figures may be one short try.
IMPORTED_INDEX_SPREAD = 0.025
IMPORTED_SPREAD = 0.05

_DAY_SPREADS = {
    Group.COMPUTE: 0.03,
    Group.CALLS: 0.03,
    Group.PROGRAMS: 0.06,
    Group.CACHED_FILES: 0.05,
    Group.KERNEL: 0.06,
    Group.SPECULATION: 0.06,
    Group.MEMORY: 0.07,
    Group.COMMAND: 0.06,
    Group.NETWORK: 0.10,
    Group.DATABASE: 0.10,
    Group.DISK: 0.12,
    Group.SMALL_FILES: 0.12,
    Group.OTHER: 0.08,
}
# Both depend on where the scheduler puts two programs.
_SWITCHING_SPREADS = {"context-switch": 0.04, "thread-wakeup": 0.12}
_LEAST_SUITE_SPREAD = 0.06
# Such a working set may just fit a cache that others share. Its delay triples when it does not.
_CACHE_EDGE_BYTES, _CACHE_EDGE_SPREAD = (512 * 2**10, 128 * 2**20), 0.33
_METRIC_FACTORS = {"latency-p50": 1.25, "latency-p99": 3.5}
_FILE_GROUPS = frozenset({Group.CACHED_FILES, Group.DISK, Group.SMALL_FILES})


def day_spread(key: ResultKey) -> float:
    spread = _SWITCHING_SPREADS.get(key.test) or _DAY_SPREADS[group_of(key.test)]
    if not baseline_of(key):
        spread = max(spread, _LEAST_SUITE_SPREAD)
    size = dict(key.params).get("working_set_bytes")
    if isinstance(size, int) and _CACHE_EDGE_BYTES[0] <= size <= _CACHE_EDGE_BYTES[1]:
        spread = _CACHE_EDGE_SPREAD
    return spread * _METRIC_FACTORS.get(key.metric, 1)


def spread_without_samples(key: ResultKey, run: Run) -> float:
    """A publisher's stated error is read as a 95% bound on each figure."""
    if run.stated_error:
        return run.stated_error / 2
    if run.measured_by_us:
        return day_spread(key)
    spread = IMPORTED_INDEX_SPREAD if baseline_of(key) else IMPORTED_SPREAD
    return spread * _METRIC_FACTORS.get(key.metric, 1)


@lru_cache(maxsize=256)
def is_file_test(test: str) -> bool:
    return group_of(test) in _FILE_GROUPS
