import json
import math
import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from patchtoll import programs
from patchtoll.model.system import Privilege
from patchtoll.programs import Reply
from patchtoll.services.scheduler import base, desktop, launchd, systemd
from patchtoll.services.scheduler.base import home_from, this_program
from patchtoll.services.scheduler.task_scheduler import TaskScheduler, task_xml
from patchtoll.services.watch import switch

AWKWARD = "내 앱 100%h $HOME it's <a&b>"
TITLE, BODY = "T", '<b> & "q"'
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="POSIX only")


@pytest.fixture
def tools(monkeypatch, tmp_path):
    """Stands in for the system's tools. `replies` answers any command that holds a word."""
    it = SimpleNamespace(calls=[], replies={}, user=tmp_path / "user")

    def call(*command, **_options):
        it.calls.append(command)
        return next((it.replies[word] for word in command if word in it.replies), Reply(True))

    monkeypatch.setattr(programs, "call", call)
    monkeypatch.setattr(Path, "home", lambda: it.user)
    monkeypatch.setattr(systemd, "user_config_path", lambda name: it.user / name)
    # The lock belongs to the data folder: notes and settings use it too.
    it.files = lambda: sorted(
        {path.name for path in tmp_path.rglob("*") if path.is_file()} - {"edit.lock"}
    )
    return it


@pytest.mark.parametrize(
    ("scheduler", "files"),
    [
        (systemd.Systemd, [systemd.SERVICE, systemd.TIMER]),
        (launchd.Launchd, [f"{launchd.LABEL}.plist"]),
    ],
)
def test_off_removes_all_that_on_made(tools, monkeypatch, cli, scheduler, files):
    monkeypatch.setattr(switch, "this_scheduler", scheduler)
    status = json.loads(cli("watch", "on", "--copy-to", "share", "--machine", "a", "--json")[1])
    assert (status["copy_to"], status["machine"]) == (str(Path("share").absolute()), "a")
    assert tools.files() == [*files, "watch.json"]
    assert [cli("watch", "off")[0] for _twice in range(2)] == [0, 0]
    assert tools.files() == []
    assert not switch.status().on


@pytest.mark.parametrize(("word", "says"), [("show", "cron"), ("enable", "Access denied")])
def test_a_missing_or_refusing_scheduler_is_a_clear_error(tools, monkeypatch, cli, word, says):
    monkeypatch.setattr(switch, "this_scheduler", systemd.Systemd)
    tools.replies[word] = Reply(False, "Access denied")
    status, _output, errors = cli("watch", "on")
    assert (status, says in errors, tools.files()) == (3, True, [])


def test_status_notices_a_program_that_has_gone(tools, monkeypatch, tmp_path):
    program = tmp_path / "patchtoll"
    program.touch()
    monkeypatch.setattr(switch, "this_scheduler", launchd.Launchd)
    monkeypatch.setattr(switch, "this_program", lambda: (str(program),))
    switch.turn_on()
    assert switch.status().code == "on"
    program.unlink()
    assert switch.status().code == "program-missing"


@pytest.mark.parametrize(
    ("scheduler", "word", "reply"),
    [
        (launchd.Launchd, f"{launchd._DOMAIN}/{launchd.LABEL}", Reply(False, "Could not find")),
        (systemd.Systemd, "--property=ActiveState", Reply(True, "ActiveState=inactive")),
        (TaskScheduler, "/XML", Reply(True, "<Settings>\n<Enabled>false</Enabled>")),
    ],
)
def test_status_notices_a_switch_in_the_systems_own_settings(
    tools, monkeypatch, scheduler, word, reply
):
    monkeypatch.setattr(switch, "this_scheduler", scheduler)
    monkeypatch.setattr(scheduler, "is_registered", lambda _self: True)
    assert switch.status().on
    tools.replies[word] = reply
    assert (switch.status().on, switch.status().code) == (False, "disabled")


def test_the_system_account_is_refused(tools, monkeypatch, cli):
    monkeypatch.setattr(switch, "current_privilege", lambda: Privilege.SYSTEM)
    status, _output, errors = cli("watch", "on")
    assert (status, "SYSTEM" in errors, tools.calls) == (3, True, [])


