/* macOS: the null call, semaphores and cache sizes. */
#include <mach/mach_init.h>
#include <mach/semaphore.h>
#include <mach/task.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "system.h"

bool null_call(void) { return getppid() > 0; }

/* Mach's, since macOS has no unnamed POSIX semaphores. */
struct Semaphore {
    semaphore_t port;
};

static void check(kern_return_t answer, const char *action) {
    if (answer != KERN_SUCCESS) fail("os-error", "could not %s: Mach error %d", action, answer);
}

Semaphore *semaphore_new(void) {
    Semaphore *made = allocate(sizeof *made);
    check(semaphore_create(mach_task_self(), &made->port, SYNC_POLICY_FIFO, 0), "make a semaphore");
    return made;
}

void semaphore_up(Semaphore *semaphore) {
    check(semaphore_signal(semaphore->port), "wake a thread");
}

void semaphore_down(Semaphore *semaphore) {
    kern_return_t answer;
    while ((answer = semaphore_wait(semaphore->port)) == KERN_ABORTED) {}
    check(answer, "wait to be woken");
}

size_t last_cache_bytes(void) {
    const char *const names[] = {"hw.l3cachesize", "hw.perflevel0.l2cachesize", "hw.l2cachesize"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t bytes = 0; /* little-endian, so a 32-bit answer reads right too */
        size_t size = sizeof bytes;
        if (sysctlbyname(names[i], &bytes, &size, NULL, 0) == 0 && bytes) return (size_t)bytes;
    }
    return 0;
}
