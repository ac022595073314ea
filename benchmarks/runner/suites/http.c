/* Small HTTP requests, each on a new connection, to a server that knows only that one request. */
#include <stdio.h>
#include <string.h>

#include "loopback.h"

#define PAGE_BYTES 1024
#define STRANGER_PATIENCE_S 1

static char request[160], response[160 + PAGE_BYTES];
static size_t request_bytes, response_bytes;
static Socket listener;
static int port;

/* It waits for a connection when the sample ends, and goes with the process. */
static void serve(void *unused) {
    (void)unused;
    os_pin(sample.copy);
    for (char asked[sizeof request];;) {
        Socket visitor = tcp_accept(listener);
        socket_patience(visitor, STRANGER_PATIENCE_S);
        if (socket_receive_all(visitor, asked, request_bytes) &&
            memcmp(asked, request, request_bytes) == 0) {
            socket_send(visitor, response, response_bytes);
            socket_receive(visitor, asked, 1); /* until the client resets the connection */
        }
        socket_close(visitor);
    }
}

static void start_server(void) {
    listener = tcp_listen(&port);
    request_bytes = (size_t)snprintf(request, sizeof request,
                                     "GET /%u HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n"
                                     "Accept: text/plain\r\nConnection: close\r\n\r\n",
                                     (unsigned)os_now_ns(), port);
    response_bytes = (size_t)snprintf(response, sizeof response,
                                      "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n"
                                      "Content-Length: %d\r\nConnection: close\r\n\r\n",
                                      PAGE_BYTES);
    for (int i = 0; i < PAGE_BYTES; i++) response[response_bytes++] = (char)('a' + i % 26);
    thread_start(serve, NULL);
    os_pin(sample.copy);
}

static double fetch(uint64_t count) {
    char answer[sizeof response];
    for (uint64_t i = 0; i < count; i++) {
        Socket connection = tcp_connect(port);
        socket_send(connection, request, request_bytes);
        if (!socket_receive_all(connection, answer, response_bytes) ||
            memcmp(answer, response, response_bytes) != 0)
            fail("wrong-result", "a page was wrong or missing");
        socket_abort(connection);
    }
    return (double)count;
}

const Test HTTP_REQUESTS = {.name = "http-requests", .setup = start_server, .loop = fetch};
