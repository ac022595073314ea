/* The core tests' own calls on Linux and macOS. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "core.h"

static Handle duplicated;

void native_open_calls(void) {
    Handle unused;
    os_pipe(&duplicated, &unused);
}

/* macOS and older glibc answer getpid() from memory, without entering the kernel. */
static long ask_process_id(void) {
#ifdef __APPLE__
    return getppid();
#else
    return syscall(SYS_getpid);
#endif
}

void native_make_calls(uint64_t count) {
    const long process = ask_process_id();
    const uid_t user = getuid();
    const mode_t mask = 022;
    umask(mask);
    for (uint64_t i = 0; i < count; i++) {
        if (close(dup((int)duplicated)) != 0) fail_os("duplicate a descriptor");
        if (ask_process_id() != process || getuid() != user || umask(mask) != mask)
            fail("wrong-result", "a system call gave a different answer");
    }
}

static pid_t start_process(void) {
    pid_t child = fork();
    if (child < 0) fail_os("start a process");
    return child;
}

static bool ends_well(pid_t child) {
    int status;
    if (waitpid(child, &status, 0) != child) fail_os("wait for a process");
    return status == 0;
}

void native_create_process(void) {
    pid_t child = start_process();
    if (child == 0) exit(0);
    if (!ends_well(child)) fail("crashed", "a new process ended badly");
}

/* Seven programs. The shell itself checks their output, at no cost in processes. */
static const char JOB[] =
    "set -e\n"
    "work=$1.$$\n"
    "sort <\"$1.txt\" >\"$work.sorted\"\n"
    "od \"$work.sorted\" | sort -n >\"$work.dump\"\n"
    "grep the \"$work.sorted\" | tee \"$work.found\" | wc >\"$work.count\"\n"
    "read -r lines rest <\"$work.count\"\n"
    "[ \"$lines\" = \"$2\" ]\n"
    "[ -s \"$work.dump\" ]\n"
    "rm \"$work.sorted\" \"$work.dump\" \"$work.found\" \"$work.count\"\n";

static const char BATCH[] =
    "left=$3 started= status=0\n"
    "while [ \"$left\" -gt 0 ]; do\n"
    "  /bin/sh \"$1.job.sh\" \"$1\" \"$2\" &\n"
    "  started=\"$started $!\" left=$((left - 1))\n"
    "done\n"
    "for job in $started; do wait \"$job\" || status=1; done\n"
    "exit \"$status\"\n";

void native_write_scripts(const char *stem) {
    write_text_file(stem, ".job.sh", JOB);
    write_text_file(stem, ".batch.sh", BATCH);
}

void native_run_scripts(const char *stem, int jobs) {
    /* The last folder is where NixOS keeps the system's tools. */
    static char *const environment[] = {"PATH=/usr/bin:/bin:/run/current-system/sw/bin", "LC_ALL=C",
                                        NULL};
    char script[64], matches[16], job_count[16];
    snprintf(script, sizeof script, "%s.batch.sh", stem);
    snprintf(matches, sizeof matches, "%d", SHELL_MATCHES);
    snprintf(job_count, sizeof job_count, "%d", jobs);
    pid_t shell = start_process();
    if (shell == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO); /* stray output must not pass for a report */
        execle("/bin/sh", "sh", script, stem, matches, job_count, (char *)NULL, environment);
        perror("/bin/sh");
        _exit(1);
    }
    if (!ends_well(shell)) fail("script-failed", "the shell script did not finish its work");
}