@posix_only
@pytest.mark.parametrize(
    ("program", "says"),
    [
        ("/Volumes/PatchToll/PatchToll.app/patchtoll", "Applications"),
        ("/private/var/T/AppTranslocation/1/d/PatchToll.app/patchtoll", "Applications"),
        ("Documents/patchtoll/.venv/bin/python", "Documents"),
    ],
)
def test_a_program_that_launchd_could_not_start_is_refused(tools, monkeypatch, home, program, says):
    monkeypatch.setattr(os, "statvfs", lambda _path: SimpleNamespace(f_flag=os.ST_RDONLY))
    with pytest.raises(base.SchedulerError, match=says):
        launchd.Launchd().register([str(tools.user / program)], home)
    assert tools.files() == []


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_units(tmp_path):
    folder = Path("/nowhere", AWKWARD + ' "q" \\ \n')
    text = systemd.service_text([str(folder / "patchtoll")], folder)
    (tmp_path / systemd.SERVICE).write_text(text, encoding="utf-8")
    (tmp_path / systemd.TIMER).write_text(systemd.TIMER_TEXT, encoding="utf-8")
    done = subprocess.run(
        [
            "systemd-analyze",
            "--user",
            "verify",
            tmp_path / systemd.SERVICE,
            tmp_path / systemd.TIMER,
        ],
        env=os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "patchtoll-watch" not in done.stderr
    assert '100%%h $$HOME it\'s <a&b> \\"q\\" \\\\ \\x0a/patchtoll"' in text


def test_the_launch_agent_is_not_throttled():
    agent = plistlib.loads(launchd.agent_plist([AWKWARD], Path(AWKWARD)))
    assert agent["ProgramArguments"] == [AWKWARD, "watch", "check", "--scheduled"]
    assert agent["EnvironmentVariables"] == {"PATCHTOLL_HOME": AWKWARD}
    assert agent["ProcessType"] == "Interactive"
    assert "KeepAlive" not in agent


def test_the_windows_task_runs_as_an_ordinary_program():
    home = Path(f"%PATH% {AWKWARD}")
    task = ElementTree.fromstring(task_xml([AWKWARD, "-m", "patchtoll"], home))
    values = {each.tag.split("}")[1]: each.text for each in task.iter()}
    assert (values["Priority"], values["RunLevel"]) == ("4", "LeastPrivilege")
    assert values["Command"] == f'"{AWKWARD}"'
    arguments, encoded = values["Arguments"].split(" --home-hex=")
    assert (arguments, home_from(encoded)) == ("-m patchtoll watch check --scheduled", str(home))


def test_a_program_path_that_windows_would_expand_is_refused():
    with pytest.raises(base.SchedulerError, match="% signs"):
        task_xml([r"C:\5% %path%\patchtoll.exe"], Path("home"))


def test_a_windows_task_that_will_not_go_is_an_error(tools):
    tools.replies["/Delete"] = Reply(False, "Access is denied.")
    tools.replies["/Query"] = Reply(False, "Cannot find the file specified.")
    TaskScheduler().unregister()  # there was none
    tools.replies["/Query"] = Reply(True, "PatchToll watch for a  Ready")
    with pytest.raises(base.SchedulerError, match="denied"):
        TaskScheduler().unregister()


@pytest.mark.parametrize(
    ("platform", "frozen", "started", "check", "window"),
    [
        ("win32", True, "patchtoll.exe", "patchtoll-window.exe", "patchtoll-window.exe"),
        ("win32", False, "python.exe", "pythonw.exe", "pythonw.exe"),
        ("darwin", True, "patchtoll-window", "patchtoll", "patchtoll-window"),
        ("linux", False, "python", "python", "python"),
    ],
)
def test_which_executable_is_started(
    monkeypatch, tmp_path, platform, frozen, started, check, window
):
    for name in (started, check, window):
        (tmp_path / name).touch()
    fake = SimpleNamespace(platform=platform, frozen=frozen, executable=str(tmp_path / started))
    monkeypatch.setattr("patchtoll.services.scheduler.base.sys", fake)
    module = () if frozen else ("-P", "-m", "patchtoll")
    assert this_program() == (str(tmp_path / check), *module)
    assert this_program(window=True) == (str(tmp_path / window), *module)


@posix_only
@pytest.mark.parametrize(("answer", "clicks"), [("default", [1]), ("", [])])
def test_only_a_click_on_the_notice_opens_the_window(tools, answer, clicks):
    tools.replies = dict.fromkeys(("notify-send", "/usr/bin/osascript"), Reply(True, answer))
    seen = []
    assert desktop.show_notice(TITLE, BODY, True, lambda: seen.append(1))
    assert seen == clicks


def test_without_notify_send_the_notice_goes_over_the_bus(tools):
    tools.replies["notify-send"] = Reply(False, "not found")
    assert desktop.on_linux(TITLE, BODY, wait=True).ok
    assert tools.calls[-1][0] == "busctl"
    assert '&lt;b&gt; &amp; "q"' in tools.calls[-1]


def test_the_toast_keeps_text_as_text():
    texts = ElementTree.fromstring(desktop.toast_xml(AWKWARD, BODY)).iter("text")
    assert [text.text for text in texts] == [AWKWARD, BODY]


@pytest.mark.skipif(sys.platform != "win32", reason="Windows only")
def test_the_toasts_link_is_registered_and_removed(tools, monkeypatch):
    import winreg

    link = r"Software\Classes\patchtoll-test"
    for name, key in (("LINK_KEY", link), ("COMMAND_KEY", link + r"\shell\open\command")):
        monkeypatch.setattr(desktop, name, key)
    monkeypatch.setattr(desktop, "APP_KEY", link + "-app")
    assert desktop.show_notice(TITLE, BODY, False, list)
    assert "watch show" in winreg.QueryValue(winreg.HKEY_CURRENT_USER, desktop.COMMAND_KEY)
    desktop.forget_notices()
    with pytest.raises(FileNotFoundError):
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, link)


