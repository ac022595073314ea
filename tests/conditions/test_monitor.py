import psutil
import pytest

from patchtoll.detect.conditions import monitor
from patchtoll.detect.conditions.monitor import Ledger, load_between
from patchtoll.detect.conditions.reading import Sensors
from patchtoll.model.conditions import PowerSource


def ledger(at_s, busy_s=0.0, programs=None, steal_s=None):
    return Ledger(at_s=at_s, busy_s=busy_s, iowait_s=None, steal_s=steal_s, programs=programs or {})


def test_programs_are_summed_by_name_and_ranked():
    start = ledger(0, programs={(1, "browser"): 100, (2, "clock"): 5}, steal_s=1)
    used = {(1, "browser"): 104, (3, "browser"): 4, (2, "clock"): 5.1, (4, "indexer"): 10}
    load = load_between(start, ledger(10, programs=used, steal_s=3), threads=4)
    assert [(p.name, p.cpu_share) for p in load.programs] == [("indexer", 0.25), ("browser", 0.2)]
    assert load.other_share == pytest.approx(18.1 / 40)
    assert (load.steal_share, load.iowait_share) == (0.05, None)


def test_a_process_that_renames_itself_is_not_charged_for_its_whole_life():
    start = ledger(0, programs={(7, "worker: idle"): 500})
    load = load_between(start, ledger(10, programs={(7, "worker: reading"): 501}), threads=2)
    assert load.other_share == 0.05


def test_programs_that_came_and_went_count_too():
    assert load_between(ledger(0, 50), ledger(10, 60), threads=2).other_share == 0.5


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


@pytest.mark.parametrize(("seconds", "throttled"), [(7.2, False), (30, True)])
def test_a_moment_at_the_heat_limit_is_not_throttling(monkeypatch, seconds, throttled):
    readings = [Sensors(throttled_s=7), Sensors(throttled_s=seconds)]
    assert observe(monkeypatch, sensors=readings).throttled is throttled


def test_this_computer_answers(tmp_path):
    found = monitor.observe_now(0, tmp_path / "not" / "yet").conditions
    assert found.scratch.free_bytes > 0
    # A chroot lists no mount that holds its files.
    mounted = any(tmp_path.is_relative_to(m.mountpoint) for m in psutil.disk_partitions(all=True))
    assert bool(found.scratch.file_system) is mounted
    assert 0 < found.memory_used_share < 1
    assert found.suspended is False
