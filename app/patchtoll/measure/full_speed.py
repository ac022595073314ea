"""Asks the system not to slow a timed program to save power, as the runner does."""

import ctypes
import sys

_THIS_PROCESS = -1


def ask_for_full_speed(windows_handle: int | None = _THIS_PROCESS) -> None:
    """A system too old to know the request does not throttle either."""
    if sys.platform == "win32":
        power_throttling = 4
        # PROCESS_POWER_THROTTLING_STATE: version 1, we control execution speed, throttling off.
        state = (ctypes.c_ulong * 3)(1, 1, 0)
        process = ctypes.c_void_p(windows_handle)
        kernel = ctypes.WinDLL("kernel32")
        kernel.SetProcessInformation(process, power_throttling, state, ctypes.sizeof(state))
    elif sys.platform == "darwin":
        user_interactive = 0x21
        ctypes.CDLL(None).pthread_set_qos_class_self_np(user_interactive, 0)
