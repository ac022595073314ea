/* A mail queue: messages are created in batches, listed, and deleted. */
#include "small_files.h"

#define FOLDER "mail"
#define BATCH 25
#define SMALL_BYTES 10000
#define LARGE_BYTES 100000
#define LARGE_EVERY 5

static size_t size_of(unsigned message) { return message % LARGE_EVERY ? SMALL_BYTES : LARGE_BYTES; }
static Path message_path(unsigned message) { return path_of(FOLDER "/%u", message); }

static void make_queue(void) {
    prepare_small_files();
    make_folder(FOLDER);
}

/* A message's latency is its creation, its share of the listing, and its deletion. */
static Timing pass_batch(unsigned first) {
    uint64_t spent_ns[BATCH];
    unsigned count = 0;
    for (; count < BATCH && may_write(size_of(first + count)); count++) {
        uint64_t start_ns = os_now_ns();
        write_numbered_file(message_path(first + count), first + count, size_of(first + count));
        spent_ns[count] = os_now_ns() - start_ns;
    }
    Timing timing = {count, 0};
    if (!count) return timing;

    uint64_t listing_ns = os_now_ns();
    /* Windows goes on listing a deleted file while a virus scanner holds it, so more may show. */
    if (list_folder(FOLDER, NULL, NULL) < (int)count) fail("wrong-result", "a message is missing");
    listing_ns = os_now_ns() - listing_ns;
    unsigned checked = first + first / BATCH % count;
    check_numbered_file(message_path(checked), checked, size_of(checked));

    for (unsigned i = 0; i < count; i++) {
        uint64_t start_ns = os_now_ns();
        remove_file(message_path(first + i).text);
        spent_ns[i] += os_now_ns() - start_ns + listing_ns / count;
        note_latency(spent_ns[i]);
        timing.elapsed_ns += spent_ns[i];
    }
    return timing;
}

static Timing pass_mail(void) {
    Timing total = {0}, batch;
    do {
        batch = pass_batch((unsigned)total.work);
        total.work += batch.work;
        total.elapsed_ns += batch.elapsed_ns;
    } while (batch.work == BATCH && total.elapsed_ns < sample.budget_ns);
    return total;
}

static void remove_queue(void) { finish_small_files(FOLDER); }

const Test MAIL_QUEUE = {
    .name = "mail-queue", .setup = make_queue, .once = pass_mail, .verify = remove_queue};
