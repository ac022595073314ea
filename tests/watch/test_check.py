import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.detect.conditions import monitor
from patchtoll.errors import MeasureError
from patchtoll.model.conditions import Conditions, Observation, PowerSource
from patchtoll.model.system import Privilege
from patchtoll.services.importing import import_file
from patchtoll.services.library import edit
from patchtoll.services.run import keep_run
from patchtoll.services.scheduler import desktop
from patchtoll.services.scheduler.base import home_argument
from patchtoll.services.watch import checking, confirming, schedule
from patchtoll.services.watch.switch import update_state
from patchtoll.store import summaries
from patchtoll.store.run_file import read_run_file
from patchtoll.store.runs import RunStore

NOW = datetime.now(UTC)
CALM = Conditions(power_source=PowerSource.MAINS, uptime_s=7200, other_cpu_share=0.01)
UPDATED = make_system(kernel="6.2.0", patched=True)


@pytest.fixture
def world(monkeypatch, cli):
    """A scripted computer. `script` holds the fields of the runs to come."""
    it = SimpleNamespace(system=make_system(), conditions=CALM, idle_s=None, desktop=True)
    it.script, it.notices, it.taken = [], [], 0

    def store(days_ago, **fields):
        run = make_run(-days_ago, since=NOW, **{"system": it.system, **fields})
        RunStore().save(run)
        return run

    def perform_run(_request):
        fields = it.script.pop(0)
        if isinstance(fields, Exception):
            raise fields
        it.taken += 1
        return store(0.1 - it.taken / 100, boot="today", **fields)

    def show_notice(_title, body, _wait, _on_click):
        it.notices += [body] * it.desktop
        return it.desktop

    it.store = store
    it.check = lambda *options: json.loads(cli("watch", "check", "--json", *options)[1])
    monkeypatch.setattr(schedule, "detect_system", lambda quick: it.system)
    monkeypatch.setattr(schedule, "seconds_since_input", lambda: it.idle_s)
    monkeypatch.setattr(monitor, "observe_now", lambda _s: Observation(conditions=it.conditions))
    monkeypatch.setattr(monitor, "is_dozing", lambda: False)
    monkeypatch.setattr(monitor, "has_modern_standby", lambda: False)
    monkeypatch.setattr(confirming, "perform_run", perform_run)
    monkeypatch.setattr(confirming, "_COOL_DOWN_S", 0)
    monkeypatch.setattr(desktop, "show_notice", show_notice)
    return it


@pytest.fixture
def updated(world):
    world.store(5)
    world.system = UPDATED
    return world


def test_with_nothing_to_do_it_reads_no_runs_results(world, monkeypatch):
    for age in (29, 28, 27):
        world.store(age)
    read = []
    monkeypatch.setattr(summaries, "read_run_file", lambda p: read.append(p) or read_run_file(p))
    assert world.check()["code"] == "up-to-date"
    assert read == []


@pytest.mark.parametrize(
    ("age", "fields", "due"),
    [
        (31, {}, "baseline-old"),
        (1, {"system": UPDATED}, "system-changed"),
        (1, {"machine": "another"}, "no-baseline"),
        (1, {"source": "unixbench"}, "no-baseline"),
        (1, {"results": make_run().results[:2]}, "no-baseline"),
        (1, {"conditions": replace(CALM, suspended=True)}, "no-baseline"),
        (1, {"conditions": replace(CALM, power_source=PowerSource.BATTERY)}, "no-baseline"),
        (1, {"conditions": replace(CALM, other_cpu_share=0.5)}, "no-baseline"),
        (1, {"conditions": replace(CALM, steal_share=0.5)}, "no-baseline"),
        (1, {"conditions": replace(CALM, power_changed=True)}, "no-baseline"),
        (-400, {}, "no-baseline"),
    ],
)
def test_a_due_run_is_taken_once(world, age, fields, due):
    world.store(age, **fields)
    world.script = [{}]
    outcome = world.check()
    assert (outcome["due"], outcome["code"], len(outcome["runs"])) == (due, "measured", 1)
    assert world.check()["code"] == "up-to-date"
    assert not world.notices


