/* Berkeley sockets and Winsock, which differ too little for a file each. */
#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#define close closesocket
#define LAST_ERROR_IS(name) (WSAGetLastError() == WSA##name)
#else
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>
#define LAST_ERROR_IS(name) (errno == name)
#endif

#include "loopback.h"

static Socket new_socket(int type) {
#ifdef _WIN32
    static bool is_started; /* the first socket is made before any thread */
    WSADATA unused;
    if (!is_started && WSAStartup(MAKEWORD(2, 2), &unused) != 0)
        fail("os-error", "could not start Winsock");
    is_started = true;
#endif
    Socket made = (Socket)socket(AF_INET, type, 0);
    if (made == -1) fail_os("make a socket");
    return made;
}

static void set_option(Socket end, int level, int name, const void *value, size_t bytes) {
    if (setsockopt(end, level, name, value, (socklen_t)bytes) != 0) fail_os("set up a socket");
}

static void send_without_delay(Socket end) {
    const int on = 1;
    set_option(end, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static struct sockaddr_in own_address(Socket end) {
    struct sockaddr_in address;
    socklen_t size = sizeof address;
    if (getsockname(end, (struct sockaddr *)&address, &size) != 0) fail_os("read a socket's port");
    return address;
}

static Socket bound_socket(int type, int *port) {
    Socket end = new_socket(type);
    struct sockaddr_in address = loopback(0);
    if (bind(end, (struct sockaddr *)&address, sizeof address) != 0) fail_os("use loopback");
    *port = ntohs(own_address(end).sin_port);
    return end;
}

static void connect_to(Socket end, int port) {
    struct sockaddr_in address = loopback(port);
    if (connect(end, (struct sockaddr *)&address, sizeof address) != 0) fail_os("connect");
}

Socket tcp_listen(int *port) {
    Socket listener = bound_socket(SOCK_STREAM, port);
    if (listen(listener, SOMAXCONN) != 0) fail_os("listen on loopback");
    return listener;
}

static Socket accept_from(Socket listener, struct sockaddr_in *peer) {
    for (;;) {
        socklen_t size = sizeof *peer;
        Socket end = (Socket)accept(listener, (struct sockaddr *)peer, &size);
        if (end != -1) return end;
        if (!LAST_ERROR_IS(ECONNABORTED) && !LAST_ERROR_IS(ECONNRESET) && !LAST_ERROR_IS(EINTR))
            fail_os("accept a connection");
    }
}

Socket tcp_accept(Socket listener) {
    struct sockaddr_in peer;
    return accept_from(listener, &peer);
}

Socket tcp_connect(int port) {
    Socket end = new_socket(SOCK_STREAM);
    send_without_delay(end);
    connect_to(end, port);
    return end;
}

void tcp_pair(Socket *client, Socket *server) {
    int port;
    Socket listener = tcp_listen(&port);
    *client = tcp_connect(port);
    struct sockaddr_in ours = own_address(*client), peer;
    for (;;) {
        *server = accept_from(listener, &peer);
        if (peer.sin_port == ours.sin_port && peer.sin_addr.s_addr == ours.sin_addr.s_addr) break;
        socket_close(*server);
    }
    socket_close(listener);
    send_without_delay(*server);
}

void udp_pair(Socket *sender, Socket *receiver) {
    int sender_port, receiver_port;
    *sender = bound_socket(SOCK_DGRAM, &sender_port);
    *receiver = bound_socket(SOCK_DGRAM, &receiver_port);
    connect_to(*receiver, sender_port);
    connect_to(*sender, receiver_port);
}

void socket_patience(Socket end, int seconds) {
#ifdef _WIN32
    DWORD limit = (DWORD)seconds * 1000;
#else
    struct timeval limit = {.tv_sec = seconds};
#endif
    set_option(end, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

void socket_send(Socket end, const void *buffer, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        intptr_t sent = send(end, (const char *)buffer + done, (int)(bytes - done), 0);
        if (sent >= 0) done += (size_t)sent;
        else if (!LAST_ERROR_IS(EINTR)) fail_os("send");
    }
}

size_t socket_receive(Socket end, void *buffer, size_t bytes) {
    for (;;) {
        intptr_t got = recv(end, buffer, (int)bytes, 0);
        if (got >= 0) return (size_t)got;
        if (LAST_ERROR_IS(ECONNRESET) || LAST_ERROR_IS(ECONNABORTED) ||
            LAST_ERROR_IS(EWOULDBLOCK) || LAST_ERROR_IS(ETIMEDOUT))
            return 0;
        if (!LAST_ERROR_IS(EINTR)) fail_os("receive");
    }
}

bool socket_receive_all(Socket end, void *buffer, size_t bytes) {
    for (size_t done = 0, got; done < bytes; done += got)
        if ((got = socket_receive(end, (char *)buffer + done, bytes - done)) == 0) return false;
    return true;
}

void socket_close(Socket end) {
    if (close(end) != 0) fail_os("close a socket");
}

void socket_abort(Socket end) {
    const struct linger at_once = {.l_onoff = 1, .l_linger = 0};
    set_option(end, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    socket_close(end);
}
