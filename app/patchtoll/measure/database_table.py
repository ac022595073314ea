"""The database test's table and its fixed statements, which follow sysbench's OLTP mix."""

import random
import sqlite3
from pathlib import Path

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
