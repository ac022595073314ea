"""The tests outside the core, and the user's own command."""

from functools import partial

from patchtoll.catalogue.spec import Group, Metric, TestSpec, rate_in, time_in
from patchtoll.i18n import N_
from patchtoll.model.run import Better, Mode, Param

_MIB = 2**20

_kernel = partial(TestSpec, suite="kernel", group=Group.KERNEL, metrics=time_in("ns"))
_speculation = partial(TestSpec, suite="kernel", group=Group.SPECULATION, metrics=rate_in("Mops/s"))
_network = partial(TestSpec, suite="network", group=Group.NETWORK)
_memory = partial(TestSpec, suite="memory", group=Group.MEMORY, metrics=rate_in("MB/s"))
_compute = partial(TestSpec, suite="compute", group=Group.COMPUTE, modes=(Mode.SINGLE, Mode.ALL))
_database = partial(
    TestSpec,
    suite="database",
    group=Group.DATABASE,
    metrics=(
        Metric(id="rate", unit="tps"),
        Metric(id="queries", unit="qps", name=N_("queries")),
    ),
    modes=(Mode.FIXED,),
    variants=({"clients": 1}, {"clients": 8}),
)
_BANDWIDTH = N_(
    "Working through more data than the processor's caches hold, as video and science programs do."
)

# fmt: off
KERNEL_TESTS = (
    _kernel(id="null-call", name=N_("Empty system call"),
            meaning=N_("The time to enter the system and come straight back. Many protections "
                       "add their toll here.")),
    _kernel(id="page-fault", name=N_("Using new memory"),
            meaning=N_("The time the system takes to hand over a page of memory when a program "
                       "first touches it.")),
    _kernel(id="map-unmap", name=N_("Mapping memory"),
            meaning=N_("Asking for a block of memory, using it and giving it back, as browsers "
                       "do all the time.")),
    _kernel(id="thread-wakeup", name=N_("Waking a thread"),
            meaning=N_("One part of a program wakes another and goes to sleep, as in servers "
                       "and games.")),
    _speculation(id="indirect-branch", name=N_("Indirect jumps"),
                 meaning=N_("Jumps whose target is looked up, as in interpreters. Some Spectre "
                            "protections slow them.")),
    _speculation(id="store-load", name=N_("Store, then load"),
                 meaning=N_("Reading memory just after writing it. The protection against "
                            "Speculative Store Bypass slows this.")),
    _speculation(id="avx2-gather", name=N_("Vector gather (AVX2)"),
                 meaning=N_("Fetching scattered numbers in one step, as some video and science "
                            "programs do. The fix for Downfall slows this.")),
)

NETWORK_TESTS = (
    _network(id="tcp-throughput", name=N_("Streaming data (TCP)"), metrics=rate_in("MB/s"),
             modes=(Mode.FIXED,),
             meaning=N_("A stream of data within this computer. It measures the system's network "
                        "code, not your connection.")),
    _network(id="tcp-round-trip", name=N_("Round trips (TCP)"), metrics=rate_in("trips/s"),
             meaning=N_("A tiny question and its answer, as between a program and a local cache "
                        "or database.")),
    _network(id="udp-packets", name=N_("Small packets (UDP)"), metrics=rate_in("packets/s"),
             meaning=N_("Sending and receiving tiny packets, as calls and games do.")),
    _network(id="http-requests", name=N_("Web requests (HTTP)"), metrics=rate_in("requests/s"),
             meaning=N_("Connecting to a web server on this computer and fetching a small page.")),
)

MEMORY_TESTS = (
    _memory(id="memory-copy", name=N_("Memory copy"), meaning=_BANDWIDTH),
    _memory(id="memory-scale", name=N_("Memory scale"), meaning=_BANDWIDTH),
    _memory(id="memory-add", name=N_("Memory add"), meaning=_BANDWIDTH),
    _memory(id="memory-triad", name=N_("Memory triad"), meaning=_BANDWIDTH),
    _memory(id="memory-latency", name=N_("Memory delay"), metrics=time_in("ns"),
            curve="working_set_bytes",
            variants=tuple({"working_set_bytes": 2**power} for power in range(14, 29, 2)),
            meaning=N_("The wait for one scattered read. It steps up each time the data outgrows "
                       "a cache.")),
)

COMPUTE_TESTS = (
    _compute(id="ray-tracer", name=N_("Ray tracing"), metrics=time_in("s"),
             meaning=N_("The time to draw a small 3D picture. It hardly calls the system.")),
    _compute(id="linear-solve", name=N_("Solving equations"), metrics=rate_in("GFLOPS"),
             meaning=N_("Solving 256 equations at once, as engineering programs do. It hardly "
                        "calls the system.")),
)

