"""Whether someone is at the desktop, and a notice there that leads to the comparison."""

import ctypes
import math
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from html import escape

from patchtoll import programs
from patchtoll.i18n import _
from patchtoll.services.scheduler.base import home_argument, this_program
from patchtoll.store.files import data_folder

_CALL = ("busctl", "--user", "call")
_GNOME = "org.gnome.Mutter.IdleMonitor"
_SAVER = "org.freedesktop.ScreenSaver"
_GNOME_PATH = "/org/gnome/Mutter/IdleMonitor/Core"
# A command, where its answer holds the time, and that time's units in a second.
_Question = tuple[tuple[str, ...], str, float]
MACOS: tuple[_Question, ...] = (
    (("/usr/sbin/ioreg", "-r", "-d1", "-c", "IOHIDSystem"), r'"HIDIdleTime" = (\d+)', 1e9),
)
LINUX: tuple[_Question, ...] = (
    ((*_CALL, _GNOME, _GNOME_PATH, _GNOME, "GetIdletime"), r"^t (\d+)", 1e3),
    ((*_CALL, _SAVER, "/ScreenSaver", _SAVER, "GetSessionIdleTime"), r"^u (\d+)", 1e3),
)
_KDE_LOCKED = (*_CALL, "org.kde.screensaver", "/ScreenSaver", _SAVER, "GetActive")

# Windows: a toast's click starts PatchToll through a link type of the user's own.
_APP, _SCHEME = "PatchToll.Watch", "patchtoll-watch"
APP_KEY = rf"Software\Classes\AppUserModelId\{_APP}"
LINK_KEY = rf"Software\Classes\{_SCHEME}"
COMMAND_KEY = rf"{LINK_KEY}\shell\open\command"
_SETTINGS_KEY = rf"Software\Microsoft\Windows\CurrentVersion\Notifications\Settings\{_APP}"
# The text arrives in a variable, so that none of it can be read as script.
_SCRIPT = (
    "$ErrorActionPreference = 'Stop';"
    "$xml = [Windows.Data.Xml.Dom.XmlDocument,Windows.Data.Xml.Dom,ContentType=WindowsRuntime]"
    "::new(); $xml.LoadXml($env:PATCHTOLL_TOAST);"
    "$notifier = [Windows.UI.Notifications.ToastNotificationManager,Windows.UI.Notifications,"
    f"ContentType=WindowsRuntime]::CreateToastNotifier('{_APP}');"
    "$notifier.Show([Windows.UI.Notifications.ToastNotification]::new($xml));"
    "[string]$notifier.Setting"  # it can be read only after a first toast
)
# Whoever has silenced PatchToll alone wants no message box either.
_NO_TOASTS = ("DisabledForUser", "DisabledByGroupPolicy")
_THIS_SESSION, _OK_CANCEL_INFORMATION, _OK = -1, 0x41, 1

# Except for a toast, only a living process hears the click, so it waits this long and no longer.
CLICK_WAIT_S = 300
_ALERT = """on run {heading, body, goText, laterText, limit}
set answer to display alert heading message body buttons {laterText, goText} ¬
default button 2 giving up after (limit as integer)
if button returned of answer is goText then return "default"
end run"""
_BANNER = "on run {heading, body}\ndisplay notification body with title heading\nend run"
_DESKTOP = "org.freedesktop.Notifications"


def first_answer(questions: tuple[_Question, ...]) -> float | None:
    for command, pattern, per_second in questions:
        reply = programs.call(*command, timeout_s=2)
        if reply.ok and (found := re.search(pattern, reply.text)):
            return int(found[1]) / per_second
    return None


def seconds_since_input() -> float | None:
    """None where the desktop does not say, or there is none."""
    if sys.platform == "win32":
        size_and_tick = (ctypes.c_uint32 * 2)(8, 0)
        if not ctypes.windll.user32.GetLastInputInfo(size_and_tick):
            return None
        return float((ctypes.windll.kernel32.GetTickCount() - size_and_tick[1]) % 2**32) / 1000
    return first_answer(MACOS) if sys.platform == "darwin" else linux_idle_s()


def linux_idle_s() -> float | None:
    """KDE on Wayland says only whether the screen is locked, so until then it counts as in use."""
    if seconds := first_answer(LINUX):
        return seconds
    locked = programs.call(*_KDE_LOCKED, timeout_s=2).text
    return {"b true": math.inf, "b false": 0}.get(locked, seconds)


