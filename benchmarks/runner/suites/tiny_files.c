/* Creates 7,000 four-byte files in 32 folders. */
#include "small_files.h"

#define TOP "tiny"
#define FILES 7000
#define FOLDERS 32
#define FILE_BYTES 4
/* Under a virus scanner the whole job can take ten seconds, so it stops after this many budgets. */
#define MAX_BUDGETS 6
#define CHECK_EVERY 97

static unsigned made;

static Path folder_path(unsigned folder) { return path_of(TOP "/%u", folder); }
static Path file_path(unsigned file) { return path_of(TOP "/%u/%u", file % FOLDERS, file); }

static void make_folders(void) {
    prepare_small_files();
    make_folder(TOP);
    for (unsigned i = 0; i < FOLDERS; i++) make_folder(folder_path(i).text);
}

static Timing make_files(void) {
    uint64_t start_ns = os_now_ns(), now_ns = start_ns;
    while (made < FILES && now_ns - start_ns <= MAX_BUDGETS * sample.budget_ns &&
           may_write(FILE_BYTES)) {
        uint64_t before_ns = now_ns;
        write_numbered_file(file_path(made), made, FILE_BYTES);
        made++;
        note_latency((now_ns = os_now_ns()) - before_ns);
    }
    return (Timing){made, now_ns - start_ns};
}

static void check_files(void) {
    int found = 0;
    for (unsigned i = 0; i < FOLDERS; i++) found += list_folder(folder_path(i).text, NULL, NULL);
    if (found != (int)made) fail("wrong-result", "%d of %u files are there", found, made);
    for (unsigned i = 0; i < made; i += CHECK_EVERY) check_numbered_file(file_path(i), i, FILE_BYTES);
    report_metric("files", made, COMBINE_SUM);
    finish_small_files(TOP);
}

const Test TINY_FILES = {
    .name = "tiny-files", .setup = make_folders, .once = make_files, .verify = check_files};
