"""From slices to steady figures, on a made-up core whose true cost is known."""

import random
import struct

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchtoll.detect.core_kinds import linux_kinds, macos_kinds, windows_kinds
from patchtoll.measure.runner import parse_slices
from patchtoll.measure.slices import Floors, Slice, read_slices, steady_of
from patchtoll.model.run import Better
from patchtoll.model.steady import Steady

RATE, CHAIN_NS = 1e6, 4000


def sample(chance, crowded=0.0, clock=1.0, cpu=0, floor=1.4, rate=RATE):
    """Spells of 20 slices, each of which a sibling takes with that chance."""
    slices = []
    for _spell in range(15):
        busy = chance.random() < crowded
        for _slice in range(20):
            chain = CHAIN_NS / clock * (3 if chance.random() < 0.01 else 1)
            value = rate * clock * (0.6 if busy else 1) * chance.uniform(0.99, 1)
            slices.append(Slice(value, 1e5, chain, CHAIN_NS / clock * floor * (1 + busy), cpu))
    return slices


def steady(samples, better=Better.HIGHER, kinds=None, copies=1):
    floors, read = Floors(), [read_slices([each] * copies, better, kinds or {}) for each in samples]
    for each in read:
        floors.add(each)
    return steady_of(read, floors, better, copies)


@given(st.integers(0, 1000), st.floats(0, 0.8))
def test_neither_crowding_nor_the_clock_moves_the_cost_in_cycles(seed, crowded):
    chance = random.Random(seed)
    [core] = steady([sample(chance, crowded, chance.uniform(0.7, 1)) for _ in range(12)]).cores
    assert core.value / core.clock == pytest.approx(RATE / 1000, rel=0.005)
    assert core.floor == pytest.approx(1.4, rel=0.005)
    assert core.calm_share == pytest.approx(1 - crowded, abs=0.2)


def test_bands_keep_the_speed_at_each_crowding():
    chance = random.Random(1)
    [core] = steady([sample(chance, 0.5) for _ in range(8)]).cores
    assert [(band.level, round(band.value / RATE, 2)) for band in core.bands] == [(6, 1), (21, 0.6)]


def test_copies_add_up_in_a_rate_and_not_in_a_cost():
    samples = [sample(random.Random(n)) for n in range(4)]
    rate, cost = (steady(samples, better, copies=4).cores[0].value for better in Better)
    assert (rate, cost) == pytest.approx((4 * RATE, 0.99 * RATE), rel=0.003)


def test_copies_that_crowd_each_other_do_not_pass_their_moments_of_calm_for_their_speed():
    def mostly_crowded(chance):
        return sample(chance)[:40] + sample(chance, crowded=1)

    samples = [mostly_crowded(random.Random(n)) for n in range(6)]
    assert [steady(samples, copies=n).cores[0].calm_samples for n in (1, 2)] == [6, 0]


def test_each_kind_of_core_has_its_own_floor_and_figure():
    chance = random.Random(2)
    samples = [sample(chance) for _ in range(6)]
    samples += [sample(chance, cpu=5, floor=2.1, rate=RATE / 2) for _ in range(3)]
    cores = steady(samples, kinds={0: "core", 5: "atom"}).cores
    seen = [(each.kind, each.share, each.floor, round(each.value / RATE, 2)) for each in cores]
    assert seen == [("core", 0.667, 1.4, 1), ("atom", 0.333, 2.1, 0.5)]


def test_a_freeze_keeps_a_figure_of_its_own():
    samples = [sample(random.Random(n)) for n in range(4)]
    assert steady(samples).longest_stall_ms == 0
    samples[0][9] = samples[0][9]._replace(value=RATE / 1200, elapsed_ns=1.2e8)
    found = steady(samples)
    assert (found.longest_stall_ms, found.stalled_share) == pytest.approx((120, 0.5), rel=0.01)
    assert found.cores[0].value == pytest.approx(RATE, rel=0.003)


positive = st.floats(1, 1e10)
any_slices = st.lists(st.builds(Slice, *[positive] * 4, st.integers(-1, 3)), max_size=12)


@given(st.lists(any_slices, max_size=3), st.sampled_from(Better))
def test_any_slices_give_figures_that_can_be_stored(copies, better):
    if read := read_slices(copies, better, {0: "core", 1: "atom"}):
        floors = Floors()
        floors.add(read)
        found = steady_of([read] * 3, floors, better, len(copies))
        assert msgspec.json.decode(msgspec.json.encode(found), type=Steady) == found


def test_slices_are_found_among_remarks_and_a_broken_line_is_left_out():
    output = (
        b'sh: hm{"slices":[[0,0,4,5,1],[2.5,9,4,6,1]]}\r\n{"slices":[[1,oops 2]]}\n{"status":1}'
    )
    assert parse_slices(output) == [[(0, 0, 4, 5, 1), (2.5, 9, 4, 6, 1)]]


def test_kinds_of_core_on_each_system(tmp_path):
    files = {"cpu_core/cpus": "0-1", "cpu_atom/cpus": "2,4\n"}
    arm = {f"system/cpu/cpu{n}/regs/identification/midr_el1": f"0x{n // 2}" for n in range(3)}
    for root, own in (("intel", files), ("arm", arm)):
        for name, text in own.items():
            path = tmp_path / root / "sys/devices" / name
            path.parent.mkdir(parents=True)
            path.write_text(text, encoding="ascii")
    assert linux_kinds(tmp_path / "intel") == {0: "core", 1: "core", 2: "atom", 4: "atom"}
    assert linux_kinds(tmp_path / "arm") == {0: "0x0", 1: "0x0", 2: "0x1"}
    entries = ((0, 1, 1), (1, 2, 0))
    sets = (struct.pack("<IIIHBBBBB13x", 32, 0, 256, g, n, 9, 9, 9, kind) for g, n, kind in entries)
    assert windows_kinds(b"".join(sets)) == {1: "class-1", 66: "class-0"}
    assert "".join(kind[0] for kind in macos_kinds(6, 2, dies=2).values()) == "epppeppp"
