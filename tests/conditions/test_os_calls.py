"""Each call to each system fails in turn. That may cost a reading, and nothing else."""

import ctypes
import importlib.util
import json
import os
import shutil
import struct
import sys
import uuid
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace as Fields

import psutil
import pytest

import patchtoll.detect.conditions as package
from patchtoll.analysis.checkup import would_spoil_a_run
from patchtoll.detect.conditions import idle, monitor
from patchtoll.detect.conditions.reading import Power

GUID = ctypes.create_string_buffer(uuid.UUID("381b4222-f694-41f0-9685-ff5bb260df2e").bytes_le)
SESSION = ctypes.create_string_buffer(struct.pack("200x2q", 1, 10**12), 216)
BATTERY = Fields(power_plugged=True)
PROCESS = Fields(
    pid=10**7,
    oneshot=nullcontext,
    cpu_times=lambda: Fields(user=900, system=0, children_user=0, children_system=0),
    name=lambda: "old",
    ppid=lambda: 1,
    memory_info=lambda: Fields(rss=1),
    io_counters=lambda: Fields(read_bytes=0, write_bytes=0),
)
PSUTIL = {
    "virtual_memory": lambda: Fields(percent=40, total=2**34),
    "cpu_times": lambda: Fields(user=9000, system=0, iowait=5, steal=0),
    "disk_io_counters": lambda perdisk: {"a": Fields(read_bytes=9, write_bytes=9, busy_time=9)},
    "disk_partitions": lambda all: [Fields(mountpoint="/", device="/dev/disk3", fstype="apfs")],
    "sensors_battery": lambda: BATTERY,
    "process_iter": lambda: [PROCESS],
}


def put(reference, value, answer):
    reference._obj.value = value
    return answer


def fill(buffer, content, answer):
    buffer.raw = content
    return answer


def session_information(_server, _session, _kind, address, size):
    put(address, ctypes.addressof(SESSION), None)
    return put(size, len(SESSION), 1)


def snapshot(_kind, buffer, _size, _filled):
    return fill(buffer, struct.pack("40xq32xQ", 9 * 10**9, 10**7), 0)


# What each does when it works, and what it returns when it does not.
LIBRARY = {
    "QueryUnbiasedInterruptTime": (lambda time: put(time, 9 * 10**10, 1), 0),
    "GetTickCount64": (lambda: 9 * 10**6, 9 * 10**6),
    "NtQuerySystemInformation": (snapshot, -1),
    "GetSystemPowerStatus": (lambda status: fill(status, b"\1\1\x50\0", 1), 0),
    "PowerGetActiveScheme": (lambda _key, at: put(at, ctypes.addressof(GUID), 0), 5),
    "PowerGetEffectiveOverlayScheme": (lambda _guid: 0, 5),
    "CallNtPowerInformation": (lambda *_arguments: 0, -1),
    "PowerSettingRegisterNotification": (lambda *_arguments: 0, 87),
    "PowerRegisterSuspendResumeNotification": (lambda *_arguments: 0, 87),
    "WTSQuerySessionInformationW": (session_information, 0),
    "GetVolumePathNameW": (lambda _path, root, _size: setattr(root, "value", "C:\\") or 1, 0),
    "CreateFileW": (lambda *_arguments: 8, -1),
    "notify_register_check": (lambda *_arguments: 0, 1),
    "notify_get_state": (lambda *_arguments: 0, 1),
}
OUTPUTS = {"/bin/ps": "9999999 1 8 15:00.00 old", "/usr/bin/pmset": " powermode 0"}


class Computer:
    """Calm and plugged in. `broken` says which calls fail, and `raises` how."""

    def __init__(self):
        self.calls, self.broken, self.raises = Counter(), lambda _name, _count: False, True
        self.library = dict(LIBRARY)

    def call(self, name, works, failure=None):
        def called(*arguments, **named):
            self.calls[name] += 1
            if not self.broken(name, self.calls[name]):
                return works(*arguments, **named)
            if self.raises or failure is None:
                raise RuntimeError(name)
            return failure

        return called

    def __getattr__(self, name):
        return self.call(name, *self.library.get(name, (lambda *_arguments: 1, 0)))


