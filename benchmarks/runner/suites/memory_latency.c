/* Memory latency: each read says where the next one is, so no two can overlap. */
#include "system.h"

#define NODE_BYTES 128 /* a whole line on Apple silicon, and a prefetched pair on x86 */
/* Modulo any power of two these visit every node once a lap (Hull and Dobell, 1962). */
#define MULTIPLIER 6364136223846793005u
#define INCREMENT 1442695040888963407u
/* Enough steps to fill a cache of 32 MiB; a larger working set is mostly misses anyway. */
#define MAX_WARM_UP_STEPS (1u << 18)
#define BURST_STEPS 8192

static char *nodes;
static uint64_t last_node, offset, steps;

/* Nodes hold offsets: Apple silicon prefetches whatever looks like a pointer. */
static double chase(uint64_t count) {
    uint64_t at = offset;
    const char *base = nodes;
    for (uint64_t i = 0; i < count; i++) at = *(const volatile uint64_t *)(base + at);
    offset = at;
    steps += count;
    return (double)count;
}

static void link_nodes(size_t bytes) {
    offset = steps = 0;
    if (bytes & (bytes - 1)) fail("bad-request", "working_set_bytes must be a power of two");
    if (bytes > physical_memory_bytes() / 4)
        unsupported("no-memory", "the test would take more than a quarter of the memory");
    nodes = map_present_memory(bytes);
    last_node = bytes / NODE_BYTES - 1;
    for (uint64_t node = 0; node <= last_node; node++)
        *(uint64_t *)(nodes + node * NODE_BYTES) =
            ((node * MULTIPLIER + INCREMENT) & last_node) * NODE_BYTES;
    if (last_node < MAX_WARM_UP_STEPS) chase(last_node + 1);
}

static void link_as_asked(void) {
    link_nodes((size_t)param_within("working_set_bytes", MIB, 4 * KIB, 1024 * MIB));
}

static void check_place(void) {
    uint64_t node = 0;
    for (uint64_t i = 0; i < (steps & last_node); i++) node = node * MULTIPLIER + INCREMENT;
    if (offset != (node & last_node) * NODE_BYTES) fail("wrong-result", "the chain went astray");
}

const Test MEMORY_LATENCY = {.name = "memory-latency", .setup = link_as_asked, .loop = chase,
                             .verify = check_place, IN_NS};

/* The fastest burst, since others who share the last cache can only slow it. */
static uint64_t fastest_burst_ns(size_t bytes, uint64_t span_ns) {
    link_nodes(bytes);
    uint64_t fastest_ns = UINT64_MAX, now_ns = os_now_ns(), deadline_ns = now_ns + span_ns;
    do {
        uint64_t start_ns = now_ns;
        chase(BURST_STEPS);
        now_ns = os_now_ns();
        if (now_ns - start_ns < fastest_ns) fastest_ns = now_ns - start_ns;
    } while (now_ns < deadline_ns);
    check_place();
    return fastest_ns;
}

/* As a multiple of the first cache's delay, so that the clock cancels. At most a quarter of the
 * last cache is used: a set that only just fits would time the memory on a bad day. */
static Timing last_against_first(void) {
    if (!last_cache_bytes()) unsupported("no-cache-size", "the system does not give its cache's size");
    size_t bytes = 4 * MIB;
    while (bytes > MIB && bytes > last_cache_bytes() / 4) bytes /= 2;
    uint64_t first_ns = fastest_burst_ns(16 * KIB, sample.budget_ns / 4);
    return (Timing){(double)first_ns, fastest_burst_ns(bytes, sample.budget_ns * 3 / 4)};
}

const Test CACHE_DELAY = {.name = "cache-delay", .once = last_against_first, IN_NS};
