"""Runs a command with a small, real toll on every system call. Linux only.

python benchmarks/studies/toll.py COMMAND...

The toll is a seccomp filter that allows everything. The kernel remembers that answer, so a call
pays only for taking the slower way in, much as it does for a protection.
"""

import ctypes
import os
import struct
import sys

_SET_NO_NEW_PRIVS, _SET_SECCOMP, _MODE_FILTER = 38, 22, 2
_RETURN, _ALLOW = 0x06, 0x7FFF0000


def main(command: list[str]) -> None:
    instruction = ctypes.create_string_buffer(struct.pack("HBBI", _RETURN, 0, 0, _ALLOW))
    program = ctypes.create_string_buffer(struct.pack("HP", 1, ctypes.addressof(instruction)))
    prctl = ctypes.CDLL(None, use_errno=True).prctl
    prctl.argtypes = [ctypes.c_ulong] * 5
    for request in (
        (_SET_NO_NEW_PRIVS, 1, 0),
        (_SET_SECCOMP, _MODE_FILTER, ctypes.addressof(program)),
    ):
        if prctl(*request, 0, 0):
            sys.exit(f"The kernel refused the filter: {os.strerror(ctypes.get_errno())}")
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
