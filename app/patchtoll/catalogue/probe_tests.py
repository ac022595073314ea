"""Probes: short tests of the ways in which updates have really slowed computers."""

from functools import partial

from patchtoll.catalogue.spec import Group, Metric, TestSpec, rate_in, time_in
from patchtoll.i18n import N_
from patchtoll.model.run import Better, Mode

_probe = partial(TestSpec, suite="probes")

# fmt: off
FIRST_START = _probe(
    id="first-start", group=Group.WAITS, name=N_("A new program's start"),
    metrics=(*time_in("ms"), Metric(id="again", unit="ms", better=Better.LOWER,
                                    name=N_("second time"))),
    meaning=N_("Starting a program that the system has not seen yet. Security software checks it "
               "first."))
SHORT_SLEEP = _probe(
    id="short-sleep", group=Group.WAITS, name=N_("A 1 ms sleep"), metrics=time_in("ms"),
    meaning=N_("How long a program really waits when it asks for a millisecond, as games and "
               "audio programs do."))
CLOCK_READ = _probe(
    id="clock-read", group=Group.WAITS, name=N_("Reading the time"), metrics=time_in("ns"),
    meaning=N_("Browsers and games ask for the time thousands of times a second."))
CLOCK_UNDER_LOAD = _probe(
    id="clock-under-load", group=Group.CLOCK, name=N_("Clock under load"), metrics=rate_in("MHz"),
    modes=(Mode.ALL,), meaning=N_("The processor's clock while every core is at work."))

# These carry their own control, so they can be judged with no earlier run.
CHECKUP_TESTS = (FIRST_START, SHORT_SLEEP, CLOCK_READ, CLOCK_UNDER_LOAD)

PROBE_TESTS = (
    *CHECKUP_TESTS,
    _probe(id="clock-after-idle", group=Group.CLOCK, name=N_("Clock after a pause"),
           metrics=rate_in("MHz"),
           meaning=N_("The processor's clock in its first millisecond of work, as after a click.")),
    _probe(id="page-rights", group=Group.KERNEL, name=N_("Changing page rights"),
           metrics=time_in("ns"),
           meaning=N_("Making memory read-only and writable again, as browsers do for the code "
                      "that they compile.")),
    _probe(id="large-mappings", group=Group.KERNEL, name=N_("Filling large blocks"),
           metrics=rate_in("MB/s"),
           meaning=N_("Asking for several large blocks of memory and working through them "
                      "together, as photo editors do.")),
    _probe(id="large-parent", group=Group.KERNEL, name=N_("Starting from a large program"),
           metrics=time_in("ms"),
           meaning=N_("A program that holds 64 MB starts a helper, as editors and browsers do.")),
    _probe(id="cache-delay", group=Group.MEMORY, name=N_("Last cache's delay"),
           metrics=time_in("×"),
           meaning=N_("The wait for the processor's largest cache, as a multiple of the wait for "
                      "its smallest. Games depend on it.")),
    _probe(id="folder-walk", group=Group.SMALL_FILES, name=N_("Listing folders"),
           metrics=rate_in("folders/s"), modes=(Mode.SINGLE, Mode.ALL),
           meaning=N_("Listing folders again and again, as searches and builds do.")),
    _probe(id="system-copy", group=Group.DISK, name=N_("Copying a large file"),
           metrics=rate_in("MB/s"), write_bytes=16 * 2**20,
           meaning=N_("Copying 16 MB with the call that file managers use, through the cache.")),
)
# fmt: on
