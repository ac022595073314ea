/* The uncached disk tests: one load generator, and the files that it works on. */
#ifndef PATCHTOLL_DISK_H
#define PATCHTOLL_DISK_H

#include "accounts.h"
#include "storage.h"

#define SECTOR_BYTES ((size_t)512)
#define MAX_REQUEST_BYTES MIB

typedef struct {
    const char *name;
    size_t bytes;
    size_t piece_bytes; /* what it is written in */
    bool is_scattered;  /* whether its pieces are written out of order */
} DataFile;

extern const DataFile PLAIN_FILE, SCATTERED_FILE;

/* Opens it past the cache, and lays it out first if this is the run's first use of it. */
Handle open_data_file(const DataFile *file);
/* Each sector opens with its own offset and its writer's mark. That lets every read be checked,
 * and leaves no two sectors alike for a disk to merge. */
void stamp_sectors(const Request *request, uint64_t mark);
void check_sectors(const Request *request);
uint64_t mark_of(const Request *request);

typedef struct {
    const DataFile *file;
    size_t request_bytes; /* 0 draws from the file server's mix */
    int read_percent;
    int depth;
    bool is_sequential, flushes;
    bool counts_bytes; /* the work is bytes, not requests */
} Load;

void prepare_load(Load wanted);
Timing run_load(void);
void finish_load(void);

#endif
