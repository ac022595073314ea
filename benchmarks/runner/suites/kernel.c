/* The kernel's smallest steps, each as nanoseconds per operation. */
#include <stdatomic.h>

#include "system.h"

#define FAULT_REGION_BYTES (4 * MIB)
#define MAPPED_BYTES (64 * KIB)

static double call(uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        if (!null_call()) fail("wrong-result", "the null call gave a wrong answer");
    return (double)count;
}

const Test NULL_CALL = {.name = "null-call", .loop = call, .slicing = SLICED, IN_NS};

/* Returns the time of the first touches alone: mapping and unmapping have a test of their own. */
static uint64_t fault_in_region(size_t page) {
    volatile char *region = map_memory(FAULT_REGION_BYTES);
    uint64_t start_ns = os_now_ns();
    for (size_t at = 0; at < FAULT_REGION_BYTES; at += page) region[at] = 1;
    uint64_t elapsed_ns = os_now_ns() - start_ns;
    for (size_t at = 0; at < FAULT_REGION_BYTES; at += page)
        if (region[at] != 1 || region[at + 1] != 0) fail("wrong-result", "a new page was not clean");
    unmap_memory((void *)region, FAULT_REGION_BYTES);
    return elapsed_ns;
}

static Timing fault(void) {
    size_t page = page_bytes();
    Timing timing = {0};
    fault_in_region(page); /* to warm up */
    uint64_t deadline_ns = os_now_ns() + sample.budget_ns;
    record_slice(timing);
    do {
        Timing slice = {(double)(FAULT_REGION_BYTES / page), fault_in_region(page)};
        record_slice(slice);
        timing = (Timing){timing.work + slice.work, timing.elapsed_ns + slice.elapsed_ns};
    } while (os_now_ns() < deadline_ns);
    return timing;
}

const Test PAGE_FAULT = {.name = "page-fault", .once = fault, IN_NS};

/* One page is used, so that unmapping has a translation to take back. */
static double map_and_unmap(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        volatile char *block = map_memory(MAPPED_BYTES);
        block[0] = 1;
        if (block[1] != 0) fail("wrong-result", "a new page was not clean");
        unmap_memory((void *)block, MAPPED_BYTES);
    }
    return (double)count;
}

const Test MAP_UNMAP = {.name = "map-unmap", .loop = map_and_unmap, .slicing = SLICED, IN_NS};

static Semaphore *partners_turn, *our_turn;
static _Atomic uint64_t answered;

/* It sleeps when the sample ends, and goes with the process. */
static void answer_wakeups(void *unused) {
    (void)unused;
    os_pin(sample.copy);
    for (uint64_t turn = 1;; turn++) {
        semaphore_down(partners_turn);
        atomic_store_explicit(&answered, turn, memory_order_relaxed);
        semaphore_up(our_turn);
    }
}

/* On one CPU, since across two the figure is mostly how deeply the idle one sleeps. */
static void start_partner(void) {
    partners_turn = semaphore_new();
    our_turn = semaphore_new();
    thread_start(answer_wakeups, NULL);
    os_pin(sample.copy);
}

static double wake(uint64_t count) {
    static uint64_t asked;
    for (uint64_t i = 0; i < count; i++) {
        semaphore_up(partners_turn);
        semaphore_down(our_turn);
        if (answered != ++asked) fail("wrong-result", "a thread missed its turn");
    }
    return 2.0 * (double)count;
}

const Test THREAD_WAKEUP = {
    .name = "thread-wakeup", .setup = start_partner, .loop = wake, .slicing = SLICED, IN_NS};
