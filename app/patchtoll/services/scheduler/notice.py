"""A desktop notice that leads to the comparison."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from patchtoll import programs

# On Linux and macOS only a living process hears the click, so it waits this long and no longer.
CLICK_WAIT_S = 300
_ALERT = """on run {heading, body, goText, laterText, limit}
set answer to display alert heading message body buttons {laterText, goText} ¬
default button 2 giving up after (limit as integer)
if button returned of answer is goText then return "default"
end run"""
_BANNER = "on run {heading, body}\ndisplay notification body with title heading\nend run"
_DESKTOP = "org.freedesktop.Notifications"


@dataclass(frozen=True, kw_only=True)
class Notice:
    title: str
    body: str
    show_text: str
    later_text: str


def on_linux(notice: Notice, wait: bool) -> programs.Reply:
    """The reply's text is `default` after a click."""
    body = escape(notice.body, quote=False)  # desktops read it as markup
    if wait:
        options = (
            "--app-name=PatchToll",
            "--icon=patchtoll",
            f"--action=default={notice.show_text}",
        )
        reply = programs.call(
            "notify-send", *options, "--", notice.title, body, timeout_s=CLICK_WAIT_S
        )
        if reply.ok or reply.timed_out:
            return programs.Reply(True, reply.text)
    # busctl comes with systemd, while notify-send may be missing or too old for actions.
    method = (_DESKTOP, "/org/freedesktop/Notifications", _DESKTOP, "Notify", "susssasa{sv}i")
    values = ("PatchToll", "0", "patchtoll", notice.title, body, "0", "0", "0")
    return programs.call("busctl", "--user", "--", "call", *method, *values, timeout_s=5)


def on_macos(notice: Notice, wait: bool) -> programs.Reply:
    """A script's banner cannot lead anywhere, so an alert is used where we can wait."""
    texts = (notice.title, notice.body)
    if not wait:
        return programs.call("/usr/bin/osascript", "-e", _BANNER, *texts)
    values = (*texts, notice.show_text, notice.later_text, str(CLICK_WAIT_S))
    return programs.call("/usr/bin/osascript", "-e", _ALERT, *values, timeout_s=CLICK_WAIT_S + 20)


def show_notice(notice: Notice, wait: bool, on_click: Callable[[], object]) -> bool:
    """False if no desktop took it. Windows handles the click itself, at any later time."""
    if sys.platform == "win32":
        from patchtoll.services.scheduler.toast import show_toast

        return show_toast(notice.title, notice.body)
    reply = (on_macos if sys.platform == "darwin" else on_linux)(notice, wait)
    if reply.ok and reply.text == "default":
        on_click()
    return reply.ok


def forget_notices() -> None:
    if sys.platform == "win32":
        from patchtoll.services.scheduler.toast import unregister

        unregister()


def start_detached(*command: str) -> None:
    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
