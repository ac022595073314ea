/* Copies a tree of 256 files of 1 to 64 KiB, finding them by listing its folders. */
#include "small_files.h"

#define SOURCE "tree"
#define DRAFT "tree-draft"
#define TARGET "tree-copy"
#define FILES 256
#define FILES_IN_FOLDER 8
#define FOLDERS_IN_BRANCH 4

typedef struct {
    Path from, to;
} Pair;

static unsigned copied;

static size_t size_of(unsigned file) { return KIB << file % 7; }

static Path branch_path(const char *top, unsigned file) {
    return path_of("%s/%u", top, file / FILES_IN_FOLDER / FOLDERS_IN_BRANCH);
}

static Path folder_path(const char *top, unsigned file) {
    return path_of("%s/%u", branch_path(top, file).text, file / FILES_IN_FOLDER);
}

static Path file_path(const char *top, unsigned file) {
    return path_of("%s/%u", folder_path(top, file).text, file);
}

static void lay_out_source(void) {
    make_folder(DRAFT);
    for (unsigned i = 0; i < FILES; i++) {
        if (i % (FILES_IN_FOLDER * FOLDERS_IN_BRANCH) == 0) make_folder(branch_path(DRAFT, i).text);
        if (i % FILES_IN_FOLDER == 0) make_folder(folder_path(DRAFT, i).text);
        write_numbered_file(file_path(DRAFT, i), i, size_of(i));
        note_set_up_write(size_of(i) < DISK_BLOCK_BYTES ? DISK_BLOCK_BYTES : size_of(i));
    }
    rename_path(DRAFT, SOURCE);
}

static void find_source(void) {
    prepare_small_files();
    if (!path_exists(SOURCE)) lay_out_source();
}

static void copy_file(const Pair *pair) {
    static char buffer[64 * KIB];
    uint64_t start_ns = os_now_ns();
    Handle from = open_file(pair->from.text), to = create_file(pair->to.text);
    for (size_t got; (got = os_read(from, buffer, sizeof buffer));) {
        if (!may_write(got)) fail("write-limit", "write_bytes does not cover the tree");
        os_write(to, buffer, got);
    }
    os_close(from);
    os_close(to);
    note_latency(os_now_ns() - start_ns);
    copied++;
}

static Visit copy_entry;

static void copy_folder(Pair *pair) {
    make_folder(pair->to.text);
    list_folder(pair->from.text, copy_entry, pair);
}

static void copy_entry(const char *name, bool is_folder, void *context) {
    const Pair *parent = context;
    Pair pair = {path_of("%s/%s", parent->from.text, name), path_of("%s/%s", parent->to.text, name)};
    if (is_folder) copy_folder(&pair);
    else copy_file(&pair);
}

static Timing copy_tree(void) {
    uint64_t start_ns = os_now_ns();
    copy_folder(&(Pair){{SOURCE}, {TARGET}});
    return (Timing){copied, os_now_ns() - start_ns};
}

static void check_copy(void) {
    for (unsigned i = 0; i < FILES; i++) check_numbered_file(file_path(TARGET, i), i, size_of(i));
    finish_small_files(TARGET);
}

const Test COPY_TREE = {
    .name = "copy-tree", .setup = find_source, .once = copy_tree, .verify = check_copy};
