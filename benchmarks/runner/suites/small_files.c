/* Makes, checks and removes the small-file tests' files. */
#include "small_files.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define POOL_BYTES MIB
#define POOL_STEP 4099 /* a prime, so that no two files' blocks line up alike */

static char *pool;

Path path_of(const char *format, ...) {
    Path path;
    va_list values;
    va_start(values, format);
    int length = vsnprintf(path.text, sizeof path.text, format, values);
    va_end(values);
    if (length >= (int)sizeof path.text) fail("wrong-result", "a folder holds a strange file");
    return path;
}

void prepare_small_files(void) {
    uint64_t random = 0x9E3779B97F4A7C15u;
    open_accounts();
    pool = map_present_memory(POOL_BYTES + MAX_FILE_BYTES);
    fill_randomly(pool, POOL_BYTES + MAX_FILE_BYTES, &random);
}

static const char *content_of(unsigned number) { return pool + number * POOL_STEP % POOL_BYTES; }

void write_numbered_file(Path path, unsigned number, size_t bytes) {
    Handle file = create_file(path.text);
    os_write(file, content_of(number), bytes);
    os_close(file);
}

void check_numbered_file(Path path, unsigned number, size_t bytes) {
    static char found[MAX_FILE_BYTES];
    Handle file = open_file(path.text);
    if (!os_read_all(file, found, bytes) || memcmp(found, content_of(number), bytes) != 0 ||
        os_read(file, found, 1) != 0)
        fail("wrong-result", "a file holds the wrong data");
    os_close(file);
}

static void remove_entry(const char *name, bool is_folder, void *parent) {
    Path path = path_of("%s/%s", (const char *)parent, name);
    if (is_folder) remove_tree(path.text);
    else remove_file(path.text);
}

/* Some file systems skip entries of a folder that shrinks while it is listed. */
void remove_tree(const char *folder) {
    for (int pass = 0; pass < 10 && list_folder(folder, remove_entry, (void *)folder); pass++) {}
    remove_folder(folder);
}

void finish_small_files(const char *folder) {
    remove_tree(folder);
    settle_folder();
    report_accounts(folder_is_in_memory());
}
