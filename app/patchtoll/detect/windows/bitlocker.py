"""Asking the shell about BitLocker. Only for a child process, so it imports little."""

import ctypes
import os
import sys
from ctypes import byref, c_void_p
from uuid import UUID

assert sys.platform == "win32"

_SHELL_ITEM_2, _GET_INT32 = UUID("7e9fb0d3-919f-4307-ab2e-9b1860310c93").bytes_le, 16


def bitlocker_state() -> str:
    """Of the system drive, as Explorer shows it. Raises OSError."""
    key, item, state = ctypes.create_string_buffer(20), c_void_p(), ctypes.c_int()
    drive = os.environ.get("SYSTEMDRIVE", "C:") + "\\"
    ctypes.OleDLL("ole32").CoInitialize(None)
    ctypes.OleDLL("propsys").PSGetPropertyKeyFromName("System.Volume.BitLockerProtection", key)
    ctypes.OleDLL("shell32").SHCreateItemFromParsingName(drive, None, _SHELL_ITEM_2, byref(item))
    method = ctypes.WINFUNCTYPE(ctypes.HRESULT, c_void_p, c_void_p)
    method(_GET_INT32, "GetInt32")(item, key, byref(state))
    return str(state.value)
