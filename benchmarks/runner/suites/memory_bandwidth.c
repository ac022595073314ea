/* The four loops of McCalpin's STREAM, counted as it counts: bytes read plus bytes written. */
#include "system.h"

#define FACTOR 3.0
#define CHUNK_BYTES MIB /* one operation, so that a sample can end in the middle of a pass */
#define CHUNK (CHUNK_BYTES / sizeof(double))
/* Apple's system cache is not reported, so a small answer from the OS is not trusted. */
#define SMALLEST_ARRAY_BYTES (64 * MIB)
#define LARGEST_ARRAY_BYTES (512 * MIB)
#define CHECK_EVERY 509 /* about a page, and prime so that every lane gets its turn */

typedef void Kernel(double *restrict out, const double *restrict x, const double *restrict y);

static Kernel *kernel;
static double *result, *first, *second;
static size_t chunks, chunks_done;
static double x_weight, y_weight;

/* no_builtin keeps it our loop: the system's memcpy changes with updates. */
#define KERNEL(name, formula)                                                       \
    __attribute__((no_builtin)) static void name(                                   \
        double *restrict out, const double *restrict x, const double *restrict y) { \
        (void)y;                                                                    \
        for (size_t i = 0; i < CHUNK; i++) out[i] = formula;                        \
    }

KERNEL(copy, x[i])
KERNEL(scale, FACTOR * x[i])
KERNEL(add, x[i] + y[i])
KERNEL(triad, x[i] + FACTOR * y[i])

static double *new_array(double slope) {
    double *array = map_present_memory(chunks * CHUNK_BYTES);
    for (int i = 0; i < (int)(chunks * CHUNK); i++) array[i] = slope * i;
    return array;
}

/* Each array is twice the last cache, so a pass covers at least four times that cache. */
static void prepare(Kernel *chosen, double of_x, double of_y) {
    size_t bytes = 2 * last_cache_bytes();
    if (bytes < SMALLEST_ARRAY_BYTES) bytes = SMALLEST_ARRAY_BYTES;
    if (bytes > LARGEST_ARRAY_BYTES) bytes = LARGEST_ARRAY_BYTES;
    if (3 * bytes > physical_memory_bytes() / 4)
        unsupported("no-memory", "the test would take more than a quarter of the memory");
    chunks = bytes / CHUNK_BYTES;
    kernel = chosen, x_weight = of_x, y_weight = of_y;
    result = new_array(-1);
    first = new_array(1);
    second = of_y ? new_array(5) : first;
    report_metric("array_bytes", (double)(chunks * CHUNK_BYTES), COMBINE_MAX);
}

static double stream(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        size_t at = chunks_done++ % chunks * CHUNK;
        kernel(result + at, first + at, second + at);
    }
    return (double)count * CHUNK_BYTES * (y_weight ? 3 : 2);
}

static void check_result(void) {
    size_t done = (chunks_done < chunks ? chunks_done : chunks) * CHUNK;
    for (size_t i = 0; i < done; i += CHECK_EVERY)
        if (result[i] != x_weight * first[i] + y_weight * second[i])
            fail("wrong-result", "an array holds a wrong number");
}

static void prepare_copy(void) { prepare(copy, 1, 0); }
static void prepare_scale(void) { prepare(scale, FACTOR, 0); }
static void prepare_add(void) { prepare(add, 1, 1); }
static void prepare_triad(void) { prepare(triad, 1, FACTOR); }

#define STREAM(kind)                                                  \
    {.name = "memory-" #kind, .setup = prepare_##kind, .loop = stream, \
     .verify = check_result, .scale = PER_MILLION}

const Test MEMORY_COPY = STREAM(copy);
const Test MEMORY_SCALE = STREAM(scale);
const Test MEMORY_ADD = STREAM(add);
const Test MEMORY_TRIAD = STREAM(triad);
