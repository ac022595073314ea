"""The database test's table and server. One thread serves all: more would fight for the GIL."""

import os
import random
import selectors
import signal
import socket
import sqlite3
import struct
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from patchtoll.measure.full_speed import ask_for_full_speed

# The statements follow sysbench's OLTP mix.
# benchmarks/runner/suites/database.c holds the same three facts.
ROWS = 20000
RANGE_ROWS = 100
STATEMENTS = (
    "BEGIN",
    "BEGIN IMMEDIATE",
    "COMMIT",
    "SELECT id, text FROM items WHERE id = :id",
    "SELECT id, text FROM items WHERE id BETWEEN :id AND :last",
    "SELECT sum(id), sum(number) FROM items WHERE id BETWEEN :id AND :last",
    "SELECT id, text FROM items WHERE id BETWEEN :id AND :last ORDER BY text",
    "SELECT min(id), text FROM items WHERE id BETWEEN :id AND :last GROUP BY text",
    "UPDATE items SET number = number + 1 WHERE id = :id",
    "UPDATE items SET text = randomblob(120) WHERE id = :id",
    "DELETE FROM items WHERE id = :id",
    "INSERT INTO items VALUES (:id, abs(random() % :rows), randomblob(120), randomblob(60))",
)
BEGIN_WRITE, COMMIT = 1, 2

REQUEST = struct.Struct("<QII")  # token, statement, row
REPLY = struct.Struct("<II")  # check figure, bytes that follow
_MAX_CLIENTS = 64
_SEND_LIMIT_S = 5
_CAUSES = {sqlite3.SQLITE_FULL: "no-space", sqlite3.SQLITE_READONLY: "not-allowed"}


def create_table(path: Path) -> None:
    chance = random.Random(0)
    rows = (
        (row, chance.randrange(ROWS), chance.randbytes(120), chance.randbytes(60))
        for row in range(ROWS)
    )
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    connection = sqlite3.connect(draft)
    try:
        connection.execute("CREATE TABLE items (id INTEGER PRIMARY KEY, number, text, padding)")
        with connection:
            connection.executemany("INSERT INTO items VALUES (?, ?, ?, ?)", rows)
        connection.execute("CREATE INDEX by_number ON items (number)")
        connection.execute("PRAGMA journal_mode = WAL")
    finally:
        connection.close()
    draft.replace(path)


def connect(path: Path) -> sqlite3.Connection:
    """Each commit is flushed. The log is folded back only on closing, outside the timed part."""
    connection = sqlite3.connect(path, isolation_level=None)
    for setting in ("synchronous = FULL", "fullfsync = ON", "wal_autocheckpoint = 0"):
        connection.execute(f"PRAGMA {setting}")
    return connection


def execute(connection: sqlite3.Connection, statement: int, row: int) -> tuple[int, bytes]:
    """A figure that the client can check, and the selected data."""
    values = {"id": row, "last": row + RANGE_ROWS - 1, "rows": ROWS}
    cursor = connection.execute(STATEMENTS[statement], values)
    if not (found := cursor.fetchall()):
        return max(0, cursor.rowcount), b""
    ids, data = zip(*found, strict=True)
    return sum(ids), b"".join(data) if isinstance(data[0], bytes) else b"%d" % data[0]


class Control(Protocol):
    """One end of a multiprocessing pipe, whose class differs between systems."""

    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...
    def poll(self, timeout: float | None = ...) -> bool: ...


class Opened(NamedTuple):
    port: int
    sqlite_version: str


class Closed(NamedTuple):
    written_bytes: int
    cpu_cores: float
    memory_bytes: int


class Failed(NamedTuple):
    cause: str
    message: str


@dataclass(eq=False)
class _Client:
    socket: socket.socket
    received: bytes = b""
    connection: sqlite3.Connection | None = None


