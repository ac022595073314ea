"""Every constant of the statistics, with its evidence. docs/method.md has the formulas.

A spread is a standard deviation of logarithms for one run, so 0.03 is about 3%. "Xeon" and "EPYC"
are two shared virtual machines. No series from a laptop, or across boots, has checked these.
"""

from functools import cache
from math import expm1, log, sqrt
from statistics import NormalDist
from typing import NamedTuple

from patchtoll.catalogue.spec import Group
from patchtoll.catalogue.tests import group_of, is_index_test
from patchtoll.model.run import ResultKey, Run


class Noise(NamedTuple):
    """What is assumed of a test until a computer's history says otherwise."""

    calm: float  # between calm figures on one boot
    plain: float  # between plain figures on different days, beyond what the samples show
    # A calm figure's error where calm is scarcest, since the reference loops see neither the
    # shared cache, nor other cores, nor the middle of a long operation. It falls with the cube.
    exposure: float = 0.35


# Calm, at worst on the Xeon and the EPYC: calls 0.7%, starting a program 2%, small copies 1.1%.
# Plain: public series from fixed machines show 0.5 to 2%, and these machines up to 6% more.
_BY_GROUP = {
    Group.CALLS: Noise(0.007, 0.03, exposure=0),
    Group.COMPUTE: Noise(0.007, 0.03, exposure=0),
    Group.PROGRAMS: Noise(0.02, 0.06, exposure=0.04),
    Group.CACHED_FILES: Noise(0.02, 0.05, exposure=0.04),
    Group.SPECULATION: Noise(0.02, 0.06, exposure=0),
    Group.KERNEL: Noise(0.03, 0.06, exposure=0.15),
    Group.CLOCK: Noise(0.025, 0.025),  # both hosts move it: up to 2.3% on the EPYC
    Group.WAITS: Noise(0.2, 0.2),  # the faults that these are for multiply them tenfold
    Group.COMMAND: Noise(0.06, 0.06),
    Group.MEMORY: Noise(0.07, 0.07),
    Group.NETWORK: Noise(0.04, 0.10, exposure=0.15),
    Group.DATABASE: Noise(0.10, 0.10),
    Group.DISK: Noise(0.12, 0.12),
    Group.SMALL_FILES: Noise(0.12, 0.12),
    Group.OTHER: Noise(0.08, 0.08),
}
_BY_TEST = {
    # On the Xeon, scripts were 35% off with no calm, and 13% with a third.
    "shell-1": Noise(0.04, 0.06),
    "shell-8": Noise(0.04, 0.06),
    # These files outgrow a core's own cache: 5 to 7% and 10% on the two machines.
    "file-copy-1024": Noise(0.06, 0.06, exposure=0.15),
    "file-copy-4096": Noise(0.09, 0.08, exposure=0.15),
    "null-call": Noise(0.007, 0.06, exposure=0),
    "thread-wakeup": Noise(0.03, 0.12, exposure=0),
    "ray-tracer": Noise(0.02, 0.06),
    "linear-solve": Noise(0.03, 0.06),
    # The clocks' are guesses, for laptops. The EPYC's others spread 12 to 16%, and its shared cache
    # 33%, much of which the samples show.
    "clock-after-idle": Noise(0.3, 0.3),
    "clock-under-load": Noise(0.08, 0.08),
    "large-mappings": Noise(0.2, 0.2),
    "large-parent": Noise(0.18, 0.18),
    "cache-delay": Noise(0.2, 0.2),
    "system-copy": Noise(0.2, 0.2),
}
# Such a working set may just fit a cache that others share. Its delay triples when it does not.
_CACHE_EDGE_BYTES, _CACHE_EDGE = range(2**19, 2**27 + 1), Noise(0.33, 0.33)
# A virtual machine's neighbours can take all of it for a whole run: ten times the delay on an EPYC.
_CACHE_OF_A_GUEST = 0.7
_METRIC_FACTORS = {"latency-p50": 1.25, "latency-p99": 3.5}  # disk tests on the EPYC
# Without samples: UnixBench averages minutes of passes, while other figures may be one short try.
_IMPORTED_INDEX, _IMPORTED = 0.025, 0.05

