"""A cache of what was worked out from each run file, so that a start need not read them all.

The files are the only truth. An entry counts only while its file is untouched and the code that
made it is the same, and a cache that is missing, damaged or unwritable only costs time.
"""

import hashlib
import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from patchtoll import __version__
from patchtoll.errors import InputError
from patchtoll.model.run import Run

# Raise the number when a summary, or the answer of `status`, changes within one version.
EDITION = f"{__version__} 2"
# File times are coarse: a file written this recently could change again and keep its time.
_SETTLED_S = 2
_BATCH = 200
_TABLES = """
CREATE TABLE IF NOT EXISTS entries (name PRIMARY KEY, stamp, crc, own, shared_digest);
CREATE TABLE IF NOT EXISTS shared (digest PRIMARY KEY, content);
"""
_DROP_UNUSED = "DELETE FROM shared WHERE digest NOT IN (SELECT shared_digest FROM entries)"
_LOCK_WAIT_S = 0.2
_log = logging.getLogger(__name__)


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@cache
def _edition() -> str:
    shape = msgspec.json.encode([EDITION, msgspec.json.schema(Run)])
    return hashlib.sha256(shape).hexdigest()[:12]


class CacheEntry(NamedTuple):
    own: bytes
    shared: bytes = b""  # a part that many files have in common, which is stored once


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]


class FileCache:
    def __init__(self, path: Path, make: Callable[[str], CacheEntry]) -> None:
        """`make` works out the entry of the file with a given name, or raises InputError."""
        self._path, self._make = path, make

    def entries(
        self, files: Mapping[str, os.stat_result]
    ) -> Iterator[tuple[str, CacheEntry | InputError]]:
        """One for each name, in no order. Entries of other names are dropped."""
        wanted = {name: f"{_edition()} {stamp_of(status)}" for name, status in files.items()}
        yield from self._take_known(wanted)
        batch = []
        for name, stamp in wanted.items():
            try:
                entry = self._make(name)
            except InputError as error:
                yield name, error
                continue
            yield name, entry
            if abs(time.time() - files[name].st_mtime) > _SETTLED_S:
                batch.append((name, stamp, entry))
            if len(batch) == _BATCH:
                self._keep(batch)
                batch = []
        if batch:
            self._keep(batch)

    def _take_known(self, wanted: dict[str, str]) -> Iterator[tuple[str, CacheEntry]]:
        """Removes from `wanted` what it yields."""
        if not os.path.isfile(self._path):
            return
        try:
            with self._opened() as database:
                parts = database.execute("SELECT content FROM shared")
                shared = {_digest(content): content for (content,) in parts}
                outdated = []
                for key, stamp, crc, own, digest in database.execute("SELECT * FROM entries"):
                    is_current = wanted.get(name := os.fsdecode(key)) == stamp
                    if is_current and zlib.crc32(own) == crc and digest in shared:
                        yield name, CacheEntry(own, shared[digest])
                        del wanted[name]
                    else:
                        outdated.append((key,))
                if outdated:
                    database.executemany("DELETE FROM entries WHERE name = ?", outdated)
                    database.execute(_DROP_UNUSED)
        except (sqlite3.Error, ValueError, TypeError) as error:
            _log.warning("Cannot use %s: %s", self._path.name, error)
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                with suppress(OSError):
                    self._path.unlink()

    def _keep(self, batch: list[tuple[str, str, CacheEntry]]) -> None:
        with suppress(OSError, sqlite3.Error):
            self._path.parent.mkdir(exist_ok=True)
            with self._opened() as database:
                for name, stamp, (own, shared) in batch:
                    row = os.fsencode(name), stamp, zlib.crc32(own), own, _digest(shared)
                    database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", row)
                    database.execute("REPLACE INTO shared VALUES (?, ?)", (row[-1], shared))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=_LOCK_WAIT_S)) as database, database:
            database.executescript(_TABLES)
            yield database
