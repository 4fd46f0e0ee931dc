"""A side table in SQLite. See `SideTable` for what each method promises."""

from collections.abc import Callable
from typing import Generic

from storysofar.state import codec
from storysofar.state.side_table import T
from storysofar.state.sqlite.database import Database


class SqliteSideTable(Generic[T]):
    def __init__(self, database: Database, table: str, decode: Callable[[bytes], T]) -> None:
        self._database, self._table, self._decode = database, table, decode

    def all(self) -> dict[str, T]:
        with self._database.transaction() as db:
            rows = db.execute(f"SELECT name, body FROM {self._table}").fetchall()
        return {name: self._decode(body) for name, body in rows}

    def get(self, name: str) -> T | None:
        with self._database.transaction() as db:
            row = db.execute(f"SELECT body FROM {self._table} WHERE name = ?", (name,)).fetchone()
        return self._decode(row[0]) if row else None

    def change(self, name: str, change: Callable[[T | None], T | None]) -> None:
        take = f"DELETE FROM {self._table} WHERE name = ? RETURNING body"
        with self._database.transaction(write=True) as db:
            rows = db.execute(take, (name,)).fetchall()
            if (new := change(self._decode(rows[0][0]) if rows else None)) is not None:
                db.execute(f"INSERT INTO {self._table} VALUES (?, ?)", (name, codec.encode(new)))
