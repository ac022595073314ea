/* Sockets that reach only this computer: no function here takes an address. */
#ifndef PATCHTOLL_LOOPBACK_H
#define PATCHTOLL_LOOPBACK_H

#include "system.h"

typedef intptr_t Socket;

/* Listens on a port that the OS picks. */
Socket tcp_listen(int *port);
Socket tcp_accept(Socket listener);
Socket tcp_connect(int port);
/* Two ends of one connection. Nothing listens any more once it returns. */
void tcp_pair(Socket *client, Socket *server);
/* Two ends that take packets only from each other. */
void udp_pair(Socket *sender, Socket *receiver);

/* Makes a receive give up after this long. */
void socket_patience(Socket end, int seconds);
void socket_send(Socket end, const void *buffer, size_t bytes);
/* 0 once the other end has closed or reset the connection, or patience has run out. */
size_t socket_receive(Socket end, void *buffer, size_t bytes);
/* False if the data ended first. */
bool socket_receive_all(Socket end, void *buffer, size_t bytes);
void socket_close(Socket end);
/* Closes with a reset, which leaves no port waiting out TIME_WAIT. */
void socket_abort(Socket end);

#endif
