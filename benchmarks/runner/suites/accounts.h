/* A disk sample's books: what it wrote, and how long each request waited. Any thread may add. */
#ifndef PATCHTOLL_ACCOUNTS_H
#define PATCHTOLL_ACCOUNTS_H

#include "system.h"

#define DISK_BLOCK_BYTES (4 * KIB)

/* Reads the sample's allowance from its `write_bytes` argument. */
void open_accounts(void);
/* Books a write in whole blocks, or says that the allowance does not cover it. */
bool may_write(uint64_t bytes);
/* Books files that are laid out once for a whole run, outside the allowance. */
void note_set_up_write(uint64_t bytes);
void note_latency(uint64_t ns);
/* Reports the median and 99th-percentile latency, the bytes written, and `cached`. */
void report_accounts(bool is_cached);

/* Data that no disk or file system can compress. `bytes` is a multiple of 8. */
void fill_randomly(void *buffer, size_t bytes, uint64_t *random);

#endif