@pytest.mark.parametrize(
    ("conditions", "code"),
    [
        ({"power_source": PowerSource.BATTERY}, "on-battery"),
        ({"uptime_s": 120}, "just-started"),
        ({"other_cpu_share": 0.4}, "busy"),
        ({"other_cpu_share": 0.03, "other_cores": 0.6}, "busy"),
        ({"signed_in_s": 120}, "just-started"),
        ({"disk_wait_share": 0.4}, "busy"),
    ],
)
def test_it_waits_for_a_good_moment(updated, conditions, code):
    updated.conditions, updated.script = replace(CALM, **conditions), [{}]
    assert updated.check()["code"] == code
    assert updated.check("--now")["code"] == "measured"


def test_only_a_scheduled_check_minds_the_keyboard(updated):
    updated.idle_s, updated.script = 5, [{}]
    assert updated.check("--scheduled")["code"] == "in-use"
    assert updated.check()["code"] == "measured"


def test_it_does_not_start_in_a_dark_wake_or_in_standby(updated, monkeypatch):
    monkeypatch.setattr(monitor, "is_dozing", lambda: True)
    assert updated.check("--scheduled")["code"] == "asleep"


@pytest.mark.parametrize(
    ("leaves_s", "code", "waited_s"), [(300, "measured", 480), (9000, "in-use", 840)]
)
def test_with_modern_standby_a_check_waits_for_its_user_to_leave(
    updated, monkeypatch, leaves_s, code, waited_s
):
    clock = SimpleNamespace(s=0)

    def sleep(seconds):
        clock.s += seconds
        updated.idle_s = max(0, clock.s - leaves_s)

    monkeypatch.setattr(schedule, "time", SimpleNamespace(monotonic=lambda: clock.s, sleep=sleep))
    monkeypatch.setattr(monitor, "has_modern_standby", lambda: True)
    updated.idle_s, updated.script = 0, [{}]
    assert (updated.check("--scheduled")["code"], clock.s) == (code, waited_s)


def test_a_run_taken_by_hand_during_the_wait_is_not_repeated(updated, monkeypatch):
    def wait_for_a_turn(_scheduled):
        updated.store(0.2)

    monkeypatch.setattr(schedule, "wait_for_a_turn", wait_for_a_turn)
    updated.script = [{}]
    assert (updated.check("--scheduled")["code"], updated.taken) == ("up-to-date", 0)


def test_a_check_loads_what_measures_and_compares_only_when_it_must():
    heavy = "{'patchtoll.services.run', 'patchtoll.analysis.compare'}"
    code = f"import sys, patchtoll.cli.watch; print(*{heavy} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()


def test_the_computer_stays_awake_through_the_rest(updated, monkeypatch):
    taken_when_held = []

    @contextmanager
    def kept_awake():
        taken_when_held.append(updated.taken)
        yield
        taken_when_held.append(updated.taken)

    monkeypatch.setattr("patchtoll.services.measuring.kept_awake", kept_awake)
    updated.script = [{"speed": CALLS_HALVED}] * 2
    updated.check()
    assert taken_when_held == [0, 2]


def test_a_run_as_administrator_neither_is_a_baseline_nor_hides_one(world):
    def started_as(privilege, system):
        return replace(system, privilege=privilege)

    world.store(9, system=started_as(Privilege.USER, make_system()))
    world.store(1, system=started_as(Privilege.ADMINISTRATOR, UPDATED))
    world.system, world.script = started_as(Privilege.USER, UPDATED), [{"speed": CALLS_HALVED}] * 2
    assert world.check()["code"] == "slower"


def test_a_confirmed_slowdown_is_announced_once(updated, cli):
    updated.script = [{"speed": CALLS_HALVED}] * 2
    outcome = updated.check()
    assert (outcome["code"], len(outcome["runs"]), outcome["notified"]) == ("slower", 2, True)
    assert checking.comparison_arguments() == ["open", "--compare"]
    assert json.loads(cli("compare", "--json")[1])["headline"] in updated.notices[0]
    assert updated.check()["code"] == "up-to-date"
    assert len(updated.notices) == 1


def test_next_months_run_does_not_repeat_old_news(world):
    world.store(60)
    world.system, world.script = UPDATED, [{"speed": CALLS_HALVED}]
    world.store(31, speed=CALLS_HALVED)
    assert world.check()["code"] == "still-slower"
    assert not world.notices


def test_one_slow_run_is_not_enough(updated):
    updated.script = [{"speed": CALLS_HALVED}, {}]
    assert updated.check()["code"] == "not-confirmed"
    assert updated.check()["code"] == "up-to-date"
    assert not updated.notices


