/* Linux: which CPUs a test runs on, and with which protections. */
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>

#include "os.h"

/* cpu_set_t stops at 1024 CPUs, and the kernel refuses a set smaller than its own. */
typedef struct {
    cpu_set_t parts[8];
} CpuSet;

void os_become_copy(void) {
    if (prctl(PR_SET_PDEATHSIG, (unsigned long)SIGKILL) != 0) fail_os("follow the leader");
}

int os_current_cpu(void) { return sched_getcpu(); }

void os_pin(int nth) {
    CpuSet allowed = {0};
    if (sched_getaffinity(0, sizeof allowed, allowed.parts) != 0) fail_os("list the usable CPUs");
    nth %= CPU_COUNT_S(sizeof allowed, allowed.parts);
    int cpu = 0;
    while (!CPU_ISSET_S(cpu, sizeof allowed, allowed.parts) || nth-- > 0) cpu++;
    CpuSet chosen = {0};
    CPU_SET_S(cpu, sizeof chosen, chosen.parts);
    if (sched_setaffinity(0, sizeof chosen, chosen.parts) != 0) fail_os("pin a process");
}

bool os_pin_with_children(int nth) {
    os_pin(nth);
    return true;
}

/* Documentation/userspace-api/spec_ctrl.rst. It speaks of the speculation, so "disabled" there
 * means protected. */
void os_protect(Protection protection) {
    unsigned long which =
        protection == PROTECT_STORE_BYPASS ? PR_SPEC_STORE_BYPASS : PR_SPEC_INDIRECT_BRANCH;
    const int is_protected = PR_SPEC_DISABLE | PR_SPEC_FORCE_DISABLE;
    int state = prctl(PR_GET_SPECULATION_CTRL, which, 0ul, 0ul, 0ul);
    if (state == PR_SPEC_NOT_AFFECTED) unsupported("not-affected", "this CPU does not need it");
    if (state > 0 && (state & is_protected)) unsupported("already-on", "it is on already");
    if (state < 0 || !(state & PR_SPEC_PRCTL) ||
        prctl(PR_SET_SPECULATION_CTRL, which, PR_SPEC_DISABLE, 0ul, 0ul) != 0)
        unsupported("no-switch", "the kernel offers no switch for it");
    state = prctl(PR_GET_SPECULATION_CTRL, which, 0ul, 0ul, 0ul);
    if (state < 0 || !(state & is_protected))
        unsupported("no-effect", "the kernel took the request but did not switch it on");
}
