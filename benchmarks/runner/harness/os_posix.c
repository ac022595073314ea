/* Linux and macOS: the clock, errors, pipes, files and processes. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "internal.h"

static const char *own_program;

void os_init(const char *program) { own_program = program; }

uint64_t os_now_ns(void) {
#ifdef __APPLE__
    return clock_gettime_nsec_np(CLOCK_UPTIME_RAW); /* its CLOCK_MONOTONIC has only microseconds */
#else
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0) fail_os("read the clock");
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
#endif
}

const char *os_last_error(char *text, size_t size) {
    int error = errno;
    snprintf(text, size, "%s", strerror(error));
    switch (error) {
    case ENOSPC: case EDQUOT: case EFBIG: return "no-space";
    case EROFS: case EACCES: case EPERM: return "not-allowed";
    case EAGAIN: return "process-limit";
    case EMFILE: case ENFILE: return "file-limit";
    case ENOMEM: return "no-memory";
    default: return "os-error";
    }
}

Handle os_stdin(void) { return STDIN_FILENO; }
Handle os_stdout(void) { return STDOUT_FILENO; }

void os_pipe(Handle *read_end, Handle *write_end) {
    int ends[2];
    if (pipe(ends) != 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0)
        fail_os("make a pipe");
    *read_end = ends[0];
    *write_end = ends[1];
}

Handle os_temporary_file(const char *name) {
    int file = open(name, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0 || unlink(name) != 0) fail_os("create a file");
    return file;
}

size_t os_read(Handle from, void *buffer, size_t bytes) {
    ssize_t got;
    while ((got = read((int)from, buffer, bytes)) < 0)
        if (errno != EINTR) fail_os("read");
    return (size_t)got;
}

void os_write(Handle to, const void *buffer, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t written = write((int)to, (const char *)buffer + done, bytes - done);
        if (written >= 0) done += (size_t)written;
        else if (errno != EINTR) fail_os("write");
    }
}

void os_rewind(Handle file) {
    if (lseek((int)file, 0, SEEK_SET) != 0) fail_os("rewind a file");
}

void os_close(Handle handle) {
    if (close((int)handle) != 0) fail_os("close a file");
}

static void exec_self(const char *const args[]) {
    const char *argv[MAX_ARGS + 1] = {own_program};
    for (int i = 0; i < MAX_ARGS - 1 && args[i]; i++) argv[i + 1] = args[i];
    execvp(own_program, (char *const *)argv);
}

void os_replace_self(const char *const args[]) {
    exec_self(args);
    fail_os("start a program");
}

/* The leader holds two pipes a copy, and macOS allows only 256 descriptors unless asked. */
static void allow_many_pipes(void) {
    const rlim_t wanted = 10240; /* macOS refuses more than this, its OPEN_MAX */
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
    limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
    setrlimit(RLIMIT_NOFILE, &limit);
}

Child os_start_helper(const char *const args[]) {
    Child child;
    Handle its_input, its_output;
    allow_many_pipes();
    /* A closed pipe or a file size limit must give an error with a cause, not a silent death. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    os_pipe(&its_input, &child.input);
    os_pipe(&child.output, &its_output);
    if ((child.process = fork()) < 0) fail_os("start a process");
    if (child.process == 0) {
        if (dup2((int)its_input, STDIN_FILENO) >= 0 && dup2((int)its_output, STDOUT_FILENO) >= 0)
            exec_self(args);
        perror("could not start a program");
        _exit(1);
    }
    os_close(its_input);
    os_close(its_output);
    return child;
}

bool os_finish(Child child) {
    int status;
    os_close(child.input);
    if (waitpid((pid_t)child.process, &status, 0) < 0) fail_os("wait for a process");
    os_close(child.output);
    return status == 0;
}

void os_kill(Child child) {
    kill((pid_t)child.process, SIGKILL);
    waitpid((pid_t)child.process, NULL, 0);
}

static uint64_t cpu_ns(const struct rusage *usage) {
    uint64_t seconds = (uint64_t)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec);
    return (seconds * 1000000 + (uint64_t)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec)) * 1000;
}

Usage os_usage(void) {
#ifdef __APPLE__
    const uint64_t bytes_per_unit = 1;
#else
    const uint64_t bytes_per_unit = 1024;
#endif
    struct rusage own, children;
    if (getrusage(RUSAGE_SELF, &own) != 0 || getrusage(RUSAGE_CHILDREN, &children) != 0)
        fail_os("read the CPU time");
    uint64_t peak = (uint64_t)(own.ru_maxrss + children.ru_maxrss);
    return (Usage){cpu_ns(&own), cpu_ns(&children), peak * bytes_per_unit};
}