def load_reader(monkeypatch, computer, platform, *names):
    """A private copy, which takes this for its own system."""
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
        patch.setattr(ctypes, "WinDLL", lambda _name: computer, raising=False)
        patch.setattr(ctypes, "CDLL", lambda _name: computer)
        for name in names:
            file = Path(package.__file__).with_name(f"{name}.py")
            spec = importlib.util.spec_from_file_location(name, file)
            module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            patch.setattr(package, name, module, raising=False)
    return module


def windows(monkeypatch, computer):
    reader = load_reader(monkeypatch, computer, "win32", "windows_notices", "windows")
    monkeypatch.setattr(ctypes, "WinDLL", lambda _name: computer, raising=False)
    reader.notices._FIRST_VALUE_S = 0
    reader.notices.atexit = Fields(register=lambda *_arguments: None)
    return reader


def macos(monkeypatch, computer):
    reader = load_reader(monkeypatch, computer, "darwin", "macos")
    reader.sysctl = computer.call("sysctl", lambda _name: b"\1", b"")
    output = computer.call("program", lambda command, seconds: OUTPUTS.get(command[0]), "")
    reader.program_output = output
    clock = computer.call("clock", lambda _which: 9000)
    reader.time = Fields(clock_gettime=clock, CLOCK_MONOTONIC_RAW=4, CLOCK_UPTIME_RAW=8)
    return reader


def linux(monkeypatch, computer):
    reader = load_reader(monkeypatch, computer, "linux", "linux")
    for name, answer in (("file_text", None), ("listing", []), ("block_numbers", [])):
        setattr(reader, name, computer.call(name, lambda *_arguments, answer=answer: answer))
    clock = computer.call("clock", lambda _which: 9000)
    reader.time = Fields(clock_gettime=clock, CLOCK_BOOTTIME=7, CLOCK_MONOTONIC=1)
    return reader


@pytest.fixture(params=[windows, macos, linux])
def computer(request, monkeypatch):
    it = Computer()
    it.reader = request.param(monkeypatch, it)
    for module in (idle, monitor):
        monkeypatch.setattr(module, "reader", it.reader)
    monkeypatch.setattr(monitor, "sys", Fields(platform="win32" * (request.param is windows)))
    monkeypatch.setattr(monitor, "_TICK_S", 0)
    used = os.times()
    monkeypatch.setattr(os, "times", it.call("times", lambda: used))
    monkeypatch.setattr(psutil, "LINUX", request.param is linux)
    for name, works in PSUTIL.items():
        monkeypatch.setattr(psutil, name, it.call(name, works))
    space = it.call("disk_usage", lambda _path: Fields(used=2**39, free=2**39))
    monkeypatch.setattr(shutil, "disk_usage", space)
    monkeypatch.setattr(monitor, "_LEAST_WATCHED_S", 0)
    return it


def watch_a_run(computer, folder):
    computer.calls.clear()
    if notices := getattr(computer.reader, "notices", None):
        notices._values_of.cache_clear()
        notices._sleep_events.cache_clear()
    waiting = idle.IdleWatch(folder).finish(0, 1.0)
    watch = monitor.ConditionsMonitor(folder)
    watch.tick()
    return waiting, watch.finish(waiting.conditions)


@pytest.mark.parametrize("raises", [True, False])
def test_a_failed_call_neither_raises_nor_raises_an_alarm(computer, tmp_path, caplog, raises):
    _waiting, sound = watch_a_run(computer, tmp_path)
    assert (sound.conditions.other_cores, sound.conditions.uptime_s) == (0, 9000)
    assert not caplog.records
    caplog.set_level("ERROR")
    computer.raises = raises
    for name, count in dict(computer.calls).items():
        # Always, at the first call alone, and so on.
        for failing in (range(1, 999), *([turn] for turn in range(1, count + 1))):
            computer.broken = lambda *call, n=name, f=failing: call[0] == n and call[1] in f
            for seen in watch_a_run(computer, tmp_path):
                state = seen.conditions
                assert would_spoil_a_run(seen, sound.conditions) == (), (name, failing)
                assert not (state.suspended or state.power_changed), (name, failing)


