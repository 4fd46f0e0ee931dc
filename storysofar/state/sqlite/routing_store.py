"""Routing records in SQLite. See `RoutingStore` for what each method promises."""

from collections.abc import Sequence
from sqlite3 import Connection

from storysofar.state import codec
from storysofar.state.routing_store import ROUTING_TEXT_SECONDS, RoutingRecordWrite
from storysofar.state.sqlite.database import Database


class SqliteRoutingStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, ids: Sequence[str]) -> list[bytes]:
        with self._database.transaction() as db:
            return [_body(db, article_id) for article_id in ids]

    def write(self, changes: Sequence[RoutingRecordWrite], at: float) -> list[bool]:
        with self._database.transaction(write=True) as db:
            applied = [_body(db, change.article_id) == change.read for change in changes]
            rows = (
                (change.article_id, at, *codec.encode_routing_record(change.record))
                for change, fresh in zip(changes, applied, strict=True)
                if fresh
            )
            db.executemany("REPLACE INTO wire VALUES (?, ?, ?, ?)", rows)
            expiry = (at - ROUTING_TEXT_SECONDS,)
            db.execute("DELETE FROM wire WHERE at < ? AND remnant = x''", expiry)
            db.execute("UPDATE wire SET at = NULL, body = remnant WHERE at < ?", expiry)
            return applied

    def changed_since(self, at: float) -> list[str]:
        with self._database.transaction() as db:
            return [id for (id,) in db.execute("SELECT id FROM wire WHERE at >= ?", (at,))]


def _body(db: Connection, article_id: str) -> bytes:
    row = db.execute("SELECT body FROM wire WHERE id = ?", (article_id,)).fetchone()
    return bytes(row[0]) if row else b""
