"""Windows: a toast whose click starts PatchToll through a link type of the user's own."""

import subprocess
import sys
from contextlib import suppress
from html import escape

from patchtoll import programs
from patchtoll.services.scheduler.program import home_argument, this_program
from patchtoll.services.scheduler.task_scheduler import system_tool
from patchtoll.store.files import data_folder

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
    "[Windows.UI.Notifications.ToastNotificationManager,Windows.UI.Notifications,"
    f"ContentType=WindowsRuntime]::CreateToastNotifier('{_APP}')"
    ".Show([Windows.UI.Notifications.ToastNotification]::new($xml))"
)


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


if sys.platform == "win32":
    import winreg

    def show_toast(title: str, body: str) -> bool:
        with suppress(OSError):  # without the keys the toast only loses its link
            for key, name, value in (
                (APP_KEY, "DisplayName", "PatchToll"),
                (LINK_KEY, "URL Protocol", ""),
                (COMMAND_KEY, "", link_command()),
            ):
                with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as handle:
                    winreg.SetValueEx(handle, name, 0, winreg.REG_SZ, value)
        shell = system_tool(r"WindowsPowerShell\v1.0\powershell.exe")
        variables = {"PATCHTOLL_TOAST": toast_xml(title, body)}
        return programs.call(
            shell, "-NoProfile", "-NonInteractive", "-Command", _SCRIPT, variables=variables
        ).ok

    def unregister() -> None:
        parents = (rf"{LINK_KEY}\shell\open", rf"{LINK_KEY}\shell", LINK_KEY)
        for key in (COMMAND_KEY, *parents, APP_KEY, _SETTINGS_KEY):
            with suppress(OSError):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
