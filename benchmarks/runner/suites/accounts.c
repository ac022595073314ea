/* Counts a disk sample's writes against its allowance, and keeps its latencies. */
#include "accounts.h"

#include <stdatomic.h>
#include <stdlib.h>

#define DEFAULT_ALLOWANCE_BYTES (32 * MIB)
#define MAX_LATENCIES (1u << 20) /* more requests than any disk serves in a sample */
#define NS_PER_US 1000.0

static uint64_t allowance_bytes, set_up_bytes;
static _Atomic uint64_t written_bytes, latency_count;
static float latencies_ns[MAX_LATENCIES];

void open_accounts(void) {
    allowance_bytes = (uint64_t)param_within("write_bytes", DEFAULT_ALLOWANCE_BYTES, 0, 1024 * MIB);
    if (sample.copies != 1) fail("bad-request", "this test runs as one copy");
}

bool may_write(uint64_t bytes) {
    bytes = (bytes + DISK_BLOCK_BYTES - 1) / DISK_BLOCK_BYTES * DISK_BLOCK_BYTES;
    if (atomic_fetch_add(&written_bytes, bytes) + bytes <= allowance_bytes) return true;
    written_bytes -= bytes;
    return false;
}

void note_set_up_write(uint64_t bytes) { set_up_bytes += bytes; }

void note_latency(uint64_t ns) {
    uint64_t place = latency_count++;
    if (place < MAX_LATENCIES) latencies_ns[place] = ns ? (float)ns : 1;
}

static int ascending(const void *a, const void *b) {
    float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

/* By nearest rank: the least latency that this percentage of requests did not exceed. */
static double percentile_us(uint64_t count, uint64_t percent) {
    return latencies_ns[(count * percent + 99) / 100 - 1] / NS_PER_US;
}

void report_accounts(bool is_cached) {
    uint64_t count = latency_count < MAX_LATENCIES ? latency_count : MAX_LATENCIES;
    if (!count) fail("write-limit", "write_bytes allows not even one request");
    qsort(latencies_ns, count, sizeof *latencies_ns, ascending);
    report_metric("latency-p50", percentile_us(count, 50), COMBINE_MEAN);
    report_metric("latency-p99", percentile_us(count, 99), COMBINE_MAX);
    report_metric("written_bytes", (double)(written_bytes + set_up_bytes), COMBINE_SUM);
    report_metric("cached", is_cached, COMBINE_MAX);
}

void fill_randomly(void *buffer, size_t bytes, uint64_t *random) {
    uint64_t *words = buffer, state = *random;
    for (size_t i = 0; i < bytes / sizeof *words; i++) words[i] = next_random(&state);
    *random = state;
}
