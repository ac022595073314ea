/* The clients of the database tests. app/patchtoll/measure/database_server.py is their server. */
#include "accounts.h"
#include "loopback.h"
#include "storage.h"

/* As in database_server.py. */
#define ROWS 20000
#define RANGE_ROWS 100
typedef enum {
    BEGIN_READ, BEGIN_WRITE, COMMIT, SELECT_ROW, SELECT_RANGE, SELECT_SUM, SELECT_SORTED,
    SELECT_DISTINCT, UPDATE_INDEXED, UPDATE_PLAIN, DELETE_ROW, INSERT_ROW,
} Statement;

#define POINT_SELECTS 10
#define MAX_CLIENTS 32
#define MAX_REPLY_BYTES (16 * KIB)
/* A transaction changes seven pages or so, each of which is written twice. */
#define TRANSACTION_WRITE_BYTES (80 * KIB)

typedef struct {
    Socket server;
    Thread *thread;
    uint64_t random, queries, transactions, ended_ns;
} Client;

static Client clients[MAX_CLIENTS];
static int client_count;
static bool writes;
static uint64_t token, deadline_ns;
static Semaphore *go;

static void query(Client *client, Statement statement, uint32_t row, uint32_t expected) {
    struct {
        uint64_t token;
        uint32_t statement, row;
    } request = {token, statement, row};
    struct {
        uint32_t figure, bytes;
        char data[MAX_REPLY_BYTES];
    } reply;
    const size_t head_bytes = sizeof reply - sizeof reply.data;
    socket_send(client->server, &request, sizeof request);
    for (size_t done = 0, got; done < head_bytes || done < head_bytes + reply.bytes; done += got)
        if (!(got = socket_receive(client->server, (char *)&reply + done, sizeof reply - done)))
            fail("crashed", "the database server hung up");
    if (reply.figure != expected) fail("wrong-result", "the database gave a wrong answer");
    client->queries++;
}

static uint32_t any_row(Client *client) {
    return (uint32_t)(next_random(&client->random) % (ROWS - RANGE_ROWS));
}

/* A select must return the sum of its rows' ids, and a change must touch one row. */
static void transact(Client *client, bool with_writes) {
    query(client, with_writes ? BEGIN_WRITE : BEGIN_READ, 0, 0);
    for (int i = 0; i < POINT_SELECTS; i++) {
        uint32_t row = any_row(client);
        query(client, SELECT_ROW, row, row);
    }
    for (Statement select = SELECT_RANGE; select <= SELECT_DISTINCT; select++) {
        uint32_t row = any_row(client);
        query(client, select, row, RANGE_ROWS * row + RANGE_ROWS * (RANGE_ROWS - 1) / 2);
    }
    if (with_writes) {
        query(client, UPDATE_INDEXED, any_row(client), 1);
        query(client, UPDATE_PLAIN, any_row(client), 1);
        uint32_t row = any_row(client);
        query(client, DELETE_ROW, row, 1);
        query(client, INSERT_ROW, row, 1);
    }
    query(client, COMMIT, 0, 0);
}

static void run_client(void *argument) {
    Client *client = argument;
    semaphore_down(go);
    while (!writes || may_write(TRANSACTION_WRITE_BYTES)) {
        transact(client, writes);
        client->transactions++;
        if ((client->ended_ns = os_now_ns()) >= deadline_ns) break;
    }
}

static void connect_clients(void) {
    int port = (int)param_within("port", 0, 1, 65535);
    token = (uint64_t)param_int("token", 0);
    client_count = (int)param_within("clients", 1, 1, MAX_CLIENTS);
    open_accounts();
    go = semaphore_new();
    for (Client *client = clients; client < clients + client_count; client++) {
        *client = (Client){.server = tcp_connect(port), .random = os_now_ns() | 1};
        transact(client, false); /* to warm up */
        client->queries = 0;
        client->thread = thread_start(run_client, client);
    }
}

static void connect_writers(void) {
    writes = true;
    connect_clients();
    report_metric("cached", folder_is_in_memory(), COMBINE_MAX);
}

static Timing run_clients(void) {
    uint64_t start_ns = os_now_ns(), end_ns = start_ns, queries = 0, transactions = 0;
    deadline_ns = start_ns + sample.budget_ns;
    for (int i = 0; i < client_count; i++) semaphore_up(go);
    for (Client *client = clients; client < clients + client_count; client++) {
        thread_join(client->thread);
        queries += client->queries;
        transactions += client->transactions;
        if (client->ended_ns > end_ns) end_ns = client->ended_ns;
    }
    report_metric("queries", (double)queries * NS_PER_S / (double)(end_ns - start_ns), COMBINE_SUM);
    return (Timing){(double)transactions, end_ns - start_ns};
}

const Test DATABASE_READ_ONLY = {
    .name = "database-read-only", .setup = connect_clients, .once = run_clients};
const Test DATABASE_READ_WRITE = {
    .name = "database-read-write", .setup = connect_writers, .once = run_clients};