def test_a_confirmation_that_must_wait_comes_at_a_later_check(updated, monkeypatch):
    answers = iter([None, "busy", None])
    monkeypatch.setattr(schedule, "reason_to_wait", lambda _scheduled: next(answers))
    updated.script = [{"speed": CALLS_HALVED}] * 2
    assert updated.check()["code"] == "unconfirmed"
    assert not updated.notices
    assert updated.check()["code"] == "slower"


def test_a_disturbed_run_confirms_nothing(updated):
    slow = {"speed": CALLS_HALVED}
    updated.script = [slow, slow | {"conditions": replace(CALM, other_cpu_share=0.5)}, slow]
    assert [updated.check()["code"] for _check in range(2)] == ["spoiled", "resting"]
    assert not updated.notices
    assert updated.check("--now")["code"] == "slower"


BUSY = replace(CALM, other_cpu_share=0.5)


def test_a_busy_run_does_not_hide_a_later_slowdown(world):
    world.store(40)
    world.store(31, speed=CALLS_HALVED, conditions=BUSY)
    world.script = [{"speed": CALLS_HALVED}] * 2
    assert world.check()["code"] == "slower"


def test_a_busy_first_run_is_repeated_and_not_called_a_baseline(world):
    world.script = [{"conditions": BUSY}, {}]
    assert [world.check()["code"], world.check()["code"]] == ["spoiled", "resting"]
    assert world.check("--now")["code"] == "measured"


def test_a_busy_run_is_better_than_none_from_before_an_update(world):
    world.store(5, conditions=BUSY)
    world.system, world.script = UPDATED, [{"speed": CALLS_HALVED}] * 2
    assert world.check()["code"] == "slower"


@pytest.mark.parametrize(("disturbed", "code"), [(1, "measured"), (2, "resting")])
def test_the_rest_grows_while_runs_are_disturbed(world, disturbed, code):
    for age in range(disturbed):
        world.store(1 + age, conditions=BUSY)
    update_state(failed=datetime.now(UTC) - timedelta(hours=7))
    world.script = [{}]
    assert world.check()["code"] == code


def test_each_decision_is_logged_once(updated, caplog):
    caplog.set_level("INFO", "patchtoll")
    updated.conditions, updated.script = BUSY, [{"speed": CALLS_HALVED}] * 2
    updated.check(), updated.check()
    first, second = updated.check("--now")["runs"]
    assert [each.message for each in caplog.records if ".watch." in each.name] == [
        "Watch check: busy (due: system-changed)",
        f"Watch run {first}: unconfirmed",
        f"Watch run {second}: slower",
        "Watch check: slower (due: system-changed)",
        "The watch's notice was shown",
    ]


def test_a_slowdown_that_a_pin_would_hide_leads_to_its_own_comparison(world, home):
    edit(world.store(60, speed=CALLS_HALVED), pinned=True)
    baseline = world.store(31)
    world.script = [{"speed": CALLS_HALVED}] * 2
    runs = world.check()["runs"]
    assert checking.comparison_arguments()[-1] == str(home / "slowdown.patchtoll")
    sides = import_file(home / "slowdown.patchtoll").sides
    assert [[run.id for run in side.runs] for side in sides] == [[baseline.id], runs]


def test_the_notice_waits_for_a_person_and_a_desktop(updated):
    updated.idle_s, updated.script = 900, [{"speed": CALLS_HALVED}] * 2
    assert not updated.check("--scheduled")["notified"]
    updated.idle_s, updated.desktop = 1, False
    assert not updated.check("--scheduled")["notified"]
    updated.desktop = True
    assert [updated.check("--scheduled")["notified"] for _check in range(2)] == [True, False]


def test_a_failed_run_is_not_retried_at_once(updated, cli):
    updated.script = [MeasureError("no runner")]
    assert cli("watch", "check")[::2] == (3, "patchtoll: no runner\n")
    assert updated.check()["code"] == "resting"


def test_runs_reach_a_share_that_was_away(updated, tmp_path):
    (tmp_path / "share").write_bytes(b"")
    update_state(copy_to=str(tmp_path / "share" / "runs"), machine_name="접수대")
    updated.script = [{}]
    assert "Cannot write" in updated.check()["copy_error"]
    (tmp_path / "share").unlink()
    assert updated.check()["copy_error"] is None
    copies = list((tmp_path / "share" / "runs").iterdir())
    assert [read_run_file(path).machine.name for path in copies] == ["접수대"] * 2
    for path in copies:
        path.unlink()
    updated.check()
    assert not any(path.exists() for path in copies)


