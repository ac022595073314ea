/* What large programs ask of the system's memory manager. */
#include "system.h"

#define MAPPINGS 4
#define MAPPING_BYTES (4600 * KIB) /* a size that Linux 6.7 began to align for huge pages */
#define LINE_BYTES 64
#define PARENT_BYTES (64 * MIB)

static volatile char *page;

static void map_page(void) { page = map_memory(page_bytes()); }

static double flip_rights(uint64_t count) {
    size_t bytes = page_bytes();
    for (uint64_t i = 0; i < count; i++) {
        page[0] = (char)i;
        set_writable((void *)page, bytes, false);
        if (page[0] != (char)i) fail("wrong-result", "a page lost its content");
        set_writable((void *)page, bytes, true);
    }
    return 2.0 * (double)count;
}

const Test PAGE_RIGHTS = {
    .name = "page-rights", .setup = map_page, .loop = flip_rights, .slicing = SLICED, IN_NS};

/* Together, so that mappings which are aligned alike collide in the caches. */
static double fill_and_sweep(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        volatile char *blocks[MAPPINGS];
        size_t sum = 0;
        for (int n = 0; n < MAPPINGS; n++) blocks[n] = map_as_programs_do(MAPPING_BYTES);
        for (size_t at = 0; at < MAPPING_BYTES; at += LINE_BYTES)
            for (int n = 0; n < MAPPINGS; n++) blocks[n][at] = 1;
        for (size_t at = 0; at < MAPPING_BYTES; at += LINE_BYTES)
            for (int n = 0; n < MAPPINGS; n++) sum += (size_t)blocks[n][at];
        if (sum != MAPPINGS * MAPPING_BYTES / LINE_BYTES) fail("wrong-result", "a write was lost");
        for (int n = 0; n < MAPPINGS; n++) unmap_memory((void *)blocks[n], MAPPING_BYTES);
    }
    return (double)count * MAPPINGS * MAPPING_BYTES;
}

const Test LARGE_MAPPINGS = {.name = "large-mappings", .loop = fill_and_sweep, .scale = PER_MILLION};

static int leave(int argc, char **argv) {
    (void)argv;
    return argc;
}

const Helper LEAVE = {"leave", leave};

static void grow(void) {
    volatile char *held = map_present_memory(PARENT_BYTES);
    for (size_t at = 0, step = page_bytes(); at < PARENT_BYTES; at += step) held[at] = 1;
}

static double start_children(uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        if (!os_finish(os_start_helper((const char *[]){LEAVE.name, NULL})))
            fail("crashed", "a child ended badly");
    return (double)count;
}

const Test LARGE_PARENT = {
    .name = "large-parent", .setup = grow, .loop = start_children, .is_cost = true, .scale = 1000};
