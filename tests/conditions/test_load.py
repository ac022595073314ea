from types import SimpleNamespace

import pytest

from patchtoll.analysis.circumstances import disk_is_busy, is_busy
from patchtoll.detect.conditions import load, monitor
from patchtoll.detect.conditions.load import Ledger, load_between
from patchtoll.detect.conditions.reading import Process
from patchtoll.model.conditions import Conditions

RUN_S = 40


def ledger(at_s, programs=None, **totals):
    return Ledger(at_s=at_s, programs=programs or {}, **totals)


def test_programs_are_summed_by_name():
    start = ledger(0, {(1, "browser"): 100}, steal_s=1)
    used = {(1, "browser"): 104, (3, "browser"): 4, (4, "indexer"): 10}
    found = load_between(start, ledger(10, used, steal_s=3))
    assert found.programs == {"indexer": 1, "browser": 0.8}
    assert (found.others, found.steal, found.iowait) == (1.8, 0.2, None)


def test_a_process_that_renames_itself_is_not_charged_for_its_whole_life():
    start = ledger(0, {(7, "worker: idle"): 500})
    assert load_between(start, ledger(10, {(7, "worker: reading"): 501})).others == 0.1


def test_programs_that_came_and_went_count_too():
    assert load_between(ledger(0, busy_s=50), ledger(10, busy_s=60)).others == 1


def test_a_kernel_worker_that_ends_leaves_its_past_out_of_it():
    start = ledger(0, busy_s=900, servants={(8, "kworker"): 300, (9, "kworker"): 10})
    assert load_between(start, ledger(10, busy_s=905, servants={(9, "kworker"): 15})).others == 0


@pytest.mark.parametrize(("disk_s", "busy"), [(0.01, False), (9, True)])
def test_waiting_counts_only_while_a_disk_has_work(disk_s, busy):
    start, end = ledger(0, iowait_s=0, disk_s=0), ledger(10, iowait_s=10, disk_s=disk_s)
    assert disk_is_busy(Conditions(disk_wait_share=load_between(start, end).disk_wait)) is busy


@pytest.fixture
def run_beside(monkeypatch):
    """A run beside one program, which uses `cores` from second `start` to `end`."""

    def run(
        name,
        cores,
        start=-100,
        end=100,
        threads=22,
        exits=False,
        before=None,
        run_s=RUN_S,
        digits=9,
    ):
        now = SimpleNamespace(s=0.0)

        def sleep(seconds):
            now.s += seconds

        def processes():
            used_s = cores * max(0, min(now.s, end) - start)
            listed = Process(pid=10**7, parent=1, name=name, cpu_s=round(used_s, digits))
            return [] if exits and now.s > end else [listed]

        clock = SimpleNamespace(monotonic=lambda: now.s, sleep=sleep)
        for module in (load, monitor):
            monkeypatch.setattr(module, "time", clock)
        monkeypatch.setattr("os.cpu_count", lambda: threads)
        monkeypatch.setattr("psutil.LINUX", False)
        monkeypatch.setattr(monitor.reader, "processes", processes)
        watch = monitor.ConditionsMonitor(None)
        for _step in range(RUN_S):
            sleep(run_s / RUN_S)
            watch.tick()
        return watch.finish(before)

    return run


@pytest.mark.parametrize(
    ("threads", "cores", "busy"),
    [(22, 1, True), (22, 0.4, False), (8, 1, True), (2, 0.4, True), (2, 0.25, False)],
)
def test_busy_is_counted_in_cores(run_beside, threads, cores, busy):
    found = run_beside("indexer", cores, threads=threads).conditions
    assert (is_busy(found), found.other_cores) == (busy, cores)
    assert found.other_cpu_share == round(cores / threads, 4)


@pytest.mark.parametrize(("cores", "busy"), [(0.05, False), (1, True)])
def test_one_tick_of_other_work_does_not_spoil_a_very_short_run(run_beside, cores, busy):
    seen = run_beside("daemon", cores, start=-0.09, threads=2, run_s=0.02, digits=2)
    assert is_busy(seen.conditions) is busy


def test_a_run_stored_without_cores_is_judged_as_it_was():
    assert [is_busy(Conditions(other_cpu_share=share)) for share in (0.14, 0.15)] == [False, True]


def test_a_program_that_ends_during_a_run_still_counts(run_beside):
    assert is_busy(run_beside("updater", 2, end=30, exits=True).conditions)


@pytest.mark.parametrize("name", ["MsMpEng.exe", "unknown-antivirus.exe"])
def test_work_that_ends_with_the_tests_is_ours(run_beside, name):
    assert not is_busy(run_beside(name, 1.5, start=0, end=RUN_S + 1).conditions)


@pytest.mark.parametrize("name", ["mc-fw-host.exe", "aswEngSrv.exe", "ASDSvc.exe", "ekrn.exe"])
def test_another_makers_antivirus_does_not_spoil_a_small_laptops_run(run_beside, name):
    seen = run_beside(name, 1, start=0, end=RUN_S, threads=4).conditions
    assert (is_busy(seen), seen.scanner_cores) == (False, 1)


def test_a_scan_that_outlasts_the_tests_is_not_ours(run_beside):
    seen = run_beside("MsMpEng.exe", 2, start=10)
    assert (is_busy(seen.conditions), seen.conditions.scanner_cores) == (True, 0)
    assert [program.name for program in seen.programs] == ["MsMpEng.exe"]


def test_a_scan_that_came_before_the_tests_is_not_ours(run_beside):
    waiting = Conditions(other_cores=2, scanner_cores=2)
    assert is_busy(run_beside("MsMpEng.exe", 2, end=30, before=waiting).conditions)
