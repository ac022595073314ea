/* The thin layer over each OS. A call that goes wrong fails the sample and does not return. */
#ifndef PATCHTOLL_OS_H
#define PATCHTOLL_OS_H

#include "harness.h"

/* A file descriptor, or a Windows HANDLE. */
typedef intptr_t Handle;

/* A monotonic clock that all processes share. */
uint64_t os_now_ns(void);

/* Pipes and files. A read returns 0 at the end; a write writes everything. */
Handle os_stdin(void);
Handle os_stdout(void);
void os_pipe(Handle *read_end, Handle *write_end);
Handle os_temporary_file(const char *name); /* read-write, and gone once closed */
size_t os_read(Handle from, void *buffer, size_t bytes);
void os_write(Handle to, const void *buffer, size_t bytes);
void os_rewind(Handle file);
void os_close(Handle handle);

/* False if the input ended first. */
static inline bool os_read_all(Handle from, void *buffer, size_t bytes) {
    for (size_t done = 0, got; done < bytes; done += got)
        if ((got = os_read(from, (char *)buffer + done, bytes - done)) == 0) return false;
    return true;
}

/* Another process of this binary, with pipes to its standard input and output. */
typedef struct {
    intptr_t process;
    Handle input;
    Handle output;
} Child;

/* `args` is a helper's name, then its ASCII arguments, then NULL. */
Child os_start_helper(const char *const args[]);
/* Closes the child's input, waits for it to end, and says whether its status was 0. */
bool os_finish(Child child);
void os_kill(Child child);
/* Becomes a fresh process of this binary that keeps the standard input and output. */
_Noreturn void os_replace_self(const char *const args[]);

/* Pins the caller to the nth CPU that it may use, wrapping round. macOS has no pinning. */
void os_pin(int nth);

/* The rest serves the harness itself. */

void os_init(const char *program);
/* The last failed call's text, and its cause as a stable code. */
const char *os_last_error(char *text, size_t size);
/* Like os_pin(), but also for every process that the caller then starts. False if it cannot. */
bool os_pin_with_children(int nth);
/* The number of the CPU that the caller is on, or -1. */
int os_current_cpu(void);
/* Asks for full speed and starts counting the use of resources. */
void os_become_copy(void);

typedef struct {
    uint64_t own_cpu_ns;
    uint64_t children_cpu_ns; /* complete only once they have ended */
    uint64_t peak_memory_bytes;
} Usage;
Usage os_usage(void);

typedef enum { PROTECT_INDIRECT_BRANCH, PROTECT_STORE_BYPASS } Protection;
/* Switches it on for this process and its helpers and reads it back, or is unsupported. */
void os_protect(Protection protection);

#endif
