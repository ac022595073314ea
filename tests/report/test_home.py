"""What This computer says in each situation."""

from dataclasses import replace

import pytest
from msgspec import structs

from factories import make_run
from patchtoll.detect.identity import machine_id
from patchtoll.model.comparison import Side, Verdict
from patchtoll.model.conditions import PowerSource
from patchtoll.model.diagnosis import Action
from patchtoll.model.run import Mode
from patchtoll.report.home.health import health_of_run
from patchtoll.report.home.overview import News
from patchtoll.services.home import overview_of
from patchtoll.services.library import Library
from situations import NEW, OLD, SITUATIONS, TOLL, probed_run


def overview(runs, system=OLD, now=None):
    return overview_of(Library(runs=tuple(runs), machine_id=machine_id()), system, now)


def in_situation(name):
    return overview(*SITUATIONS[name]())


@pytest.mark.parametrize(
    ("name", "news", "words"),
    [
        ("never-run", News.NONE, "Did that update"),
        ("first-sound", News.FINE, "Nothing was found"),
        ("first-findings", News.NEEDS_CARE, "found 2 things"),
        ("first-disturbed", News.NEEDS_CARE, "poor baseline"),
        ("slower", News.SLOWER, "unlikely to notice"),
        ("all-slower", News.SLOWER, "are likely to notice"),
        ("faster", News.FASTER, "aster"),
        ("new-finding", News.NEEDS_CARE, "64% of a core"),
        ("updated", News.NEEDS_CARE, "6.1.0 → 6.1.1"),
    ],
)
def test_each_situation_has_its_answer(name, news, words):
    found = in_situation(name)
    assert found.news is news
    assert words in f"{found.headline} {found.summary}"
    assert found.step


@pytest.mark.parametrize("name", [name for name in SITUATIONS if name != "never-run"])
def test_testing_again_is_offered_exactly_once(name):
    assert in_situation(name).offers.count(Action.TEST_AGAIN) == 1


def test_a_slowdown_leads_the_tiles_and_can_be_accepted():
    found = in_situation("slower")
    first, *others = found.tiles
    assert (first.verdict, first.answer) == (Verdict.SLOWER, "▼ 31% slower")
    assert not {tile.verdict for tile in others} & {Verdict.SLOWER, Verdict.FASTER}
    assert Action.ACCEPT in found.offers


def test_a_tile_gives_the_same_figure_as_the_headline():
    before, after = make_run(0, noise=0.002), make_run(1, dict.fromkeys(TOLL, 0.7), noise=0.002)

    def a_little_slower(result):
        if result.mode is not Mode.ALL or result.test not in TOLL:
            return result
        return structs.replace(result, samples=tuple(0.96 * each for each in result.samples))

    after = replace(after, results=tuple(map(a_little_slower, after.results)))
    found = overview(replace(run, machine=probed_run(0).machine) for run in (before, after))
    assert found.tiles[0].answer == "▼ 30% slower"
    assert "30% slower" in found.headline


def test_a_slowdown_stays_in_view_after_the_next_update():
    runs, _system = SITUATIONS["slower"]()
    found = overview(runs, replace(NEW, os=replace(NEW.os, kernel="6.2.0")))
    assert "has changed" in found.headline
    assert in_situation("slower").headline in found.tiles_title
    assert found.tiles[0].verdict is Verdict.SLOWER


def test_a_group_with_a_loss_and_a_gain_is_mixed():
    found = overview([probed_run(), probed_run(1, {"syscall": 0.4, "pipe": 2.5}, NEW)], NEW)
    assert found.tiles[0].verdict is Verdict.MIXED


def test_noise_is_not_called_no_change():
    found = in_situation("cannot-tell")
    assert (found.tiles, found.unclear.answer) == ((), "Can't tell")
    assert "Computing" in found.unclear.name


def test_the_fault_that_the_headline_names_is_pictured_once():
    found = in_situation("new-finding")
    assert [fault.bars[0].text for fault in found.evidence] == ["64%"]
    assert not found.health.faults


