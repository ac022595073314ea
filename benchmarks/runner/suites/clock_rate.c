/* The processor's clock in MHz, from additions that each wait one cycle for the last. */
#include "system.h"

#define TURNS 8000
#define CYCLES (TURNS * 32.0)
#define IDLE_MS 30
#define BURST_NS NS_PER_MS

/* Of two registers: some processors skip the wait when a constant is added. */
#if defined(__x86_64__)
#define ADDITIONS ".p2align 6\n1:\n.rept 32\nadd %2, %1\n.endr\ndec %0\njnz 1b"
#else
#define ADDITIONS ".p2align 6\n1:\n.rept 32\nadd %1, %1, %2\n.endr\nsubs %0, %0, 1\nb.ne 1b"
#endif

/* Apart, and calling nothing: for Windows on ARM, clang cannot align code that needs unwinding. */
static __attribute__((noinline)) uint64_t add_up(uint64_t step) {
    uint64_t turns = TURNS, sum = 0;
    __asm__ volatile(ADDITIONS : "+&r"(turns), "+&r"(sum) : "r"(step) : "cc");
    return sum;
}

static uint64_t time_additions(void) {
    uint64_t step = 3, start_ns = os_now_ns();
    if (add_up(step) != step * (uint64_t)CYCLES) fail("wrong-result", "a sum was wrong");
    return os_now_ns() - start_ns;
}

/* The fastest, so that being put aside for another program does not pass for a slow clock. */
static uint64_t fastest_within(uint64_t span_ns) {
    uint64_t deadline_ns = os_now_ns() + span_ns, fastest_ns = UINT64_MAX;
    do {
        uint64_t elapsed_ns = time_additions();
        if (elapsed_ns < fastest_ns) fastest_ns = elapsed_ns;
    } while (os_now_ns() < deadline_ns);
    return fastest_ns;
}

static Timing after_idling(void) {
    sleep_ms(IDLE_MS);
    return (Timing){CYCLES, fastest_within(BURST_NS)};
}

const Test CLOCK_AFTER_IDLE = {.name = "clock-after-idle", .once = after_idling, .scale = PER_MILLION};

/* Only the last quarter counts. Copies' figures are summed, so each gives its share of the mean. */
static Timing under_load(void) {
    fastest_within(sample.budget_ns * 3 / 4);
    return (Timing){CYCLES / sample.copies, fastest_within(sample.budget_ns / 4)};
}

const Test CLOCK_UNDER_LOAD = {.name = "clock-under-load", .once = under_load, .scale = PER_MILLION};
