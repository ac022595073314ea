/* The leader of a sample: starts the copies together, sleeps while they work, and sums up. */
#include <stdio.h>
#include <string.h>

#include "internal.h"

#define MAX_COPIES 4096

static Child *copies;
static int started;

static void abandon_sample(const Report *failure) {
    for (int i = 0; i < started; i++) os_kill(copies[i]);
    print_report(failure);
}

static void start_copies(const Test *test, int count, int pair_count, char **pairs) {
    char number[24];
    const char *args[MAX_ARGS] = {"copy", test->name, number};
    memcpy(args + 3, pairs, sizeof *pairs * pair_count);
    copies = allocate(sizeof *copies * count);
    for (; started < count; started++) {
        snprintf(number, sizeof number, "copy=%d", started);
        copies[started] = os_start_helper(args);
    }
}

static Report receive(int copy) {
    Report received;
    if (!os_read_all(copies[copy].output, &received, sizeof received))
        fail("crashed", "the test's process ended without an answer");
    if (received.status == STATUS_FAILED) fail(received.cause, "%s", received.message);
    if (received.status == STATUS_UNSUPPORTED) unsupported(received.cause, "%s", received.message);
    return received;
}

/* Waits until every copy has finished its step, then tells them all the time. */
static void release_together(void) {
    for (int i = 0; i < started; i++) receive(i);
    uint64_t now_ns = os_now_ns();
    for (int i = 0; i < started; i++) os_write(copies[i].input, &now_ns, sizeof now_ns);
}

static double combine(Combine how, double so_far, double next, int earlier_copies) {
    if (how == COMBINE_SUM) return so_far + next;
    if (how == COMBINE_MAX) return next > so_far ? next : so_far;
    return so_far + (next - so_far) / (earlier_copies + 1);
}

static Report receive_figures(const Test *test, int copy) {
    Report received = receive(copy);
    if (!os_read_all(copies[copy].output, slices, sizeof *slices * (size_t)received.slice_count))
        fail("crashed", "the test's process ended without an answer");
    if (received.slice_count && param_int("slices", 0)) print_slices(test, received.slice_count);
    return received;
}

static Report sum_up(const Test *test) {
    Report total = receive_figures(test, 0);
    for (int i = 1; i < started; i++) {
        Report next = receive_figures(test, i);
        if (next.metric_count != total.metric_count)
            fail("wrong-result", "the copies reported different metrics");
        total.value = combine(test->is_cost ? COMBINE_MEAN : COMBINE_SUM, total.value, next.value, i);
        total.operations += next.operations;
        total.cpu_cores += next.cpu_cores;
        total.peak_memory_bytes += next.peak_memory_bytes;
        if (next.elapsed_ns > total.elapsed_ns) total.elapsed_ns = next.elapsed_ns;
        for (int m = 0; m < total.metric_count; m++) {
            Metric *metric = &total.metrics[m];
            metric->value = combine(metric->combine, metric->value, next.metrics[m].value, i);
        }
    }
    return total;
}

int lead_sample(const Test *test, int pair_count, char **pairs) {
    int64_t count = param_int("copies", 1);
    if (count < 1 || count > MAX_COPIES) fail("bad-request", "copies must be 1 to %d", MAX_COPIES);

    deliver_failure = abandon_sample;
    start_copies(test, (int)count, pair_count, pairs);
    release_together(); /* to warm up and be timed */
    release_together(); /* to verify and tear down, which must not disturb a slower copy */
    Report total = sum_up(test);
    while (started)
        if (!os_finish(copies[--started])) fail("crashed", "the test's process ended badly");
    print_report(&total);
    return 0;
}
