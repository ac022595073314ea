"""The disk tests. Their `write_bytes`, times the rounds, must keep a run within its write limit."""

from functools import partial

from patchtoll.catalogue.spec import Group, Metric, TestSpec
from patchtoll.i18n import N_
from patchtoll.model.run import Better, Mode, Param

_MIB = 2**20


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
    _transfer(id="disk-sequential-read", name=N_("Reading a large file"),
              meaning=N_("Reading from start to end, past the cache, as when opening a video.")),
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
