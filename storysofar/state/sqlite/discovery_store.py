"""Candidates and their members in SQLite. See `DiscoveryStore` for what each method promises."""

from collections.abc import Sequence

from storysofar.engine.domain.discovery_types import Candidate, Member
from storysofar.state import codec
from storysofar.state.discovery_store import KEPT_COMMITS, Commit, DiscoveryWrite
from storysofar.state.sqlite.database import Database

_NEWEST = "FROM discovery_commits ORDER BY number DESC LIMIT"


class SqliteDiscoveryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def commits(self, most: int) -> list[Commit]:
        return list(map(codec.commit, self._bodies(f"{_NEWEST} ?", most)))

    def candidates(self, ids: Sequence[str] | None) -> list[Candidate]:
        bodies = self._bodies("FROM candidates") if ids is None else self._by_id("candidates", ids)
        return list(map(codec.candidate, bodies))

    def members(self, ids: Sequence[str]) -> list[Member]:
        return list(map(codec.member, self._by_id("members", ids)))

    def members_of(self, candidate: str) -> list[Member]:
        return list(map(codec.member, self._bodies("FROM members WHERE candidate = ?", candidate)))

    def write(self, change: DiscoveryWrite) -> bool:
        candidates = [(id, codec.encode(each)) for id, each in change.candidates.items() if each]
        members = [(id, m.candidate, codec.pack(m)) for id, m in change.members.items() if m]
        with self._database.transaction(write=True) as db:
            number, mark = db.execute(f"SELECT number, mark {_NEWEST} 1").fetchone() or (0, "")
            if mark != change.after:
                return False
            commit = number + 1, change.commit.mark, codec.encode(change.commit)
            db.execute("INSERT INTO discovery_commits VALUES (?, ?, ?)", commit)
            db.execute(
                "DELETE FROM discovery_commits WHERE number <= ?", (number + 1 - KEPT_COMMITS,)
            )
            db.executemany("DELETE FROM candidates WHERE id = ?", zip(change.candidates))
            db.executemany("DELETE FROM members WHERE id = ?", zip(change.members))
            db.executemany("INSERT INTO candidates VALUES (?, ?)", candidates)
            db.executemany("INSERT INTO members VALUES (?, ?, ?)", members)
            return True

    def _by_id(self, table: str, ids: Sequence[str]) -> list[bytes]:
        with self._database.transaction() as db:
            query = f"SELECT body FROM {table} WHERE id = ?"
            return [body for id in ids for (body,) in db.execute(query, (id,))]

    def _bodies(self, source: str, *values: object) -> list[bytes]:
        with self._database.transaction() as db:
            return [body for (body,) in db.execute(f"SELECT body {source}", values)]
