import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factories import CALLS_HALVED, FIRST_DAY, make_run, make_system
from patchtoll.analysis.compare import compare
from patchtoll.analysis.fleet.chance import median_estimate, shared_rate
from patchtoll.analysis.fleet.survey import survey
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.model.comparison import CHANGED, Verdict


def flagged(p_values, fleet_size=None):
    rate = shared_rate(p_values, fleet_size or len(p_values))
    return [p for p in p_values if p < rate]


def test_unchanged_fleets_seldom_have_even_one_victim():
    chance = random.Random(1)
    victims = [len(flagged([chance.random() for _m in range(500)])) for _fleet in range(200)]
    assert sum(map(bool, victims)) <= 16  # 10 are expected
    assert max(victims) <= 3


def test_many_support_each_other_while_one_needs_strong_evidence():
    assert len(flagged([0.01] * 180 + [0.5] * 32, fleet_size=712)) == 180
    assert flagged([0.01] + [0.5] * 499) == []
    assert flagged([1e-5] + [0.5] * 499) == [1e-5]


@given(st.lists(st.floats(0, 0.1), min_size=1, max_size=40))
def test_whoever_is_flagged_meets_benjamini_and_hochbergs_bound(p_values):
    found = flagged(p_values)
    assert all(p <= 0.05 * len(found) / len(p_values) + 1e-12 for p in found)
    assert all(p in found for p in p_values if p < 0.05 / len(p_values))


def test_the_medians_range_matches_the_sign_tests_table():
    estimate = median_estimate(range(1, 21), 0.05)
    assert (estimate.low, estimate.high) == (6, 15)
    assert median_estimate([0.5] * 5, 0.05).verdict is Verdict.UNCLEAR


@pytest.mark.parametrize(
    ("shift", "verdict"), [(0.95, "slower"), (0.99, "unchanged"), (1.05, "faster")]
)
def test_a_small_shift_on_many_machines_shows_in_their_median(shift, verdict):
    chance = random.Random(2)
    ratios = [shift * math.exp(chance.gauss(0, 0.04)) for _m in range(212)]
    assert median_estimate(ratios, 0.01).verdict == verdict


def test_a_bad_update_is_told_from_a_harmless_one():
    runs = []
    for number in range(24):
        kernel, speed = ("6.2", CALLS_HALVED) if number < 12 else ("6.3", None)
        runs.append(make_run(0, machine=f"m{number}"))
        runs.append(make_run(1, speed, machine=f"m{number}", system=make_system(kernel)))
    bad, harmless = survey(runs, FIRST_DAY).by_update
    assert (bad.key.os.kernel, bad.median.verdict, bad.counts["slower"]) == ("6.2", "slower", 12)
    assert bad.median.ratio == pytest.approx(0.5**0.25, abs=0.01)
    assert (harmless.median.verdict, harmless.counts["slower"]) == ("unchanged", 0)


def test_a_fleet_noisier_than_assumed_still_singles_out_the_real_victim():
    chance, runs = random.Random(3), []
    for number in range(60):
        speed = {spec.id: math.exp(chance.gauss(0, 0.12)) for spec in CORE_TESTS}
        speed |= {} if number else dict.fromkeys(CALLS_HALVED, 0.3)
        runs += [make_run(0, machine=f"m{number}"), make_run(1, speed, machine=f"m{number}")]
    machines = survey(runs, FIRST_DAY).machines
    alone = [compare(each.comparison.before, each.comparison.after) for each in machines]
    assert sum(each.verdict in CHANGED for each in alone) > 15
    changed = [each.computer.id for each in machines if each.verdict in CHANGED]
    assert changed[0] == "m0"
    assert len(changed) <= 2  # sixty machines measure their own noise only roughly
