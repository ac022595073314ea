/* Pipes: within one process, and to and fro between two that share a CPU. */
#include <stdio.h>
#include <stdlib.h>

#include "core.h"

#define MESSAGE_BYTES 512

static Handle read_end, write_end;
static Child partner;
static uint64_t counter;

static void open_pipe(void) { os_pipe(&read_end, &write_end); }

static double pipe_loop(uint64_t count) {
    static _Alignas(64) uint64_t sent[MESSAGE_BYTES / sizeof(uint64_t)], received[COUNT_OF(sent)];
    const size_t last = COUNT_OF(sent) - 1;
    for (uint64_t i = 0; i < count; i++) {
        sent[last] = ++counter;
        os_write(write_end, sent, sizeof sent);
        if (!os_read_all(read_end, received, sizeof received) || received[last] != counter)
            fail("wrong-result", "the pipe gave back something else");
    }
    return (double)count;
}

const Test PIPE = {.name = "pipe", .setup = open_pipe, .loop = pipe_loop, .slicing = SLICED};

/* Answers each number with the next. Its argument says which CPU to share. */
static int echo_main(int argc, char **argv) {
    if (argc != 1) return 2;
    os_pin(abs(atoi(argv[0])));
    Handle input = os_stdin(), output = os_stdout();
    for (uint64_t number; os_read_all(input, &number, sizeof number);) {
        number++;
        os_write(output, &number, sizeof number);
    }
    return 0;
}

const Helper ECHO_HELPER = {"echo", echo_main};

static double switch_loop(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        uint64_t answer;
        os_write(partner.input, &counter, sizeof counter);
        if (!os_read_all(partner.output, &answer, sizeof answer))
            fail("crashed", "the other process ended early");
        if (answer != ++counter) fail("wrong-result", "the other process lost count");
    }
    return (double)count;
}

/* Left to the scheduler, the pair is sometimes split over two CPUs, and the rate jumps twofold. */
static void start_partner(void) {
    char cpu[16];
    snprintf(cpu, sizeof cpu, "%d", sample.copy);
    os_pin(sample.copy);
    partner = os_start_helper((const char *[]){ECHO_HELPER.name, cpu, NULL});
    switch_loop(1);
}

static void stop_partner(void) {
    if (!os_finish(partner)) fail("crashed", "the other process ended badly");
}

const Test CONTEXT_SWITCH = {.name = "context-switch", .setup = start_partner, .loop = switch_loop,
                             .teardown = stop_partner, .slicing = SLICED};