def test_with_every_call_failing_all_is_unknown(computer, tmp_path):
    computer.broken = lambda _name, _count: True
    waiting, seen = watch_a_run(computer, tmp_path)
    assert seen.conditions == type(seen.conditions)(power_changed=False)
    found = waiting.conditions.idle
    assert {found.other_cores, found.busiest_cores, found.disk_mb_s} == {None}
    assert found.largest_memory_share is None


def test_a_run_a_check_and_the_watch_outlive_every_reading(cli, monkeypatch):
    def fail(*_arguments, **_named):
        raise RuntimeError("host_statistics64 failed")

    for name in (*PSUTIL, "boot_time"):
        monkeypatch.setattr(psutil, name, fail)
    for name in ("power", "sensors", "clocks", "processes", "drive", "is_dozing"):
        monkeypatch.setattr(monitor.reader, name, fail)
    monkeypatch.setattr("patchtoll.services.measuring.kept_awake", fail)
    status, out, _err = cli("run", "--tests", "syscall", "--pace", "0.01", "--json")
    assert (status, json.loads(out)["results"][0]["value"] > 0) == (0, True)
    assert cli("check", "--pace", "0.01")[0] == 0
    monkeypatch.setattr("patchtoll.services.watch.schedule._LISTEN_S", 0)
    monkeypatch.setattr("patchtoll.services.watch.confirming.measure", lambda *_: "measured")
    assert json.loads(cli("watch", "check", "--json")[1])["code"] == "measured"


@pytest.fixture
def notified(monkeypatch):
    """Windows with Modern Standby, and the callback that was registered last."""
    it = Computer()
    it.reader = windows(monkeypatch, it)
    it.value = 0

    def register(*arguments):
        it.callback = arguments[-2]._obj.callback
        if len(arguments) == 4:
            setting = ctypes.create_string_buffer(arguments[0] + struct.pack("2I", 4, it.value))
            it.callback(None, 0x8013, ctypes.addressof(setting))
        return 0

    def capabilities(_level, _input, _size, answer, _room):
        return fill(answer, bytes(20) + b"\1", 0)

    for name in ("PowerSettingRegisterNotification", "PowerRegisterSuspendResumeNotification"):
        it.library[name] = (register, 87)
    it.library["CallNtPowerInformation"] = (capabilities, -1)
    it.library["GetSystemMetrics"] = (lambda _which: 0, 0)
    return it


@pytest.mark.parametrize(("mode", "saver"), [(0, False), (1, True), (2, True)])
def test_energy_saver_is_seen_in_both_its_modes(notified, mode, saver):
    notified.value = mode
    assert notified.reader.power() == Power(plan="balanced", saver=saver)


@pytest.mark.parametrize(("display", "dozing"), [(0, True), (1, False), (2, False)])
def test_a_dark_display_means_modern_standby(notified, display, dozing):
    notified.value = display
    assert notified.reader.is_dozing() is dozing


def test_windows_tells_of_each_standby(notified):
    assert notified.reader.sensors().standbys == 0
    for event in (4, 18, 7):  # suspend, and two kinds of resume
        notified.callback(None, event, None)
    assert notified.reader.sensors().standbys == 1


@pytest.mark.parametrize(("limit", "held_back"), [(2000, None), (800, True)])
def test_windows_never_gives_heat_an_all_clear(notified, limit, held_back):
    row = struct.pack("6I", 0, 2000, 2000, limit, 0, 0)
    notified.library["CallNtPowerInformation"] = (lambda *call: fill(call[3], row, 0), -1)
    assert notified.reader.sensors().throttled is held_back
