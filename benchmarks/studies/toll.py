"""Runs a command with a real toll on system calls. Linux only.

python benchmarks/studies/toll.py [--heavy-on NUMBER] COMMAND...

The toll is a seccomp filter that allows everything. The kernel remembers that answer, so a call
pays only for taking the slower way in, much as it does for a protection. The call with that NUMBER
also passes through thousands of idle instructions.
"""

import argparse
import ctypes
import os
import struct
import sys

_SET_NO_NEW_PRIVS, _SET_SECCOMP, _MODE_FILTER = 38, 22, 2
_LOAD, _IF_EQUAL, _MULTIPLY, _RETURN = 0x20, 0x15, 0x24, 0x06
_ALLOW = _RETURN, 0, 0, 0x7FFF0000
_MOST_INSTRUCTIONS, _HEAVY_FILTERS = 4000, 6


def install(instructions: list[tuple[int, int, int, int]]) -> None:
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *i) for i in instructions))
    program = ctypes.create_string_buffer(
        struct.pack("HP", len(instructions), ctypes.addressof(code))
    )
    prctl = ctypes.CDLL(None, use_errno=True).prctl
    prctl.argtypes = [ctypes.c_ulong] * 5
    requests = (_SET_NO_NEW_PRIVS, 1, 0), (_SET_SECCOMP, _MODE_FILTER, ctypes.addressof(program))
    if any(prctl(*request, 0, 0) for request in requests):
        sys.exit(f"The kernel refused the filter: {os.strerror(ctypes.get_errno())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heavy-on", type=int, metavar="NUMBER")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.command:
        parser.error("name a command")
    if options.heavy_on is None:
        install([_ALLOW])
    else:
        choice = [(_LOAD, 0, 0, 0), (_IF_EQUAL, 1, 0, options.heavy_on), _ALLOW]
        for _filter in range(_HEAVY_FILTERS):
            install([*choice, *[(_MULTIPLY, 0, 0, 3)] * _MOST_INSTRUCTIONS, _ALLOW])
    os.execvp(options.command[0], options.command)


if __name__ == "__main__":
    main()