def toast_xml(title: str, body: str) -> str:
    return (
        f'<toast activationType="protocol" launch="{_SCHEME}:compare" duration="long"><visual>'
        f'<binding template="ToastGeneric"><text>{escape(title)}</text><text>{escape(body)}</text>'
        "</binding></visual></toast>"
    )


def link_command() -> str:
    """It takes nothing from the link, so a web page that uses the link can pass nothing in."""
    words = [*this_program(window=True), "watch", "show", home_argument(data_folder())]
    return subprocess.list2cmdline(words).replace("%", "%%")


def show_toast(title: str, body: str) -> bool:
    """False where notifications are off, or PowerShell is constrained, as under AppLocker."""
    shell = programs.system_tool(r"WindowsPowerShell\v1.0\powershell.exe")
    variables = {"PATCHTOLL_TOAST": toast_xml(title, body)}
    options = ("-NoProfile", "-NonInteractive", "-Command")
    reply = programs.call(shell, *options, _SCRIPT, variables=variables)
    return reply.ok and reply.text not in _NO_TOASTS


if sys.platform == "win32":
    import winreg

    def _register_toast() -> None:
        with suppress(OSError):  # without the keys the toast only loses its link
            for key, name, value in (
                (APP_KEY, "DisplayName", "PatchToll"),
                (LINK_KEY, "URL Protocol", ""),
                (COMMAND_KEY, "", link_command()),
            ):
                with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as handle:
                    winreg.SetValueEx(handle, name, 0, winreg.REG_SZ, value)

    def _message_box(title: str, body: str, wait: bool) -> programs.Reply:
        """Unlike MessageBox, this one has a time limit."""
        answer, texts = ctypes.c_uint32(), list[str | int]()
        for text in (title, body):
            texts += [text, len(text.encode("utf-16-le"))]
        shown = ctypes.WinDLL("wtsapi32").WTSSendMessageW(
            None,
            _THIS_SESSION,
            *texts,
            _OK_CANCEL_INFORMATION,
            CLICK_WAIT_S,
            ctypes.byref(answer),
            int(wait),
        )
        return programs.Reply(bool(shown), "default" if answer.value == _OK else "")

    def on_windows(title: str, body: str, wait: bool) -> programs.Reply:
        """Windows itself handles a click on a toast, at any later time."""
        _register_toast()
        if show_toast(title, body):
            return programs.Reply(True)
        return _message_box(title, body, wait)

    def forget_notices() -> None:
        parents = (rf"{LINK_KEY}\shell\open", rf"{LINK_KEY}\shell", LINK_KEY)
        for key in (COMMAND_KEY, *parents, APP_KEY, _SETTINGS_KEY):
            with suppress(OSError):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)

else:

    def forget_notices() -> None:
        """Only Windows keeps anything for them."""


def on_linux(title: str, body: str, wait: bool) -> programs.Reply:
    """The reply's text is `default` after a click."""
    body = escape(body, quote=False)  # desktops read it as markup
    if wait:
        action = "--action=default=" + _("Show comparison")
        options = ("--app-name=PatchToll", "--icon=patchtoll", action)
        reply = programs.call("notify-send", *options, "--", title, body, timeout_s=CLICK_WAIT_S)
        if reply.ok or reply.timed_out:
            return programs.Reply(True, reply.text)
    # busctl comes with systemd, while notify-send may be missing or too old for actions.
    method = (_DESKTOP, "/org/freedesktop/Notifications", _DESKTOP, "Notify", "susssasa{sv}i")
    values = ("PatchToll", "0", "patchtoll", title, body, "0", "0", "0")
    return programs.call("busctl", "--user", "--", "call", *method, *values, timeout_s=5)


def on_macos(title: str, body: str, wait: bool) -> programs.Reply:
    """A script's banner cannot lead anywhere, so an alert is used where we can wait."""
    if not wait:
        return programs.call("/usr/bin/osascript", "-e", _BANNER, title, body)
    values = (title, body, _("Show comparison"), _("Later"), str(CLICK_WAIT_S))
    return programs.call("/usr/bin/osascript", "-e", _ALERT, *values, timeout_s=CLICK_WAIT_S + 20)


def show_notice(title: str, body: str, wait: bool, on_click: Callable[[], object]) -> bool:
    """False if no desktop took it."""
    if sys.platform == "win32":
        reply = on_windows(title, body, wait)
    else:
        reply = (on_macos if sys.platform == "darwin" else on_linux)(title, body, wait)
    if reply.ok and reply.text == "default":
        on_click()
    return reply.ok


def start_detached(*command: str) -> None:
    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
