/* The contents of patchtoll-core. */
#include "core.h"

const Test *const TESTS[] = {
    &INTEGER, &FLOATING_POINT, &EXECL,            &FILE_COPY_1024, &FILE_COPY_256, &FILE_COPY_4096,
    &PIPE,    &CONTEXT_SWITCH, &PROCESS_CREATION, &SHELL_1,        &SHELL_8,       &SYSCALL,
    NULL,
};

const Helper *const HELPERS[] = {&EXEC_HELPER, &EXIT_HELPER, &ECHO_HELPER, NULL};
