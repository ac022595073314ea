/* macOS: it offers no pinning and no protection switches, only a class of service. */
#include <errno.h>
#include <pthread.h>
#include <pthread/qos.h>

#include "os.h"

/* The highest class keeps a thread on the performance cores while one is free. */
void os_become_copy(void) {
    if ((errno = pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0)) != 0 && errno != EPERM)
        fail_os("ask for full speed");
}

int os_current_cpu(void) {
    size_t cpu;
    return pthread_cpu_number_np(&cpu) == 0 ? (int)cpu : -1;
}

/* The nearest thing: a pair that would share a CPU at least shares a kind of core. */
void os_pin(int nth) {
    (void)nth;
    os_become_copy();
}

bool os_pin_with_children(int nth) {
    (void)nth;
    return false;
}

void os_protect(Protection protection) {
    (void)protection;
    unsupported("no-switch", "macOS offers no switch for it");
}
