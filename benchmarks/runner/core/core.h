/* The core tests, and the parts of them that each OS does in its own way. */
#ifndef PATCHTOLL_CORE_H
#define PATCHTOLL_CORE_H

#include "os.h"

extern const Test INTEGER, FLOATING_POINT, EXECL, FILE_COPY_256, FILE_COPY_1024, FILE_COPY_4096,
    PIPE, CONTEXT_SWITCH, PROCESS_CREATION, SHELL_1, SHELL_8, SYSCALL;
extern const Helper ECHO_HELPER, EXEC_HELPER, EXIT_HELPER;

/* Five cheap calls that really enter the kernel, `count` times over. */
void native_open_calls(void);
void native_make_calls(uint64_t count);
/* Starts a process that ends at once, and waits for it. */
void native_create_process(void);

/* The shell job's input, of which `SHELL_MATCHES` lines hold the word "the". */
#define SHELL_LINES 362
#define SHELL_MATCHES 91
#define MAX_JOBS 8
/* Writes the scripts, then runs `jobs` of them at once. `stem` starts every file's name. */
void native_write_scripts(const char *stem);
void native_run_scripts(const char *stem, int jobs);
void write_text_file(const char *stem, const char *suffix, const char *text);

#endif