class Server:
    """Listens on loopback, and hangs up on all but the fixed requests that carry its token."""

    def __init__(self, path: Path, token: int) -> None:
        self._path, self._token = path, token
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=_MAX_CLIENTS)
        self.port: int = self._listener.getsockname()[1]
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._clients: list[_Client] = []
        # SQLite lets one client write at a time: the first of these.
        self._writers: deque[_Client] = deque()
        self._stopping = False
        self._began: tuple[float, float] | None = None
        self.cpu_cores = 0.0
        self.log_bytes = 0

    def run(self) -> None:
        try:
            while not self._stopping:
                for key, _events in self._selector.select():
                    if key.data:
                        self._receive(key.data)
                    else:
                        self._accept()
        finally:
            self._listener.close()
            self._writers.clear()
            for client in self._clients[:]:
                self._drop(client)
            self._selector.close()

    def stop(self) -> None:
        """For another thread. Connecting is a way to end `select` that every system has."""
        self._stopping = True
        with suppress(OSError):
            socket.create_connection(("127.0.0.1", self.port), _SEND_LIMIT_S).close()

    def _accept(self) -> None:
        try:
            client = _Client(self._listener.accept()[0])
        except ConnectionError:
            return
        self._clients.append(client)
        self._selector.register(client.socket, selectors.EVENT_READ, client)
        if len(self._clients) > _MAX_CLIENTS:
            self._drop(client)

    def _receive(self, client: _Client) -> None:
        try:
            piece = client.socket.recv(REQUEST.size - len(client.received))
            client.received += piece
            if not piece or (len(client.received) == REQUEST.size and not self._obey(client)):
                self._drop(client)
        except ConnectionError:
            self._drop(client)

    def _obey(self, client: _Client) -> bool:
        token, statement, row = REQUEST.unpack(client.received)
        client.received = b""
        if token != self._token or statement >= len(STATEMENTS) or row >= ROWS:
            return False
        if not client.connection:
            client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.connection = connect(self._path)
            self._began = self._began or (time.perf_counter(), time.process_time())
        if statement == BEGIN_WRITE:
            self._writers.append(client)
            if len(self._writers) > 1:
                return True
        self._execute(client, statement, row)
        if statement == COMMIT:
            self._stop_writing(client)
        return True

    def _execute(self, client: _Client, statement: int, row: int) -> None:
        assert client.connection
        figure, data = execute(client.connection, statement, row)
        client.socket.sendall(REPLY.pack(figure, len(data)) + data)

    def _stop_writing(self, client: _Client) -> None:
        if client in self._writers:
            was_first = client is self._writers[0]
            self._writers.remove(client)
            if was_first and self._writers:
                with suppress(ConnectionError):  # it is dropped at its next turn
                    self._execute(self._writers[0], BEGIN_WRITE, 0)

    def _drop(self, client: _Client) -> None:
        self._clients.remove(client)
        self._selector.unregister(client.socket)
        client.socket.close()
        if client.connection:
            if self._began and not self.cpu_cores:
                wall_s = time.perf_counter() - self._began[0]
                self.cpu_cores = (time.process_time() - self._began[1]) / wall_s
            with suppress(FileNotFoundError):
                self.log_bytes = max(self.log_bytes, Path(f"{self._path}-wal").stat().st_size)
            client.connection.close()
        self._stop_writing(client)


def serve(control: Control, folder: str, token: int) -> None:
    """Answers `Opened`, serves until it is sent anything, then answers `Closed`; or `Failed`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ask_for_full_speed()
    try:
        answer: Closed | Failed = _serve(control, Path(folder, "database.sqlite"), token)
    except sqlite3.Error as error:
        answer = Failed(_CAUSES.get(error.sqlite_errorcode, "database-error"), f"SQLite: {error}")
    except OSError as error:
        answer = Failed("os-error", f"the database server failed: {error.strerror}")
    with suppress(OSError):
        control.send(answer)


def _serve(control: Control, path: Path, token: int) -> Closed:
    server = Server(path, token)
    threading.Thread(target=_await_word, args=(control, server), daemon=True).start()
    written_bytes = 0
    if not path.exists():
        create_table(path)
        written_bytes = path.stat().st_size
    control.send(Opened(server.port, sqlite3.sqlite_version))
    server.run()

    import psutil  # not before, as every sample waits for this process to start

    # A page goes to the log, and at most once more from there to the table.
    written_bytes += 2 * server.log_bytes
    return Closed(written_bytes, server.cpu_cores, psutil.Process().memory_info().rss)


def _await_word(control: Control, server: Server) -> None:
    try:
        control.recv()
    except (EOFError, OSError):
        os._exit(1)  # the app is gone, however it ended
    server.stop()
