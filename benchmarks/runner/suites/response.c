/* Waits that a person feels: sleeps that end late, freezes, the clock, and a program's first start. */
#include <stdlib.h>

#include "system.h"

#define MAX_SLEEPS 8192
#define FREEZE_NS (50 * NS_PER_MS) /* analysis/findings.py gives the source */
#define IN_MS .is_cost = true, .scale = 1000

static int by_size(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* The median is the timer's doing, and what stands far above it is a freeze. */
static Timing sleep_repeatedly(void) {
    static uint64_t lengths_ns[MAX_SLEEPS];
    size_t count = 0;
    uint64_t now_ns = os_now_ns(), deadline_ns = now_ns + sample.budget_ns;
    while (count < 3 || (now_ns < deadline_ns && count < MAX_SLEEPS)) {
        uint64_t start_ns = now_ns;
        sleep_ms(1);
        now_ns = os_now_ns();
        lengths_ns[count++] = now_ns - start_ns;
    }
    qsort(lengths_ns, count, sizeof *lengths_ns, by_size);
    uint64_t usual_ns = lengths_ns[count / 2];
    int freezes = 0;
    for (size_t i = 0; i < count; i++) freezes += lengths_ns[i] >= usual_ns + FREEZE_NS;
    report_metric("freezes", freezes, COMBINE_MAX);
    report_metric("longest_ms", (double)(lengths_ns[count - 1] - usual_ns) / NS_PER_MS, COMBINE_MAX);
    return (Timing){1, usual_ns};
}

const Test SHORT_SLEEP = {.name = "short-sleep", .once = sleep_repeatedly, IN_MS};

static double read_clock(uint64_t count) {
    uint64_t last_ns = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t now_ns = os_now_ns();
        if (now_ns < last_ns) fail("wrong-result", "the clock ran backwards");
        last_ns = now_ns;
    }
    return (double)count;
}

const Test CLOCK_READ = {.name = "clock-read", .loop = read_clock, IN_NS};

static uint64_t time_start(const char *program) {
    uint64_t start_ns = os_now_ns();
    if (!run_program(program, "list"))
        unsupported("not-allowed", "this system does not let a new copy of a program start");
    return os_now_ns() - start_ns;
}

/* `program` is a copy of the core runner that the caller has just made. */
static Timing start_twice(void) {
    const char *program = param_text("program", NULL);
    if (!program) fail("bad-request", "program must name a file");
    uint64_t first_ns = time_start(program);
    report_metric("again", (double)time_start(program) / NS_PER_MS, COMBINE_MEAN);
    return (Timing){1, first_ns};
}

const Test FIRST_START = {.name = "first-start", .once = start_twice, IN_MS};
