/* Collects a sample's figures or its failure, and prints them as one line of JSON. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

/* A helper has no channel to the leader, so its cause travels on the shared standard error. */
static void print_to_stderr(const Report *failure) { fprintf(stderr, "%s\n", failure->message); }

Report report;
void (*deliver_failure)(const Report *failure) = print_to_stderr;

static _Noreturn void give_up(Status status, const char *cause, const char *format, va_list args) {
    /* Delivery can fail too, and with threads several failures can arrive at once. */
    static _Thread_local bool is_delivering;
    if (!is_delivering) {
        is_delivering = true;
        Report failure = {.status = status};
        snprintf(failure.cause, sizeof failure.cause, "%s", cause);
        vsnprintf(failure.message, sizeof failure.message, format, args);
        deliver_failure(&failure);
    }
    _Exit(1);
}

void fail(const char *cause, const char *format, ...) {
    va_list args;
    va_start(args, format);
    give_up(STATUS_FAILED, cause, format, args);
}

void unsupported(const char *cause, const char *format, ...) {
    va_list args;
    va_start(args, format);
    give_up(STATUS_UNSUPPORTED, cause, format, args);
}

void fail_os(const char *action) {
    char text[160];
    const char *cause = os_last_error(text, sizeof text);
    fail(cause, "could not %s: %s", action, text);
}

void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory) fail("no-memory", "could not get %.0f bytes of memory", (double)bytes);
    return memory;
}

void report_metric(const char *name, double value, Combine combine) {
    if (report.metric_count == MAX_METRICS) fail("bad-request", "there are too many metrics");
    if (!__builtin_isfinite(value)) fail("wrong-result", "%s is not a number", name);
    Metric *metric = &report.metrics[report.metric_count++];
    *metric = (Metric){.value = value, .combine = combine};
    snprintf(metric->name, sizeof metric->name, "%s", name);
}

static void print_string(const char *text) {
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\') printf("\\u%04x", *c);
        else putchar(*c);
    }
    putchar('"');
}

static void print_figures(const Report *result) {
    printf("{\"status\":\"ok\",\"value\":%.9g,\"operations\":%.0f,\"elapsed_ns\":%.0f,"
           "\"cpu_cores\":%.4f,\"peak_memory_bytes\":%.0f,\"metrics\":{",
           result->value, (double)result->operations, (double)result->elapsed_ns,
           result->cpu_cores, (double)result->peak_memory_bytes);
    for (int i = 0; i < result->metric_count; i++) {
        if (i) putchar(',');
        print_string(result->metrics[i].name);
        printf(":%.15g", result->metrics[i].value);
    }
    puts("}}");
}

void print_slices(const Test *test, int count) {
    printf("{\"slices\":[");
    for (const Slice *slice = slices; slice < slices + count; slice++)
        printf("%s[%.6g,%.0f,%.0f,%.0f,%d]", slice == slices ? "" : ",",
               slice->work ? value_of(test, slice->work, slice->elapsed_ns) : 0, slice->elapsed_ns,
               slice->chain_ns, slice->wide_ns, slice->cpu);
    puts("]}");
}

static void print_failure(const Report *result) {
    printf("{\"status\":\"%s\",\"cause\":",
           result->status == STATUS_FAILED ? "failed" : "unsupported");
    print_string(result->cause);
    printf(",\"message\":");
    print_string(result->message);
    puts("}");
}

void print_report(const Report *result) {
    if (result->status == STATUS_OK) print_figures(result);
    else print_failure(result);
    fflush(stdout);
}
