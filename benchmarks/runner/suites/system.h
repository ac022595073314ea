/* What the suites need of each OS beyond os.h: threads and memory. A failed call fails the sample. */
#ifndef PATCHTOLL_SYSTEM_H
#define PATCHTOLL_SYSTEM_H

#include "os.h"

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define PER_MILLION 1e-6
#define IN_NS .is_cost = true, .scale = NS_PER_S

/* A whole-number argument that must lie between `least` and `most`. */
static inline int64_t param_within(const char *key, int64_t fallback, int64_t least, int64_t most) {
    int64_t value = param_int(key, fallback);
    if (value < least || value > most)
        fail("bad-request", "%s must be %.0f to %.0f", key, (double)least, (double)most);
    return value;
}

/* The cheapest call that really enters the kernel. False if its answer was wrong. */
bool null_call(void);

/* As an ordinary program sleeps, without asking for a finer timer. */
void sleep_ms(unsigned ms);
/* Runs a program in the current folder to its end, unheard. False if it was refused or failed. */
bool run_program(const char *name, const char *argument);

typedef struct Thread Thread;
Thread *thread_start(void (*work)(void *), void *argument);
void thread_join(Thread *thread);

typedef struct Semaphore Semaphore;
Semaphore *semaphore_new(void);
void semaphore_up(Semaphore *semaphore);
void semaphore_down(Semaphore *semaphore);

size_t page_bytes(void);
/* Zeroed pages of the ordinary size, which the OS hands over as each is first touched. */
void *map_memory(size_t bytes);
/* The same, handed over at once where the OS can, which is quicker for large blocks. */
void *map_present_memory(size_t bytes);
/* The same, in huge pages where the system hands those out unasked. */
void *map_as_programs_do(size_t bytes);
void set_writable(void *start, size_t bytes, bool is_writable);
void unmap_memory(void *start, size_t bytes);

/* The size of the largest cache, or 0 if the OS does not say. */
size_t last_cache_bytes(void);
uint64_t physical_memory_bytes(void);

#endif