def test_a_group_that_only_one_side_has_gets_no_tile():
    runs = [*(make_run(day, system=OLD) for day in range(4)), probed_run(7, TOLL, NEW)]
    found = overview(runs, NEW)
    assert (len(found.tiles), found.unclear) == (4, None)


@pytest.mark.parametrize(
    ("fields", "texts"),
    [
        ({"probes": {"first-start": (410, 10)}}, ["400 ms", "50 ms"]),
        ({"probes": {"clock-under-load": (400,)}}, ["400 MHz", "700 MHz"]),
        ({"idle": {"other_cores": 0.7, "busiest_cores": 0.64}}, ["64%", "10%"]),
        ({"idle": {"other_cores": 1.8, "busiest_cores": 0.8}}, ["180%", "50%"]),
        ({"idle": {"other_cores": 0.4, "busiest_cores": 0.15}}, ["15%", "10%"]),
        ({"memory_pressure": True, "memory_used_share": 0.96}, ["96%", "4%"]),
        ({"power_saver": True}, []),
    ],
)
def test_a_fault_is_pictured_against_its_limit_and_is_not_also_fine(fields, texts):
    sound, health = (health_of_run(run, {}) for run in (probed_run(), probed_run(**fields)))
    [fault] = health.faults
    assert [bar.text for bar in fault.bars] == texts
    assert len(health.fine) == len(sound.fine) - 1
    assert not health.unchecked


def test_what_was_not_read_is_not_fine():
    found = overview([make_run(system=OLD)])
    assert found.health.fine == ("Power", "Graphics driver")
    assert "Freezes" in found.health.unchecked
    assert found.headline == "Your baseline is saved"


@pytest.mark.parametrize(("degrees", "faults"), [(92, []), (97, ["hot"])])
def test_the_warmth_of_our_own_tests_is_no_fault(degrees, faults):
    health = health_of_run(probed_run(temperature_c=degrees), {})
    assert [fault.code for fault in health.faults] == faults


def test_a_battery_is_a_caution_and_withholds_the_all_clear():
    found = overview([probed_run(power_source=PowerSource.BATTERY)])
    assert "On battery" in found.health.cautions[0]
    assert "Power" not in found.health.fine
    assert found.news is News.NONE


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"other_cpu_share": 0.5}, "kept the processor busy"),
        ({"suspended": True}, "slept during the test"),
        ({"power_changed": True}, "power source or plan changed"),
        ({"steal_share": 0.5}, "host gave its processors"),
    ],
)
def test_a_poor_baseline_is_named_before_the_update(fields, words):
    summary = overview([probed_run(**fields)]).summary
    assert words in summary
    assert "poor baseline" in summary


def test_a_fault_that_is_there_now_overrules_a_sound_first_run():
    now = Side(runs=(probed_run(probes={"short-sleep": (16,)}),))
    found = overview([probed_run()], now=now)
    assert found.headline == "1 thing is slowing this computer now"


@pytest.mark.parametrize(
    ("name", "news"), [("slower", News.SLOWER), ("no-change", News.NEEDS_CARE)]
)
def test_a_disturbed_run_that_is_left_out_is_named_and_hides_no_slowdown(name, news):
    runs, system = SITUATIONS[name]()
    found = overview([*runs, probed_run(8, None, system, suspended=True)], system)
    assert found.news is news
    assert "left out" in " ".join((found.summary, *found.warnings))


def test_a_larger_loss_outside_system_calls_is_not_played_down():
    runs = [probed_run(), probed_run(1, TOLL | {"process-creation": 0.2}, NEW)]
    assert "may notice" in overview(runs, NEW).summary


def test_a_gain_does_not_say_that_nothing_needs_doing_above_a_finding():
    faster = {test: 1 / share for test, share in TOLL.items()}
    load = {"other_cores": 0.3, "busiest_cores": 0.3}
    shown = overview([probed_run(0), probed_run(1, faster, idle=load)])
    assert (shown.news, len(shown.health.faults)) == (News.FASTER, 1)
    assert shown.step.startswith("Follow the advice below")
