/* Windows: which CPUs a test runs on, how fast, with which protections, and what it uses. */
#include "win32.h"

#include <psapi.h>

#define NS_PER_TICK 100
#define PROTECTION_VARIABLE L"PATCHTOLL_PROTECTION"

/* PROCESS_MITIGATION_SIDE_CHANNEL_ISOLATION_POLICY in winnt.h. The first two are the counterparts
 * of the STIBP and IBPB that Linux's indirect-branch switch gives. */
#define SIDE_CHANNEL_POLICY ((PROCESS_MITIGATION_POLICY)14)
#define SMT_BRANCH_TARGET_ISOLATION 0x1
#define ISOLATE_SECURITY_DOMAIN 0x2
#define SPECULATIVE_STORE_BYPASS_DISABLE 0x8

static HANDLE accounts;

/* Opts out of EcoQoS. Versions from before it refuse the call, and run at full speed anyway. */
void win32_ask_for_full_speed(HANDLE process) {
    PROCESS_POWER_THROTTLING_STATE state = {
        .Version = PROCESS_POWER_THROTTLING_CURRENT_VERSION,
        .ControlMask = PROCESS_POWER_THROTTLING_EXECUTION_SPEED,
        .StateMask = 0,
    };
    SetProcessInformation(process, ProcessPowerThrottling, &state, sizeof state);
}

/* A job of its own counts the CPU time of all that this copy starts. */
void os_become_copy(void) {
    accounts = CreateJobObjectW(NULL, NULL);
    if (accounts && !AssignProcessToJobObject(accounts, GetCurrentProcess())) accounts = NULL;
}

static uint64_t ns_of(FILETIME time) {
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * NS_PER_TICK;
}

Usage os_usage(void) {
    static uint64_t children_ns;
    FILETIME created, ended, kernel, user;
    PROCESS_MEMORY_COUNTERS memory;
    if (!GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user) ||
        !K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory))
        fail_os("read the CPU time");
    uint64_t own_ns = ns_of(kernel) + ns_of(user);
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION job;
    if (accounts && QueryInformationJobObject(accounts, JobObjectBasicAccountingInformation, &job,
                                              sizeof job, NULL)) {
        uint64_t all_ns = (job.TotalKernelTime.QuadPart + job.TotalUserTime.QuadPart) * NS_PER_TICK;
        if (all_ns > own_ns + children_ns) children_ns = all_ns - own_ns; /* never backwards */
    }
    return (Usage){own_ns, children_ns, memory.PeakWorkingSetSize};
}

int os_current_cpu(void) {
    PROCESSOR_NUMBER cpu;
    GetCurrentProcessorNumberEx(&cpu);
    return cpu.Group * 64 + cpu.Number;
}

static void pin_across_groups(int nth) {
    DWORD place = (DWORD)nth % GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    WORD group = 0;
    while (place >= GetActiveProcessorCount(group)) place -= GetActiveProcessorCount(group++);
    GROUP_AFFINITY affinity = {.Mask = (KAFFINITY)1 << place, .Group = group};
    if (!SetThreadGroupAffinity(GetCurrentThread(), &affinity, NULL)) fail_os("pin a process");
}

static DWORD_PTR nth_cpu(DWORD_PTR allowed, int nth) {
    for (nth %= __builtin_popcountll(allowed); nth > 0; nth--) allowed &= allowed - 1;
    return allowed & ~(allowed - 1);
}

/* Pins the thread, so that a helper inherits the whole mask and counts to the same CPU. */
void os_pin(int nth) {
    DWORD_PTR allowed, all;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all)) fail_os("list the usable CPUs");
    /* With more than 64 CPUs a mask describes one group of them at most. */
    if (GetActiveProcessorGroupCount() > 1 && (allowed == all || !allowed)) {
        pin_across_groups(nth);
        return;
    }
    if (!SetThreadAffinityMask(GetCurrentThread(), nth_cpu(allowed, nth))) fail_os("pin a process");
}

bool os_pin_with_children(int nth) {
    DWORD_PTR allowed, all;
    return GetActiveProcessorGroupCount() == 1 &&
           GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) &&
           SetProcessAffinityMask(GetCurrentProcess(), nth_cpu(allowed, nth));
}

static DWORD policy_in_force(void) {
    DWORD flags = 0;
    if (!GetProcessMitigationPolicy(GetCurrentProcess(), SIDE_CHANNEL_POLICY, &flags, sizeof flags))
        unsupported("no-switch", "this Windows offers no switch for it");
    return flags;
}

static DWORD flags_of(Protection protection) {
    return protection == PROTECT_STORE_BYPASS
               ? SPECULATIVE_STORE_BYPASS_DISABLE
               : SMT_BRANCH_TARGET_ISOLATION | ISOLATE_SECURITY_DOMAIN;
}

static void switch_on(DWORD wanted) {
    DWORD flags = policy_in_force() | wanted;
    if (!SetProcessMitigationPolicy(SIDE_CHANNEL_POLICY, &flags, sizeof flags))
        unsupported("no-switch", "Windows refused to switch it on (error %lu)", GetLastError());
    if ((policy_in_force() & wanted) != wanted)
        unsupported("no-effect", "Windows took the request but did not switch it on");
}

void os_protect(Protection protection) {
    DWORD wanted = flags_of(protection);
    if ((policy_in_force() & wanted) == wanted) unsupported("already-on", "it is on already");
    switch_on(wanted);
    const wchar_t digit[] = {(wchar_t)(L'0' + protection), 0};
    if (!SetEnvironmentVariableW(PROTECTION_VARIABLE, digit)) fail_os("hand on a protection");
}

void win32_match_parent(void) {
    wchar_t digit[2];
    win32_ask_for_full_speed(GetCurrentProcess());
    if (GetEnvironmentVariableW(PROTECTION_VARIABLE, digit, COUNT_OF(digit)) != 1) return;
    DWORD wanted = flags_of((Protection)(digit[0] - L'0'));
    if ((policy_in_force() & wanted) != wanted) switch_on(wanted);
}
