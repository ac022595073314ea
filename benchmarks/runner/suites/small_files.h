/* What the small-file tests share. They go through the cache, as ordinary programs do. */
#ifndef PATCHTOLL_SMALL_FILES_H
#define PATCHTOLL_SMALL_FILES_H

#include "accounts.h"
#include "storage.h"

#define MAX_FILE_BYTES (100 * KIB)

typedef struct {
    char text[64];
} Path;

Path path_of(const char *format, ...) PRINTF_LIKE(1);
void prepare_small_files(void);
/* A file's content follows from its number, so that it can be checked later. */
void write_numbered_file(Path path, unsigned number, size_t bytes);
void check_numbered_file(Path path, unsigned number, size_t bytes);
void remove_tree(const char *folder);
/* Removes the test's folder and reports its accounts. */
void finish_small_files(const char *folder);

#endif
