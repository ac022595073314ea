/* What a test sees of the harness. README.md describes the protocol around it. */
#ifndef PATCHTOLL_HARNESS_H
#define PATCHTOLL_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NS_PER_MS 1000000u
#define NS_PER_S 1e9
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, index + 1)))

/* What a test that keeps its own time did: work in the test's unit, and how long it took. */
typedef struct {
    double work;
    uint64_t elapsed_ns;
} Timing;

/* How `loop` is timed in slices of about 100 us, from which the steady figure comes. */
typedef enum {
    NOT_SLICED,
    SLICED, /* the slices' times add up to the plain figure */
    /* Afterwards, from a new set-up, with all its processes on one CPU. For a test whose speed
     * depends on where the scheduler puts them, and whose work the reference loops would not see. */
    SLICED_ON_ONE_CPU,
} Slicing;

/* Each copy of a test is a fresh process whose current folder is the scratch folder, so a test
 * keeps its state in statics and names its files by relative ASCII paths. Give either `loop` or
 * `once`; the other functions may be NULL. Only those two are timed. */
typedef struct {
    const char *name;
    void (*setup)(void);
    /* Does `count` operations and returns the work done. Called until the budget is spent. */
    double (*loop)(uint64_t count);
    /* Warms up in place of `loop`, where one operation costs more than warming up needs. */
    void (*warm_up)(void);
    /* Called once, with no warm-up. It may run a fixed job or watch `sample.budget_ns`. */
    Timing (*once)(void);
    /* Fails unless the work was right. The usual place for report_metric(). */
    void (*verify)(void);
    void (*teardown)(void);
    /* The value is scale * work / seconds, summed over copies. 0 means 1. */
    double scale;
    /* Makes the value scale * seconds / work instead, averaged over copies. */
    bool is_cost;
    Slicing slicing;
} Test;

/* A second process that a test starts with os_start_helper(). argv holds only its arguments. */
typedef struct {
    const char *name;
    int (*main)(int argc, char **argv);
} Helper;

/* Each binary defines these two lists, ended by NULL. */
extern const Test *const TESTS[];
extern const Helper *const HELPERS[];

typedef struct {
    int copy; /* from 0 */
    int copies;
    uint64_t budget_ns;
    /* False in the warm-up, so that a loop can keep those operations out of its own records. */
    bool is_timed;
} Sample;
extern Sample sample;

/* Keeps one slice, and times the reference loops after it. Only a `once` test need call it. */
void record_slice(Timing timing);

/* The key=value arguments of the command line. */
int64_t param_int(const char *key, int64_t fallback);
const char *param_text(const char *key, const char *fallback);

/* An extra named figure of this sample, and how the copies' figures become one. */
typedef enum { COMBINE_SUM, COMBINE_MEAN, COMBINE_MAX } Combine;
void report_metric(const char *name, double value, Combine combine);

/* These end the sample. `cause` is a stable code such as "wrong-result"; the rest is prose. */
_Noreturn void fail(const char *cause, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void unsupported(const char *cause, const char *format, ...) PRINTF_LIKE(2);
/* Fails with the cause and text of errno or GetLastError(): fail_os("write a file"). */
_Noreturn void fail_os(const char *action);

/* Zeroed memory, or a failed sample. */
void *allocate(size_t bytes);

/* Marsaglia's xorshift64. The state must not be 0. */
static inline uint64_t next_random(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

#endif