DATABASE_TESTS = (
    _database(id="database-read-only", name=N_("Database, read-only"),
              meaning=N_("Clients look up records in a SQLite server, with a round trip for each "
                         "query.")),
    _database(id="database-read-write", name=N_("Database, read and write"),
              write_bytes=16 * 2**20,
              meaning=N_("Clients look up and change records, and each change is saved to the "
                         "disk.")),
)

# A command that prints its own figure has the metric "figure" instead.
COMMAND_TEST = TestSpec(
    id="command", suite=None, group=Group.COMMAND, name=N_("Your command"), metrics=time_in("s"),
    modes=(Mode.FIXED,), meaning=N_("A command of your own, run from start to end."))
# fmt: on


def _with_latency(unit: str) -> tuple[Metric, ...]:
    return (
        Metric(id="rate", unit=unit),
        Metric(id="latency-p50", unit="µs", better=Better.LOWER, name=N_("median wait")),
        Metric(id="latency-p99", unit="µs", better=Better.LOWER, name=N_("99th-percentile wait")),
    )


_DEPTHS: tuple[dict[str, Param], ...] = tuple({"depth": 2**power} for power in range(8))
_SIZES: tuple[dict[str, Param], ...] = tuple(
    {"request_bytes": 2**power} for power in range(12, 21, 2)
)

_requests = partial(TestSpec, suite="disk", group=Group.DISK, metrics=_with_latency("IOPS"))
_transfer = partial(TestSpec, suite="disk", group=Group.DISK, metrics=_with_latency("MB/s"))
_by_depth = partial(
    _requests,
    modes=(Mode.FIXED,),
    variants=_DEPTHS,
    curve="depth",
    meaning=N_("With many small requests at once, the system's cost for each one sets the limit."),
)
_by_size = partial(
    _transfer,
    variants=_SIZES,
    curve="request_bytes",
    meaning=N_("The smaller the request, the more the system's cost for each one shows."),
)
_files = partial(TestSpec, suite="disk", group=Group.SMALL_FILES, metrics=_with_latency("files/s"))

# fmt: off
SEQUENTIAL_READ = _transfer(
    id="disk-sequential-read", name=N_("Reading a large file"),
    meaning=N_("Reading from start to end, past the cache, as when opening a video."))
RANDOM_READ = _requests(
    id="disk-random-read", name=N_("Small disk reads"),
    meaning=N_("Reading 4 KiB here and there, past the cache, as when a program starts."))
RANDOM_WRITE = _requests(
    id="disk-random-write", name=N_("Small disk writes"), write_bytes=8 * _MIB,
    meaning=N_("Writing 4 KiB here and there, past the cache, as databases do."))
MAIL_QUEUE = _files(
    id="mail-queue", name=N_("Mail queue"), write_bytes=24 * _MIB,
    meaning=N_("Creating, listing and deleting small files, as mail programs and browser caches "
               "do. Security software often adds time here."))

DISK_TESTS = (
    SEQUENTIAL_READ,
    _transfer(id="disk-sequential-write", name=N_("Writing a large file"), write_bytes=32 * _MIB,
              meaning=N_("Writing from start to end, past the cache, as when saving a video.")),
    RANDOM_READ,
    RANDOM_WRITE,
    _requests(id="disk-flushed-write", name=N_("Flushed writes"), write_bytes=4 * _MIB,
              meaning=N_("Writing 4 KiB and waiting until it is safely stored, as a database "
                         "does for each change.")),
    _transfer(id="disk-scattered-read", name=N_("Reading a scattered file"),
              meaning=N_("Reading a file that was written in scattered pieces, like a download.")),
    _requests(id="file-server", name=N_("File server mix"), modes=(Mode.FIXED,),
              variants=({"read_percent": 80}, {"read_percent": 100}), write_bytes=6 * _MIB,
              meaning=N_("Requests of many sizes, eight at once, as a shared office drive gets.")),
    _by_depth(id="disk-read-depth", name=N_("Random reads")),
    _by_depth(id="disk-write-depth", name=N_("Random writes"), write_bytes=8 * _MIB),
    _by_size(id="disk-read-size", name=N_("Reads by size")),
    _by_size(id="disk-write-size", name=N_("Writes by size"), write_bytes=10 * _MIB),
    MAIL_QUEUE,
    _files(id="tiny-files", name=N_("Tiny files"), write_bytes=28 * _MIB,
           meaning=N_("Creating 7,000 four-byte files in 32 folders, as when unpacking source "
                      "code.")),
    _files(id="copy-tree", name=N_("Copying a folder"), write_bytes=8 * _MIB,
           meaning=N_("Copying a folder of small files and subfolders, as a backup does.")),
)
# fmt: on
