/* Lays out the disk tests' files, and stamps and checks their sectors. */
#include "disk.h"

#define DRAFT_NAME "disk-draft"
#define STAMP_MASK 0x9E3779B97F4A7C15u /* so that a sector of zeros never passes */

const DataFile PLAIN_FILE = {"disk-plain", 128 * MIB, MIB, false};
const DataFile SCATTERED_FILE = {"disk-scattered", 16 * MIB, 64 * KIB, true};

static uint64_t *sector_at(const Request *request, size_t at) {
    return (uint64_t *)(request->data + at);
}

void stamp_sectors(const Request *request, uint64_t mark) {
    for (size_t at = 0; at < request->bytes; at += SECTOR_BYTES) {
        sector_at(request, at)[0] = (request->offset + at) ^ STAMP_MASK;
        sector_at(request, at)[1] = mark;
    }
}

/* The first and the last: looking at all would time the memory as well as the disk. */
void check_sectors(const Request *request) {
    size_t last = request->bytes - SECTOR_BYTES;
    if (*sector_at(request, 0) != (request->offset ^ STAMP_MASK) ||
        *sector_at(request, last) != ((request->offset + last) ^ STAMP_MASK))
        fail("wrong-result", "the disk returned the wrong data");
}

uint64_t mark_of(const Request *request) { return sector_at(request, 0)[1]; }

/* Under another name until it is whole, so that a failure leaves no half file for the next test. */
static void lay_out(const DataFile *file) {
    if (path_exists(DRAFT_NAME)) remove_file(DRAFT_NAME);
    Handle draft = open_uncached(DRAFT_NAME);
    Request request = {map_memory(file->piece_bytes), 0, file->piece_bytes, true};
    uint64_t random = os_now_ns() | 1, pieces = file->bytes / file->piece_bytes, piece = 0;
    for (uint64_t i = 0; i < pieces; i++) {
        /* Modulo a power of two, this sequence visits every piece once. */
        piece = file->is_scattered ? (piece * 77 + 51) % pieces : i;
        request.offset = piece * file->piece_bytes;
        fill_randomly(request.data, request.bytes, &random);
        stamp_sectors(&request, 0);
        transfer(draft, &request);
    }
    flush_file(draft);
    os_close(draft);
    rename_path(DRAFT_NAME, file->name);
    /* A file system without holes first fills each gap with zeros. */
    note_set_up_write(file->is_scattered ? 2 * file->bytes : file->bytes);
}

Handle open_data_file(const DataFile *file) {
    if (!path_exists(file->name)) lay_out(file);
    return open_uncached(file->name);
}
