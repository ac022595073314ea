/* What the leader of a sample and its copies share. */
#ifndef PATCHTOLL_INTERNAL_H
#define PATCHTOLL_INTERNAL_H

#include "os.h"

#define MAX_METRICS 32
#define MAX_ARGS 64
#define MAX_SLICES 2048

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_UNSUPPORTED } Status;

typedef struct {
    char name[32];
    double value;
    Combine combine;
} Metric;

typedef struct {
    float work, elapsed_ns; /* of the test */
    float chain_ns, wide_ns; /* of the reference loops just after it */
    int cpu;
} Slice;

/* A copy sends one after each step: set-up, timing and tear-down. Only the last has figures,
 * and the copy's slices follow it. */
typedef struct {
    Status status;
    char cause[32];
    char message[256];
    double value;
    uint64_t operations;
    uint64_t elapsed_ns;
    double cpu_cores;
    uint64_t peak_memory_bytes;
    int slice_count;
    int metric_count;
    Metric metrics[MAX_METRICS];
} Report;

/* This process's report, and where fail() and unsupported() deliver it. */
extern Report report;
extern void (*deliver_failure)(const Report *failure);

extern Slice slices[MAX_SLICES];
void measure_clock_cost(void);
/* Less the cost of reading the clock, and never 0. */
uint64_t ns_since(uint64_t start_ns);

/* The test's figure, in its unit. */
static inline double value_of(const Test *test, double work, double elapsed_ns) {
    double seconds = elapsed_ns / NS_PER_S;
    return (test->is_cost ? seconds / work : work / seconds) * (test->scale ? test->scale : 1);
}

void set_params(int count, char **pairs);
void print_report(const Report *result);
void print_slices(const Test *test, int count);
int lead_sample(const Test *test, int pair_count, char **pairs);
int run_copy(const Test *test);

#endif
