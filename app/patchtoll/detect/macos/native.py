"""The macOS call that detection needs."""

import ctypes
from functools import cache


@cache
def _system_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def sysctl(name: str) -> bytes | None:
    """Asks for the size first: some numeric keys answer in the width that they are offered."""
    query, size, nothing = _system_library().sysctlbyname, ctypes.c_size_t(), ctypes.c_size_t(0)
    if query(name.encode(), None, ctypes.byref(size), None, nothing):
        return None
    buffer = ctypes.create_string_buffer(size.value)
    if query(name.encode(), buffer, ctypes.byref(size), None, nothing):
        return None
    return buffer.raw[: size.value]
