/* File copy: one buffer at a time between two cached files, rewinding at the end. */
#include <stdio.h>
#include <string.h>

#include "core.h"

#define BUFFERS_PER_FILE 2000
#define MAX_BUFFER_BYTES 4096

static Handle source, target;
static size_t buffer_bytes;
static uint64_t copied;
static _Alignas(64) uint64_t buffer[MAX_BUFFER_BYTES / sizeof(uint64_t)];

/* Every buffer differs, and no file system can compress it. */
static void fill(uint64_t *words, uint64_t number) {
    uint64_t state = number + 1;
    uint64_t word = next_random(&state);
    for (size_t i = 0; i < buffer_bytes / sizeof *words; i++)
        words[i] = (word + i) * (word + i) * 0x9E3779B97F4A7C15u;
}

static Handle make_file(const char *role, uint64_t first_number) {
    char name[40];
    snprintf(name, sizeof name, "copy-%d-%s", sample.copy, role);
    Handle file = os_temporary_file(name);
    for (uint64_t i = 0; i < BUFFERS_PER_FILE; i++) {
        fill(buffer, first_number + i);
        os_write(file, buffer, buffer_bytes);
    }
    os_rewind(file);
    return file;
}

/* The target starts full of other data, so that even a short sample overwrites and never grows it. */
static void make_files(size_t bytes) {
    buffer_bytes = bytes;
    source = make_file("source", 0);
    target = make_file("target", BUFFERS_PER_FILE);
}

static void setup_256(void) { make_files(256); }
static void setup_1024(void) { make_files(1024); }
static void setup_4096(void) { make_files(4096); }

static double copy_loop(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        if (!os_read_all(source, buffer, buffer_bytes)) fail("wrong-result", "a file ended early");
        os_write(target, buffer, buffer_bytes);
        if (++copied % BUFFERS_PER_FILE == 0) {
            os_rewind(source);
            os_rewind(target);
        }
    }
    return (double)count * (double)buffer_bytes / 1024;
}

static void verify_copy(void) {
    uint64_t expected[COUNT_OF(buffer)], checked = 0;
    os_rewind(target);
    if (param_int("spoil", 0)) { /* lets the runner's own checks see that this one can fail */
        os_write(target, "spoilt", 6);
        os_rewind(target);
    }
    for (; checked < copied && checked < BUFFERS_PER_FILE; checked++) {
        fill(expected, checked);
        if (!os_read_all(target, buffer, buffer_bytes) || memcmp(buffer, expected, buffer_bytes))
            fail("wrong-result", "the copy differs from the original");
    }
}

#define FILE_COPY(bytes) \
    {.name = "file-copy-" #bytes, .setup = setup_##bytes, .loop = copy_loop, \
     .verify = verify_copy, .slicing = SLICED}

const Test FILE_COPY_256 = FILE_COPY(256);
const Test FILE_COPY_1024 = FILE_COPY(1024);
const Test FILE_COPY_4096 = FILE_COPY(4096);
