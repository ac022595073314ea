/* TCP and UDP between two sockets of this process. */
#include "loopback.h"

#define BLOCK_BYTES (128 * KIB) /* iperf3's default */
#define BLOCK_WORDS (BLOCK_BYTES / sizeof(uint64_t))
#define PACKET_WORDS 8
#define PACKETS_IN_BURST 16 /* few enough for any receive buffer, so none is dropped */
#define PACKET_PATIENCE_S 2

static Socket client, server;
static Thread *serving;
static uint64_t sent, received;

static void connect_to(void (*serve)(void *)) {
    tcp_pair(&client, &server);
    serving = thread_start(serve, NULL);
}

static void hang_up(void) {
    socket_close(client);
    thread_join(serving);
    if (received != sent) fail("wrong-result", "not all that was sent arrived");
}

static void drain_blocks(void *unused) {
    (void)unused;
    uint64_t *block = map_memory(BLOCK_BYTES);
    for (; socket_receive_all(server, block, BLOCK_BYTES); received++)
        if (block[0] != received || block[BLOCK_WORDS - 1] != received)
            fail("wrong-result", "a block arrived damaged");
}

static uint64_t *outgoing;

static void start_draining(void) {
    uint64_t state = 1;
    outgoing = map_memory(BLOCK_BYTES);
    for (size_t i = 0; i < BLOCK_WORDS; i++) outgoing[i] = next_random(&state);
    connect_to(drain_blocks);
}

static double send_blocks(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        outgoing[0] = outgoing[BLOCK_WORDS - 1] = sent++;
        socket_send(client, outgoing, BLOCK_BYTES);
    }
    return (double)count * BLOCK_BYTES;
}

const Test TCP_THROUGHPUT = {.name = "tcp-throughput", .setup = start_draining, .loop = send_blocks,
                             .verify = hang_up, .scale = PER_MILLION};

static void echo(void *unused) {
    (void)unused;
    os_pin(sample.copy);
    for (uint64_t number; socket_receive_all(server, &number, sizeof number); received++)
        socket_send(server, &number, sizeof number);
}

/* On one CPU, since across two the figure is mostly how deeply the idle one sleeps. */
static void start_echo(void) {
    connect_to(echo);
    os_pin(sample.copy);
}

static double ask_and_wait(uint64_t count) {
    for (uint64_t i = 0, answer; i < count; i++, sent++) {
        socket_send(client, &sent, sizeof sent);
        if (!socket_receive_all(client, &answer, sizeof answer) || answer != sent)
            fail("wrong-result", "an answer was wrong or missing");
    }
    return (double)count;
}

const Test TCP_ROUND_TRIP = {.name = "tcp-round-trip", .setup = start_echo, .loop = ask_and_wait,
                             .verify = hang_up, .slicing = SLICED};

static void open_udp(void) {
    udp_pair(&client, &server);
    socket_patience(server, PACKET_PATIENCE_S);
}

/* UDP keeps no order, so a burst is checked by its sum. */
static double send_bursts(uint64_t count) {
    uint64_t packet[PACKET_WORDS] = {0}, balance = 0;
    for (uint64_t burst = 0; burst < count; burst++) {
        for (int i = 0; i < PACKETS_IN_BURST; i++) {
            balance += packet[0] = ++sent;
            socket_send(client, packet, sizeof packet);
        }
        for (int i = 0; i < PACKETS_IN_BURST; i++) {
            if (socket_receive(server, packet, sizeof packet) != sizeof packet)
                fail("wrong-result", "a packet was lost: a firewall may block loopback");
            balance -= packet[0];
        }
        if (balance) fail("wrong-result", "a packet arrived damaged");
    }
    return (double)count * PACKETS_IN_BURST;
}

const Test UDP_PACKETS = {
    .name = "udp-packets", .setup = open_udp, .loop = send_bursts, .slicing = SLICED};
