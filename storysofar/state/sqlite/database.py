"""One SQLite file: opening it safely, and transactions that threads may share."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from storysofar.engine.domain.errors import StoreError, Unavailable

# How long to wait for another process's transaction, in seconds.
BUSY_TIMEOUT = 30
# The first SQLite version that supports RETURNING.
LEAST_VERSION = 3, 35
_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class SchemaMigration(NamedTuple):
    """The migration that takes a file from one format to the next, in one transaction."""

    script: Path
    then: Callable[[sqlite3.Connection], None] = lambda _: None


class Database:
    def __init__(self, path: Path, formats: Sequence[SchemaMigration], application_id: int) -> None:
        """Open the file if it is new or ours. Each step in `formats` makes the next format."""
        if sqlite3.sqlite_version_info < LEAST_VERSION:
            raise StoreError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and storysofar needs "
                f"{'.'.join(map(str, LEAST_VERSION))} or later; use a newer Python, or Redis"
            )
        self._path = path
        self._writer = self._connect()
        # Reads have a connection of their own, so that none waits behind a write that is waiting.
        self._reader = self._writer if str(path) == ":memory:" else self._connect()
        self._db = self._writer[0]
        self._place = path.absolute()
        self._file = self._file_there()
        try:
            self._prepare(formats, application_id)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        for db, lock in (self._reader, self._writer):
            with lock:
                db.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        db, lock = self._writer if write else self._reader
        with lock, self._errors(), db:
            # SQLite would go on writing to a file that no one can open again.
            if self._file_there() != self._file:
                raise StoreError(
                    f"{self._path} was removed or replaced while in use; stop every process that "
                    "has it open, and restore it as the manual says"
                )
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db

    def purge(self) -> None:
        """Rebuild the file and empty its journal, where deleted rows would otherwise linger.

        Reads go on meanwhile, in every process.
        """
        with self._writer[1], self._errors():
            self._db.execute("VACUUM")
            if self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise Unavailable(f"a reader keeps {self._path}'s journal from being emptied")

    def _connect(self) -> tuple[sqlite3.Connection, "threading.Lock"]:
        with self._errors():
            db = sqlite3.connect(
                self._path, BUSY_TIMEOUT, isolation_level=None, check_same_thread=False
            )
        return db, threading.Lock()

    def _file_there(self) -> int | None:
        with suppress(OSError):
            return self._place.stat().st_ino
        return None

    def _prepare(self, formats: Sequence[SchemaMigration], application_id: int) -> None:
        with self._errors():
            self._db.execute("PRAGMA synchronous = FULL")
        with self.transaction() as db:
            found = self._format(db, application_id, len(formats))
        if found < len(formats):
            self._start_journal()
            with self.transaction(write=True) as db:
                for step in formats[self._format(db, application_id, len(formats)) :]:
                    for statement in step.script.read_text().split(";\n"):
                        db.execute(statement)
                    step.then(db)
                db.execute(f"PRAGMA application_id = {application_id}")
                db.execute(f"PRAGMA user_version = {len(formats)}")

    def _format(self, db: sqlite3.Connection, application_id: int, newest: int) -> int:
        """Return the file's format number, or 0 for a blank file."""
        if db.execute("SELECT 1 FROM sqlite_schema").fetchone() is None:
            return 0
        if db.execute("PRAGMA application_id").fetchone() != (application_id,):
            raise StoreError(f"{self._path} is some other kind of database; choose another file")
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > newest:
            raise StoreError(
                f"{self._path} has format {found} and this storysofar reads up to {newest}; "
                "upgrade storysofar"
            )
        return int(found)

    def _start_journal(self) -> None:
        # SQLite does not wait here for a process that is creating the same file, so we do.
        deadline = time.monotonic() + BUSY_TIMEOUT
        while True:
            try:
                with self._errors():
                    self._db.execute("PRAGMA journal_mode = WAL")
                return
            except Unavailable:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            kind = Unavailable if primary_code in _PASSING else StoreError
            raise kind(f"cannot use {self._path}: {error}") from error