@pytest.mark.parametrize(
    ("reply", "arrives"),
    [
        (Reply(True, "Enabled"), True),
        (Reply(True, "DisabledForUser"), False),
        (Reply(False, "Method invocation is supported only on core types"), False),
    ],
)
def test_a_toast_that_nobody_can_see_is_not_counted(tools, reply, arrives):
    tools.replies["-Command"] = reply
    assert desktop.show_toast("a", "b") is arrives


@pytest.mark.skipif(sys.platform != "win32", reason="Windows only")
def test_a_message_box_stands_in_for_the_toast(tools, monkeypatch):
    def send(_server, _session, title, size, _body, _length, _style, _limit, answer, wait):
        answer._obj.value = 1
        return (title, size, wait) == ("T", 2, 1)

    tools.replies["-Command"], clicks = Reply(False), []
    monkeypatch.setattr(desktop, "_register_toast", list)
    monkeypatch.setattr("ctypes.WinDLL", lambda _name: SimpleNamespace(WTSSendMessageW=send))
    assert desktop.show_notice(TITLE, BODY, True, lambda: clicks.append(1))
    assert clicks == [1]


@pytest.mark.parametrize(("locked", "idle_s"), [("b true", math.inf), ("b false", 0), ("", None)])
def test_kde_on_wayland_is_in_use_until_it_is_locked(tools, locked, idle_s):
    tools.replies["GetSessionIdleTime"] = Reply(False, "not supported on this platform")
    tools.replies["GetActive"] = Reply(bool(locked), locked)
    assert desktop.linux_idle_s() == idle_s


def test_idle_time_is_read_from_each_desktop(tools):
    assert desktop.first_answer(desktop.LINUX) is None
    tools.replies["GetSessionIdleTime"] = Reply(True, "u 4000")
    assert desktop.first_answer(desktop.LINUX) == 4
    tools.replies["GetIdletime"] = Reply(True, "t 250500")
    assert desktop.first_answer(desktop.LINUX) == 250.5
    tools.replies["IOHIDSystem"] = Reply(True, '  {\n  "HIDIdleTime" = 7000000000\n  }')
    assert desktop.first_answer(desktop.MACOS) == 7


def test_a_tools_answer_or_complaint_is_passed_on():
    script = "import sys; print('yes'); print('why', file=sys.stderr); sys.exit({})"
    assert programs.call(sys.executable, "-c", script.format(0)) == Reply(True, "yes")
    assert programs.call(sys.executable, "-c", script.format(1)) == Reply(False, "why")
    assert not programs.call("patchtoll-no-such-tool").ok
