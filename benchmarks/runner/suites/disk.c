/* The uncached disk tests, each a load for disk_load.c. */
#include "disk.h"

#define FILE_SERVER_DEPTH 8

static int depth(void) { return (int)param_within("depth", 32, 1, MAX_DEPTH); }
static int read_percent(void) { return (int)param_within("read_percent", 80, 0, 100); }

static size_t request_bytes(void) {
    return (size_t)param_within("request_bytes", 64 * KIB, DISK_BLOCK_BYTES, MAX_REQUEST_BYTES);
}

static Load with_defaults(Load load) {
    if (!load.file) load.file = &PLAIN_FILE;
    if (!load.depth) load.depth = 1;
    return load;
}

#define DISK_TEST(test, id, in_bytes, ...)                                             \
    static void prepare_##test(void) {                                                 \
        prepare_load(with_defaults((Load){.counts_bytes = in_bytes, __VA_ARGS__}));    \
    }                                                                                  \
    const Test test = {.name = id, .setup = prepare_##test, .once = run_load,          \
                       .verify = finish_load, .scale = in_bytes ? PER_MILLION : 1}
#define IN_IOPS(test, id, ...) DISK_TEST(test, id, false, __VA_ARGS__)
#define IN_MB_PER_S(test, id, ...) DISK_TEST(test, id, true, __VA_ARGS__)

#define READS .read_percent = 100
#define WRITES .read_percent = 0
#define SMALL .request_bytes = DISK_BLOCK_BYTES
#define SEQUENTIAL .request_bytes = MAX_REQUEST_BYTES, .is_sequential = true

IN_MB_PER_S(SEQUENTIAL_READ, "disk-sequential-read", READS, SEQUENTIAL);
IN_MB_PER_S(SEQUENTIAL_WRITE, "disk-sequential-write", WRITES, SEQUENTIAL);
IN_MB_PER_S(SCATTERED_READ, "disk-scattered-read", READS, SEQUENTIAL, .file = &SCATTERED_FILE);
IN_MB_PER_S(READ_SIZE, "disk-read-size", READS, .request_bytes = request_bytes());
IN_MB_PER_S(WRITE_SIZE, "disk-write-size", WRITES, .request_bytes = request_bytes());
IN_IOPS(RANDOM_READ, "disk-random-read", READS, SMALL);
IN_IOPS(RANDOM_WRITE, "disk-random-write", WRITES, SMALL);
IN_IOPS(FLUSHED_WRITE, "disk-flushed-write", WRITES, SMALL, .flushes = true);
IN_IOPS(READ_DEPTH, "disk-read-depth", READS, SMALL, .depth = depth());
IN_IOPS(WRITE_DEPTH, "disk-write-depth", WRITES, SMALL, .depth = depth());
IN_IOPS(FILE_SERVER, "file-server", .read_percent = read_percent(), .depth = FILE_SERVER_DEPTH);
