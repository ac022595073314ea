"""How long ago someone touched the keyboard or mouse."""

import re
import sys

from patchtoll import programs

_GNOME = "org.gnome.Mutter.IdleMonitor"
_SAVER = "org.freedesktop.ScreenSaver"
_GNOME_PATH = "/org/gnome/Mutter/IdleMonitor/Core"
# A command, where its answer holds the time, and that time's units in a second.
_Question = tuple[tuple[str, ...], str, float]
MACOS: tuple[_Question, ...] = (
    (("/usr/sbin/ioreg", "-r", "-d1", "-c", "IOHIDSystem"), r'"HIDIdleTime" = (\d+)', 1e9),
)
LINUX: tuple[_Question, ...] = (
    (("busctl", "--user", "call", _GNOME, _GNOME_PATH, _GNOME, "GetIdletime"), r"^t (\d+)", 1e3),
    (
        ("busctl", "--user", "call", _SAVER, "/ScreenSaver", _SAVER, "GetSessionIdleTime"),
        r"^u (\d+)",
        1e3,
    ),
)


def first_answer(questions: tuple[_Question, ...]) -> float | None:
    for command, pattern, per_second in questions:
        reply = programs.call(*command, timeout_s=2)
        if reply.ok and (found := re.search(pattern, reply.text)):
            return int(found[1]) / per_second
    return None


if sys.platform == "win32":
    import ctypes

    def seconds_since_input() -> float | None:
        size_and_tick = (ctypes.c_uint32 * 2)(8, 0)
        if not ctypes.windll.user32.GetLastInputInfo(size_and_tick):
            return None
        return float((ctypes.windll.kernel32.GetTickCount() - size_and_tick[1]) % 2**32) / 1000

else:

    def seconds_since_input() -> float | None:
        """None where the desktop does not say, or there is none."""
        return first_answer(MACOS if sys.platform == "darwin" else LINUX)
