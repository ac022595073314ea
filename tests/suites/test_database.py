"""The database server: what it answers, what it refuses, and when it ends."""

import multiprocessing
import socket
import threading
from contextlib import closing, suppress

import pytest

from patchtoll.catalogue.suites import DATABASE_TESTS
from patchtoll.errors import CancelledError
from patchtoll.measure import database_server as table
from patchtoll.measure.database import database_sample
from patchtoll.measure.database_server import REPLY, REQUEST, Opened, Server, serve
from patchtoll.measure.jobs import Bench, Job, SampleError, Turn

TOKEN = 1234
SELECT_ROW, DELETE_ROW = 3, 10


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("database") / "database.sqlite"
    table.create_table(path)
    return path


@pytest.fixture
def connect(database):
    server = Server(database, TOKEN)
    thread = threading.Thread(target=server.run)
    thread.start()
    yield lambda: socket.create_connection(("127.0.0.1", server.port), timeout=20)
    server.stop()
    thread.join()


def ask(client, statement, row=0):
    client.sendall(REQUEST.pack(TOKEN, statement, row))
    return answer_to(client)


def answer_to(client):
    return REPLY.unpack_from(client.recv(4096))[0]


def turn_of(bench):
    job = Job(spec=DATABASE_TESTS[0], sampler=database_sample, params={"clients": 1})
    return Turn(job=job, bench=bench, seconds=30)


@pytest.mark.parametrize(
    "request_bytes",
    [
        REQUEST.pack(TOKEN + 1, SELECT_ROW, 7),
        REQUEST.pack(TOKEN, len(table.STATEMENTS), 7),
        REQUEST.pack(TOKEN, SELECT_ROW, table.ROWS),
        b"SELECT * FROM items;",
    ],
)
def test_it_hangs_up_on_anything_else_and_serves_on(connect, request_bytes):
    with connect() as stranger, connect() as client:
        stranger.sendall(request_bytes)
        with suppress(ConnectionError):
            assert stranger.recv(1) == b""
        assert ask(client, SELECT_ROW, 7) == 7


def test_a_writer_that_leaves_is_rolled_back_and_the_next_gets_its_turn(connect):
    with connect() as second:
        with closing(connect()) as first:
            ask(first, table.BEGIN_WRITE)
            assert ask(first, DELETE_ROW, 9) == 1
            second.sendall(REQUEST.pack(TOKEN, table.BEGIN_WRITE, 0))
        assert answer_to(second) == 0
        assert ask(second, SELECT_ROW, 9) == 9


def test_the_server_ends_when_the_app_is_gone(database):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=serve, args=(theirs, str(database.parent), TOKEN), daemon=True)
    process.start()
    theirs.close()
    assert isinstance(ours.recv(), Opened)
    ours.close()
    process.join(20)
    assert process.exitcode == 1


def test_cancel_leaves_no_server(bench):
    bench.cancel.set()
    with pytest.raises(CancelledError):
        database_sample(turn_of(bench))
    assert multiprocessing.active_children() == []


def test_a_damaged_database_fails_with_sqlites_reason(tmp_path):
    (tmp_path / "database.sqlite").write_bytes(b"x" * 8192)
    with pytest.raises(SampleError, match="not a database"):
        database_sample(turn_of(Bench(scratch=tmp_path)))
