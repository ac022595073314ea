/* Linux: the null call, semaphores and cache sizes. */
#include <errno.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "system.h"

bool null_call(void) { return syscall(SYS_getppid) > 0; }

struct Semaphore {
    sem_t count;
};

Semaphore *semaphore_new(void) {
    Semaphore *semaphore = allocate(sizeof *semaphore);
    if (sem_init(&semaphore->count, 0, 0) != 0) fail_os("make a semaphore");
    return semaphore;
}

void semaphore_up(Semaphore *semaphore) {
    if (sem_post(&semaphore->count) != 0) fail_os("wake a thread");
}

void semaphore_down(Semaphore *semaphore) {
    while (sem_wait(&semaphore->count) != 0)
        if (errno != EINTR) fail_os("wait to be woken");
}

size_t last_cache_bytes(void) {
    size_t largest = 0;
    for (int index = 0;; index++) {
        char path[80];
        snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        FILE *file = fopen(path, "r");
        if (!file) return largest;
        size_t kib;
        if (fscanf(file, "%zuK", &kib) == 1 && kib * KIB > largest) largest = kib * KIB;
        fclose(file);
    }
}
