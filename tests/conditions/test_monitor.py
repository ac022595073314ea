import psutil
import pytest

from patchtoll.analysis.circumstances import just_started
from patchtoll.detect.conditions import monitor
from patchtoll.detect.conditions.reading import Sensors
from patchtoll.model.conditions import PowerSource


def observe(monkeypatch, clocks=((100, 90), (160, 150)), sensors=None):
    monkeypatch.setattr(monitor.reader, "clocks", iter(clocks).__next__)
    monkeypatch.setattr(monitor.reader, "sensors", iter(sensors or [Sensors()] * 2).__next__)
    return monitor.observe_now(0).conditions


def test_a_suspend_shows_as_a_gap_between_the_clocks(monkeypatch):
    assert observe(monkeypatch).suspended is False
    assert observe(monkeypatch, clocks=[(100, 90), (700, 150)]).suspended is True


def test_unplugging_during_a_run_counts_as_battery(monkeypatch):
    sources = [Sensors(source=PowerSource.MAINS), Sensors(source=PowerSource.BATTERY)]
    found = observe(monkeypatch, sensors=sources)
    assert (found.power_source, found.power_changed) == (PowerSource.BATTERY, True)


def test_modern_standby_is_noticed_though_no_clock_stops(monkeypatch):
    assert observe(monkeypatch, sensors=[Sensors(standbys=1), Sensors(standbys=2)]).suspended
    assert not observe(monkeypatch, sensors=[Sensors(standbys=1)] * 2).suspended


def test_a_run_in_a_dozing_computer_counts_as_interrupted(monkeypatch):
    monkeypatch.setattr(monitor.reader, "is_dozing", lambda: True)
    watch = monitor.ConditionsMonitor(None)
    assert watch.finish().conditions.suspended


def test_fast_startup_does_not_hide_a_fresh_start(monkeypatch):
    week = [(6e5, 6e5)] * 2
    assert just_started(observe(monkeypatch, week, [Sensors(signed_in_s=60)] * 2))
    assert not just_started(observe(monkeypatch, week, [Sensors(signed_in_s=6000)] * 2))


@pytest.mark.parametrize(
    ("first", "last", "throttled"),
    [
        ({"throttled_s": 7}, {"throttled_s": 3000}, True),
        ({"throttled_s": 7}, {"throttled_s": 7}, None),  # an episode may be going on
        ({"throttled": True}, {"throttled": True}, True),
        ({"throttled": True}, {}, None),
        ({"throttled": True}, {"throttled": False}, False),
    ],
)
def test_throttling_must_last_and_silence_is_no_all_clear(monkeypatch, first, last, throttled):
    readings = [Sensors(**first), Sensors(**last)]
    assert observe(monkeypatch, sensors=readings).throttled is throttled


def test_this_computer_answers(tmp_path):
    found = monitor.observe_now(0, tmp_path / "not" / "yet").conditions
    assert found.scratch.free_bytes > 0
    # A chroot lists no mount that holds its files.
    mounted = any(tmp_path.is_relative_to(m.mountpoint) for m in psutil.disk_partitions(all=True))
    assert bool(found.scratch.file_system) is mounted
    assert 0 < found.memory_used_share < 1
    assert found.suspended is False
