"""A cache of what was worked out from each run file, so that a start need not read them all.

The files are the only truth. An entry counts only while its file is untouched and the code that
made it is the same, and an index that is missing, damaged or unwritable only costs time.
"""

import hashlib
import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from patchtoll import __version__
from patchtoll.errors import InputError
from patchtoll.model.run import Run

Entry = TypeVar("Entry")
# File times are coarse: a file written this recently could change again and keep its time.
_SETTLED_S = 2
_BATCH = 200
_TABLE = "CREATE TABLE IF NOT EXISTS entries (name PRIMARY KEY, stamp, crc, content)"
_LOCK_WAIT_S = 0.2
_log = logging.getLogger(__name__)


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@cache
def _edition() -> str:
    shape = msgspec.json.encode([__version__, msgspec.json.schema(Run)])
    return hashlib.sha256(shape).hexdigest()[:12]


class Index(Generic[Entry]):
    def __init__(self, path: Path, kind: type[Entry], make: Callable[[str], Entry]) -> None:
        """`make` works out the entry of the file with a given name, or raises InputError."""
        self._path, self._make = path, make
        self._decoder = msgspec.json.Decoder(kind)

    def entries(
        self, files: Mapping[str, os.stat_result]
    ) -> Iterator[tuple[str, Entry | InputError]]:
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
                content = msgspec.json.encode(entry)
                batch.append((os.fsencode(name), stamp, zlib.crc32(content), content))
            if len(batch) == _BATCH:
                self._keep(batch)
                batch = []
        if batch:
            self._keep(batch)

    def _take_known(self, wanted: dict[str, str]) -> Iterator[tuple[str, Entry]]:
        """Removes from `wanted` what it yields."""
        if not os.path.isfile(self._path):
            return
        try:
            with closing(self._connect()) as database, database:
                outdated = []
                for key, stamp, crc, content in database.execute("SELECT * FROM entries"):
                    if wanted.get(name := os.fsdecode(key)) == stamp and zlib.crc32(content) == crc:
                        yield name, self._decoder.decode(content)
                        del wanted[name]
                    else:
                        outdated.append((key,))
                database.executemany("DELETE FROM entries WHERE name = ?", outdated)
        except (sqlite3.Error, ValueError, TypeError, msgspec.MsgspecError) as error:
            _log.warning("Cannot use %s: %s", self._path.name, error)
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                with suppress(OSError):
                    self._path.unlink()

    def _keep(self, rows: list[tuple[bytes, str, int, bytes]]) -> None:
        with suppress(OSError, sqlite3.Error):
            self._path.parent.mkdir(exist_ok=True)
            with closing(self._connect()) as database, database:
                database.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, timeout=_LOCK_WAIT_S)
        try:
            database.execute(_TABLE)
        except sqlite3.Error:
            database.close()
            raise
        return database
