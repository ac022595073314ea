/* Shell scripts: batches of one or eight jobs that sort and search a short text. */
#include <stdio.h>
#include <stdlib.h>

#include "core.h"

#define MAX_LINE_BYTES 40

static char stem[24];

void write_text_file(const char *name_stem, const char *suffix, const char *text) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", name_stem, suffix);
    FILE *file = fopen(name, "w");
    if (!file) fail_os("create a file");
    if (fputs(text, file) < 0 || fclose(file) != 0) fail_os("write a file");
}

/* About 8.5 kB in no order. Every fourth line starts with "the", which no other word holds. */
static void write_input(void) {
    static const char *const words[] = {"amber", "birch", "cloud", "delta", "ember", "fjord",
                                        "grove", "harbour", "island", "juniper", "kelp", "lantern"};
    char *text = allocate(SHELL_LINES * MAX_LINE_BYTES), *end = text;
    uint64_t state = 1;
    for (int line = 0; line < SHELL_LINES; line++) {
        end += sprintf(end, "%s", line % 4 ? "one" : "the");
        for (int i = 0; i < 3; i++)
            end += sprintf(end, " %s", words[next_random(&state) % COUNT_OF(words)]);
        *end++ = '\n';
    }
    write_text_file(stem, ".txt", text);
    free(text);
}

static void write_files(void) {
    snprintf(stem, sizeof stem, "shell-%d", sample.copy);
    write_input();
    native_write_scripts(stem);
}

static double run_batches(uint64_t count, int jobs) {
    for (uint64_t i = 0; i < count; i++) native_run_scripts(stem, jobs);
    return (double)count;
}

static void load_the_tools(void) { run_batches(1, 1); }
static double one_job_loop(uint64_t count) { return run_batches(count, 1); }
static double eight_jobs_loop(uint64_t count) { return run_batches(count, MAX_JOBS); }

const Test SHELL_1 = {.name = "shell-1", .setup = write_files, .loop = one_job_loop, .scale = 60,
                      .slicing = SLICED_ON_ONE_CPU};
const Test SHELL_8 = {.name = "shell-8", .setup = write_files, .warm_up = load_the_tools,
                      .loop = eight_jobs_loop, .scale = 60, .slicing = SLICED};
