/* Linux and macOS: threads and memory. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "system.h"

#define STACK_BYTES (256 * KIB)

void sleep_ms(unsigned ms) {
    struct timespec left = {ms / 1000, ms % 1000 * (long)NS_PER_MS};
    while (nanosleep(&left, &left) != 0)
        if (errno != EINTR) fail_os("sleep");
}

bool run_program(const char *name, const char *argument) {
    int status;
    pid_t child = fork();
    if (child < 0) fail_os("start a process");
    if (child == 0) {
        if (dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0)
            execl(name, name, argument, (char *)NULL);
        _exit(1);
    }
    if (waitpid(child, &status, 0) < 0) fail_os("wait for a process");
    return status == 0;
}

struct Thread {
    pthread_t id;
    void (*work)(void *);
    void *argument;
};

static void *run_thread(void *started) {
    Thread *thread = started;
#ifdef __APPLE__
    os_become_copy(); /* the class of service belongs to each thread */
#endif
    thread->work(thread->argument);
    return NULL;
}

Thread *thread_start(void (*work)(void *), void *argument) {
    Thread *thread = allocate(sizeof *thread);
    *thread = (Thread){.work = work, .argument = argument};
    pthread_attr_t attributes;
    if ((errno = pthread_attr_init(&attributes)) ||
        (errno = pthread_attr_setstacksize(&attributes, STACK_BYTES)) ||
        (errno = pthread_create(&thread->id, &attributes, run_thread, thread)))
        fail_os("start a thread");
    pthread_attr_destroy(&attributes);
    return thread;
}

void thread_join(Thread *thread) {
    if ((errno = pthread_join(thread->id, NULL))) fail_os("wait for a thread");
    free(thread);
}

size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

void *map_as_programs_do(size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (start == MAP_FAILED) fail_os("map memory");
    return start;
}

void *map_memory(size_t bytes) {
    void *start = map_as_programs_do(bytes);
#ifdef MADV_NOHUGEPAGE
    /* Whether huge pages are free changes from day to day. A kernel without them refuses. */
    if (bytes >= MIB) madvise(start, bytes, MADV_NOHUGEPAGE);
#endif
    return start;
}

void *map_present_memory(size_t bytes) {
    void *start = map_memory(bytes);
#ifdef __linux__
    const int populate_write = 23; /* MADV_POPULATE_WRITE, refused before Linux 5.14 */
    madvise(start, bytes, populate_write);
#endif
    return start;
}

void set_writable(void *start, size_t bytes, bool is_writable) {
    if (mprotect(start, bytes, PROT_READ | (is_writable ? PROT_WRITE : 0)) != 0)
        fail_os("change a page's rights");
}

void unmap_memory(void *start, size_t bytes) {
    if (munmap(start, bytes) != 0) fail_os("unmap memory");
}

uint64_t physical_memory_bytes(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    if (pages <= 0) fail_os("read the size of memory");
    return (uint64_t)pages * page_bytes();
}
