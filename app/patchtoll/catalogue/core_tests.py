"""The index tests. Reference figures other than our own two are UnixBench's."""

from dataclasses import replace

from patchtoll.catalogue.spec import Group, TestSpec, rate_in
from patchtoll.i18n import N_
from patchtoll.model.run import Mode

CALLS_PER_LOOP = 5  # of the `syscall` test, as in UnixBench


def _core(
    test: str, group: Group, unit: str, reference: float, classic_name: str, name: str, meaning: str
) -> TestSpec:
    return TestSpec(
        id=test,
        suite="core",
        group=group,
        name=name,
        meaning=meaning,
        metrics=rate_in(unit),
        classic_name=classic_name,
        reference=reference,
        modes=(Mode.SINGLE, Mode.ALL),
    )


# fmt: off
_INTEGER = _core(
    "integer", Group.COMPUTE, "lps", 20000, "Integer (in the spirit of Dhrystone)",
    N_("Integer"),
    N_("Whole-number and text work inside one program. Updates rarely touch it, so it shows "
       "whether the processor itself ran at the same speed."))
_FLOATING_POINT = _core(
    "floating-point", Group.COMPUTE, "lps", 15000, "Floating point (in the spirit of Whetstone)",
    N_("Floating point"),
    N_("Arithmetic with fractions, as in photo, sound and science programs. Updates rarely "
       "touch it."))

CORE_TESTS = (
    _core("syscall", Group.CALLS, "lps", 15000, "System Call Overhead",
          N_("System calls"),
          N_("The cost of asking the operating system for anything at all. This test does nothing "
             "else, so it shows a protection's cost at its very worst.")),
    _core("pipe", Group.CALLS, "lps", 12440, "Pipe Throughput",
          N_("Passing data (pipes)"),
          N_("Handing small pieces of data through the system, as browser tabs and command-line "
             "tools do.")),
    _core("context-switch", Group.CALLS, "lps", 4000, "Pipe-based Context Switching",
          N_("Taking turns on a core"),
          N_("Two programs take turns on one processor. It matters when many programs talk to "
             "each other at once.")),
    _core("execl", Group.PROGRAMS, "lps", 43, "Execl Throughput",
          N_("Loading a program"),
          N_("Loading a small program and starting it. Security software often adds time here.")),
    _core("process-creation", Group.PROGRAMS, "lps", 126, "Process Creation",
          N_("Starting a process"),
          N_("Making a new process and waiting for it to end, as builds and installers do "
             "thousands of times.")),
    _core("shell-1", Group.PROGRAMS, "lpm", 42.4, "Shell Scripts (1 concurrent)",
          N_("Running a script"),
          N_("A short script that sorts and searches text with the system's own tools. It is the "
             "core test nearest to everyday work.")),
    _core("shell-8", Group.PROGRAMS, "lpm", 6, "Shell Scripts (8 concurrent)",
          N_("Eight scripts at once"),
          N_("Eight such scripts at the same time, as in a parallel build.")),
    _core("file-copy-256", Group.CACHED_FILES, "KBps", 1655,
          "File Copy 256 bufsize 500 maxblocks",
          N_("File copy, 256 B"),
          N_("Copying a file that is already in memory, in tiny pieces. It measures the system's "
             "work per piece, not the disk.")),
    _core("file-copy-1024", Group.CACHED_FILES, "KBps", 3960,
          "File Copy 1024 bufsize 2000 maxblocks",
          N_("File copy, 1 KB"),
          N_("Copying a file that is already in memory, in small pieces. It measures the "
             "system's work per piece, not the disk.")),
    _core("file-copy-4096", Group.CACHED_FILES, "KBps", 5800,
          "File Copy 4096 bufsize 8000 maxblocks",
          N_("File copy, 4 KB"),
          N_("Copying a file that is already in memory, in pieces of the usual size. It measures "
             "the system and memory, not the disk.")),
    _INTEGER,
    _FLOATING_POINT,
)

# Not a test of its own: comparisons work it out from the reference loop beside every other.
CLOCK_SPEED = TestSpec(
    id="clock", suite=None, group=Group.CLOCK, name=N_("Clock speed"), metrics=rate_in("Mops/s"),
    meaning=N_("How fast the processor ticked during the tests, in millions of multiplications a "
               "second. Power settings and heat move it. If it changed, every row includes that."))
# fmt: on

IMPORTED_INDEX_TESTS = (
    replace(
        _INTEGER,
        id="dhrystone",
        suite=None,
        classic_name="Dhrystone 2 using register variables",
        reference=116700,
    ),
    replace(
        _FLOATING_POINT,
        id="whetstone",
        suite=None,
        classic_name="Double-Precision Whetstone",
        reference=55,
        metrics=rate_in("MWIPS"),
    ),
)