BOOT = 0.015  # never measured: the upper part of those public series' 0.5 to 2%
REBUILT_RUNNER = 0.04  # Geekbench moved 5% between builds; Intel's jump erratum 0 to 4%
QUICK_RUN = 0.07  # plain only: five seconds can fall within one spell of noise
MATCHED_FACTOR = 2.0  # pairs of matched figures spread 1 to 3% for calls, and 4 to 7% for copies
ALL_COPIES_FACTOR = 2.0  # on both cores of the Xeon: switching 1.9%, starting a process 4.6%
FLOOR_TOLERANCE = 1.03  # true floors differed by 1.3%; Windows' clock ticks 1% of a loop
PLATEAU_SHARE = 0.5  # a floor with this much calm is no accident of a crowded spell
LEAST_CALM_SAMPLES = 3  # two gave the Xeon's calls to 0.6%, but their spread says little
LEAST_MATCHED_WEIGHT = 4  # in samples a side
CLOCK_OF_ONE_TEST = 0.04  # the Xeon's spread 3.3% between readings of half a second
# The share of a cost that may not follow the clock, without and with exposure. Memory does not.
CLOCK_MISMATCH = {False: 0.1, True: 0.3}
CROWDING_COST = 0.4  # plain figures fell 0.7 for each unit of log crowding; this covers it at z = 2
# Noise comes in spells longer than a run, so this much of the samples' scatter never averages out.
LASTING_SHARE = 0.7
ORDINARY_SCATTER = 0.025  # a quiet machine's, which the plain spread already covers
# Between rows of one comparison. The first is as seen in plain figures on three machines.
MEASURED_CORRELATION, ASSUMED_CORRELATION = 0.85, 0.5
PRIOR_WEIGHT = 4  # what the assumed spread counts for, in steps of history
JUMP_Z = 3  # a step this far out in two rows is a change, not noise

FALSE_ALARM_RATE = 0.05  # of a whole comparison
# To keep an earlier baseline. `verdicts.py histories` shows what this adds to the false alarms.
STANDING_RATE = 0.00005
LEAST_DROP = 2.5  # worth testing: in spreads, summed over a group's rows
SMALLEST_CHANGE = -log(0.97)  # less is not worth a verdict, however sure
MARGIN, FILE_MARGIN = log(1.05), log(1.10)  # what "unchanged" allows

# Student's t at 99.5%, by degrees of freedom.
_STUDENT = {1: 63.657, 2: 9.925, 3: 5.841, 4: 4.604, 5: 4.032, 7: 3.499, 10: 3.169, 15: 2.947}
_STUDENT |= {20: 2.845, 30: 2.750, 60: 2.660}


@cache
def noise_of(key: ResultKey) -> Noise:
    noise = _BY_TEST.get(key.test) or _BY_GROUP[group_of(key.test)]
    if _at_cache_edge(key):
        noise = _CACHE_EDGE
    return noise._replace(plain=noise.plain * _METRIC_FACTORS.get(key.metric, 1))


@cache
def _at_cache_edge(key: ResultKey) -> bool:
    size = dict(key.params).get("working_set_bytes")
    return isinstance(size, int) and size in _CACHE_EDGE_BYTES


def spread_with_samples(key: ResultKey, run: Run) -> float:
    if run.system.hypervisor and (key.test == "cache-delay" or _at_cache_edge(key)):
        return _CACHE_OF_A_GUEST
    return noise_of(key).plain


def spread_without_samples(key: ResultKey, run: Run) -> float:
    """A publisher's stated error is read as a 95% bound on each figure."""
    if run.stated_error:
        return run.stated_error / 2
    if run.measured_by_us:
        return noise_of(key).plain
    spread = _IMPORTED_INDEX if is_index_test(key) else _IMPORTED
    return spread * _METRIC_FACTORS.get(key.metric, 1)


@cache
def few_samples_factor(count: int) -> float:
    """t over z, for a spread taken from two or more samples. Between rows it takes the larger."""
    freedom = max(row for row in _STUDENT if row < count)
    return _STUDENT[freedom] / NormalDist().inv_cdf(0.995)


def student_t(z: float, freedom: int) -> float:
    """With the same tail as z. Gleason's approximation, good from three degrees of freedom."""
    return sqrt(freedom * expm1(z**2 * (freedom - 1.5) / (freedom - 1) ** 2))
