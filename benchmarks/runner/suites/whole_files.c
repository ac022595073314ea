/* What a file manager does: listing folders, and copying a large file with the system's own call. */
#include "small_files.h"

#define FOLDERS 16
#define FILES_IN_FOLDER 8
#define SOURCE "large-source"
#define TARGET "large-copy"
#define LARGE_PIECES 160
#define LARGE_BYTES (LARGE_PIECES * MAX_FILE_BYTES)

static Path top;

/* A tree for each copy, so that they wait for each other only if the system has one lock for all. */
static void find_tree(void) {
    top = path_of("walk-%d", sample.copy);
    bool is_new = !path_exists(top.text);
    report_metric("written_bytes", is_new * FOLDERS * DISK_BLOCK_BYTES, COMBINE_SUM);
    if (!is_new) return;
    make_folder(top.text);
    for (int folder = 0; folder < FOLDERS; folder++) {
        make_folder(path_of("%s/%d", top.text, folder).text);
        for (int file = 0; file < FILES_IN_FOLDER; file++)
            os_close(create_file(path_of("%s/%d/%d", top.text, folder, file).text));
    }
}

static void list_below(const char *name, bool is_folder, void *count) {
    if (is_folder) *(int *)count += list_folder(path_of("%s/%s", top.text, name).text, NULL, NULL);
}

static double walk(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        int files = 0;
        list_folder(top.text, list_below, &files);
        if (files != FOLDERS * FILES_IN_FOLDER) fail("wrong-result", "a folder lost a file");
    }
    return (double)count * (FOLDERS + 1);
}

const Test FOLDER_WALK = {.name = "folder-walk", .setup = find_tree, .loop = walk};

static void find_source(void) {
    open_accounts();
    if (path_exists(SOURCE)) return;
    char *piece = map_memory(MAX_FILE_BYTES);
    uint64_t random = 1;
    Handle file = create_file(SOURCE);
    for (int n = 0; n < LARGE_PIECES; n++) {
        fill_randomly(piece, MAX_FILE_BYTES, &random);
        os_write(file, piece, MAX_FILE_BYTES);
    }
    os_close(file);
    note_set_up_write(LARGE_BYTES);
}

static Timing copy_once(void) {
    if (!may_write(LARGE_BYTES)) fail("write-limit", "write_bytes does not cover the file");
    uint64_t start_ns = os_now_ns();
    copy_by_system(SOURCE, TARGET);
    uint64_t elapsed_ns = os_now_ns() - start_ns;
    note_latency(elapsed_ns);
    return (Timing){LARGE_BYTES, elapsed_ns};
}

static void check_copy(void) {
    uint64_t *piece = map_memory(MAX_FILE_BYTES), *wanted = map_memory(MAX_FILE_BYTES), random = 1;
    Handle file = open_file(TARGET);
    for (int n = 0; n < LARGE_PIECES; n++) {
        fill_randomly(wanted, MAX_FILE_BYTES, &random);
        if (!os_read_all(file, piece, MAX_FILE_BYTES) || piece[0] != wanted[0])
            fail("wrong-result", "a file holds the wrong data");
    }
    os_close(file);
    remove_file(TARGET);
    report_accounts(folder_is_in_memory());
}

const Test SYSTEM_COPY = {.name = "system-copy", .setup = find_source, .once = copy_once,
                          .verify = check_copy, .scale = PER_MILLION};
