/* System calls, starting processes, and replacing one program with another. */
#include <stdio.h>
#include <stdlib.h>

#include "core.h"

static double call_loop(uint64_t count) {
    native_make_calls(count);
    return (double)count;
}

const Test SYSCALL = {
    .name = "syscall", .setup = native_open_calls, .loop = call_loop, .slicing = SLICED};

static int exit_main(int argc, char **argv) {
    (void)argv;
    return argc;
}

const Helper EXIT_HELPER = {"exit", exit_main};

static double create_loop(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) native_create_process();
    return (double)count;
}

const Test PROCESS_CREATION = {
    .name = "process-creation", .loop = create_loop, .slicing = SLICED_ON_ONE_CPU};

/* Its arguments say how often it has replaced itself, and how often it should. On getting there
 * it reports the count and reads the next goal. */
static int exec_main(int argc, char **argv) {
    if (argc != 2) return 2;
    uint64_t done = strtoull(argv[0], NULL, 10), goal = strtoull(argv[1], NULL, 10);
    if (done == goal) {
        os_write(os_stdout(), &done, sizeof done);
        if (!os_read_all(os_stdin(), &goal, sizeof goal)) return 0;
    }
    char done_text[24], goal_text[24];
    snprintf(done_text, sizeof done_text, "%llu", (unsigned long long)done + 1);
    snprintf(goal_text, sizeof goal_text, "%llu", (unsigned long long)goal);
    os_replace_self((const char *[]){EXEC_HELPER.name, done_text, goal_text, NULL});
}

const Helper EXEC_HELPER = {"exec", exec_main};

static Child chain;
static uint64_t chain_goal;

static void await_chain(void) {
    uint64_t done;
    if (!os_read_all(chain.output, &done, sizeof done)) fail("crashed", "the program ended early");
    if (done != chain_goal) fail("wrong-result", "the program lost count");
}

static void start_chain(void) {
    chain_goal = 0;
    chain = os_start_helper((const char *[]){EXEC_HELPER.name, "0", "0", NULL});
    await_chain();
}

static double exec_loop(uint64_t count) {
    chain_goal += count;
    os_write(chain.input, &chain_goal, sizeof chain_goal);
    await_chain();
    return (double)count;
}

static void stop_chain(void) {
    if (!os_finish(chain)) fail("crashed", "the program ended badly");
}

const Test EXECL = {.name = "execl", .setup = start_chain, .loop = exec_loop,
                    .teardown = stop_chain, .slicing = SLICED_ON_ONE_CPU};
