/* What the leader of a sample and its copies share. */
#ifndef PATCHTOLL_INTERNAL_H
#define PATCHTOLL_INTERNAL_H

#include "os.h"

#define MAX_METRICS 32
#define MAX_ARGS 64

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_UNSUPPORTED } Status;

typedef struct {
    char name[32];
    double value;
    Combine combine;
} Metric;

/* A copy sends one after each step: set-up, timing and tear-down. Only the last has figures. */
typedef struct {
    Status status;
    char cause[32];
    char message[256];
    double value;
    uint64_t operations;
    uint64_t elapsed_ns;
    double cpu_cores;
    uint64_t peak_memory_bytes;
    int metric_count;
    Metric metrics[MAX_METRICS];
} Report;

/* This process's report, and where fail() and unsupported() deliver it. */
extern Report report;
extern void (*deliver_failure)(const Report *failure);

void set_params(int count, char **pairs);
void print_report(const Report *result);
int lead_sample(const Test *test, int pair_count, char **pairs);
int run_copy(const Test *test);

#endif