def test_a_damaged_state_file_or_run_does_not_stop_it(world, home):
    world.store(2)
    RunStore().path_of(world.store(1).id).write_bytes(b"{")
    (home / "watch.json").write_text('{"last_check": "2026-01-01T00:00:00"}', encoding="utf-8")
    assert world.check()["code"] == "up-to-date"


def test_the_data_folder_can_arrive_as_an_argument(world, tmp_path, home, cli, monkeypatch):
    monkeypatch.setattr("patchtoll.cli.watch._restart_log", lambda: None)
    other = tmp_path / "%PATH% 자료"
    RunStore(other).save(make_run(-1, since=NOW))
    assert world.check(home_argument(other))["code"] == "up-to-date"
    assert not home.exists()
    assert cli("watch", "check", "--home-hex=zz")[0] == 2


def test_a_new_folder_is_announced_and_a_vanished_one_is_waited_for(world, tmp_path, cli):
    world.store(5)
    update_state(copy_to=str(share := tmp_path / "share" / "runs"))
    assert "did not exist, so it was created" in cli("watch", "check")[2]
    share.parent.rename(tmp_path / "unmounted")
    world.system, world.script = UPDATED, [{}]
    outcome = world.check()
    assert ("out of reach" in outcome["copy_error"], outcome["created_folder"]) == (True, None)
    assert not share.parent.exists()
    (tmp_path / "unmounted").rename(share.parent)
    assert (world.check()["copy_error"], len(list(share.iterdir()))) == (None, 2)


def test_an_empty_mount_point_is_out_of_reach(world, tmp_path, monkeypatch):
    world.store(5)
    with monkeypatch.context() as mounted:
        mounted.setattr("os.path.ismount", lambda _path: True)
        assert world.check("--copy-to", tmp_path)["copy_error"] is None
    assert "out of reach" in world.check("--copy-to", tmp_path)["copy_error"]


def test_a_copy_by_an_earlier_release_counts_as_having_seen_the_folder(world, tmp_path, home):
    earlier = {"copy_to": str(tmp_path / "share"), "copied": world.store(5).id, "uncopied": []}
    (home / "watch.json").write_text(json.dumps(earlier), "utf-8")
    world.system, world.script = UPDATED, [{}]
    assert "out of reach" in world.check()["copy_error"]
    assert not (tmp_path / "share").exists()


def test_status_reports_a_slowdown_that_only_the_watch_sees(world, cli):
    world.store(31)
    world.script = [{"speed": dict.fromkeys(CALLS_HALVED, 0.87)}] * 2
    assert world.check()["code"] == "slower"
    assert json.loads(cli("compare", "--json")[1])["verdict"] != "slower"
    assert cli("status")[0] == 2


@pytest.mark.parametrize("as_json", [False, True])
def test_a_full_disk_keeps_no_run_from_the_share(
    updated, cli, home, tmp_path, monkeypatch, as_json
):
    def full_at_home(source, target, move=os.replace):
        if home in target.parents:
            raise OSError(28, "No space left on device")
        move(source, target)

    def fill_the_disk(_request):
        monkeypatch.setattr("patchtoll.store.files.move_file", full_at_home)
        keep_run(make_run(0, since=NOW), Observation(conditions=CALM), None, None)

    monkeypatch.setattr(confirming, "perform_run", fill_the_disk)
    share = tmp_path / "share"
    status, out, err = cli("watch", "check", "--copy-to", share, *["--json"] * as_json)
    assert (status, len(list(share.iterdir()))) == (3, 2)  # the baseline too
    assert re.search("could not be stored.*No space left.*It was copied to", err)
    assert json.loads(out)["run"]["results"] if as_json else "Integer" in out


def test_a_damaged_state_is_named_before_and_after_it_is_replaced(world, cli, home):
    world.store(1)
    (home / "watch.json").write_bytes(b'{"copy_to": "share",}')
    assert "watch.json: It is damaged" in cli("watch", "status")[1]
    assert "watch.damaged: It is a copy" in world.check()["state_error"]
    assert "watch.damaged: It is a copy" in cli("watch", "check")[2]
    (home / "watch.damaged").unlink()
    assert world.check()["state_error"] is None
