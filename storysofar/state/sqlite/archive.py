"""The archive: tagged articles in one SQLite file, with a full-text index."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from sqlite3 import Connection

from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.errors import StoreError
from storysofar.engine.domain.excerpt import RULES, Filing, is_day
from storysofar.engine.queries.query_language import AnyOf, Condition, Phrase, Query, SearchableText
from storysofar.state import codec
from storysofar.state.sqlite.database import Database, SchemaMigration

APPLICATION_ID = int.from_bytes(b"ssfa")

_FIND = """SELECT rowid FROM words WHERE words MATCH ?
    AND EXISTS (SELECT 1 FROM days WHERE number = words.rowid AND day BETWEEN ? AND ?)
    ORDER BY rowid"""


@dataclass(frozen=True, slots=True)
class ArchivedArticle:
    id: str
    versions: ArticleVersions
    filing: Filing | None  # None if it was tagged by other rules than today's


@dataclass(frozen=True, slots=True)
class ArchiveRow:
    """An article's row, packed by whichever process tagged it."""

    id: str
    days: list[str]
    versions: bytes
    filing: bytes
    tokens: bytes

    @classmethod
    def of(cls, id: str, versions: ArticleVersions, filing: Filing, tokens: str) -> "ArchiveRow":
        days = list(filter(is_day, filing))
        return cls(
            id, days, codec.pack(versions), codec.pack(filing), zlib.compress(tokens.encode())
        )


class Archive:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        path = path.expanduser()
        if not create and not path.exists():
            raise StoreError(f"there is no archive at {path}; make one with `storysofar archive`")
        schema = SchemaMigration(Path(__file__).with_suffix(".sql"))
        self._database = Database(path, [schema], APPLICATION_ID)

    def close(self) -> None:
        self._database.close()

    def read(self, ids: Sequence[str]) -> list[bytes]:
        """Return each article's stored versions, for `codec.versions`; empty for an unknown id."""
        with self._database.transaction() as db:
            return [_versions(db, id) for id in ids]

    def write(self, changes: Sequence[tuple[bytes, ArchiveRow]]) -> list[bool]:
        """Store each row if its versions are still the ones that were read, and say which."""
        with self._database.transaction(write=True) as db:
            return [_versions(db, row.id) == read and _replace(db, row) for read, row in changes]

    def find(self, query: Query, start: date = date.min, end: date = date.max) -> list[int]:
        """The numbers of the matching articles that have a day in the window, in order."""
        arguments = _expression(query), start.isoformat(), end.isoformat()
        with self._database.transaction() as db:
            numbers = [n for (n,) in db.execute(_FIND, arguments)]
        return (
            numbers if query.needs_only_tokens else [n for n in numbers if self._matches(query, n)]
        )

    def _matches(self, query: Query, number: int) -> bool:
        with self._database.transaction() as db:
            select = "SELECT tokens, versions FROM articles WHERE number = ?"
            tokens, versions = db.execute(select, (number,)).fetchone()
        line, article = zlib.decompress(tokens).decode(), codec.versions(versions).current
        return article is not None and query.matches(SearchableText.of(line, article))

    def lines(self, numbers: Sequence[int]) -> Iterator[str]:
        """Each article's `Text.line`."""
        query = "SELECT tokens FROM articles WHERE number = ?"
        for number in numbers:
            with self._database.transaction() as db:
                (tokens,) = db.execute(query, (number,)).fetchone()
            yield zlib.decompress(tokens).decode()

    def share_with(self, phrase: Phrase) -> float:
        """The share of the stored records that have the phrase."""
        query = """SELECT 1.0 * count(*) / (SELECT max(number) FROM articles)
            FROM words WHERE words MATCH ?"""
        with self._database.transaction() as db:
            return float(db.execute(query, (_expression(phrase),)).fetchone()[0])

    def fetch(self, numbers: Sequence[int]) -> Iterator[ArchivedArticle]:
        query = "SELECT id, rules, versions, filing FROM articles WHERE number = ?"
        with self._database.transaction() as db:
            rows = [db.execute(query, (number,)).fetchone() for number in numbers]
        for id, rules, versions, filing in rows:
            current = codec.filing(filing) if rules == RULES else None
            yield ArchivedArticle(id, codec.versions(versions), current)

    def span(self) -> tuple[date, date] | None:
        """Return the first and last day on which an archived article was published."""
        with self._database.transaction() as db:
            first, last = (next(_publication_days(db, order), None) for order in ("ASC", "DESC"))
        return (first, last) if first and last else None

    def purge(self) -> None:
        """Remove all replaced text from the file. The time taken grows with the file's size."""
        with self._database.transaction(write=True) as db:
            db.execute("INSERT INTO words (words) VALUES ('optimize')")
        self._database.purge()

    def caught_up_at(self) -> float:
        """When the archive last held everything on its topics; 0 if it follows none."""
        with self._database.transaction() as db:
            return float(db.execute("SELECT caught_up_at FROM progress").fetchone()[0])

    def mark_caught_up(self, at: float) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("UPDATE progress SET caught_up_at = ?", (at,))


def _versions(db: Connection, id: str) -> bytes:
    row = db.execute("SELECT versions FROM articles WHERE id = ?", (id,)).fetchone()
    return bytes(row[0]) if row else b""


def _publication_days(db: Connection, order: str) -> Iterator[date]:
    """Select publication days only: the table also has days that articles merely name."""
    for day, number in db.execute(f"SELECT day, number FROM days ORDER BY day {order}"):
        row = db.execute("SELECT versions FROM articles WHERE number = ?", (number,)).fetchone()
        article = codec.versions(row[0]).current
        if article and article.published.date().isoformat() == day:
            yield article.published.date()


def _replace(db: Connection, row: ArchiveRow) -> bool:
    old = db.execute("SELECT number, tokens FROM articles WHERE id = ?", (row.id,)).fetchone()
    number, tokens = old or (None, b"")
    if db.execute("DELETE FROM days WHERE number = ?", (number,)).rowcount:
        # The full-text index stores no text, so deleting from it needs the old text.
        forget = "INSERT INTO words (words, rowid, tokens) VALUES ('delete', ?, ?)"
        db.execute(forget, (number, zlib.decompress(tokens).decode()))
    values = number, row.id, RULES, row.versions, row.filing, row.tokens
    number = db.execute("REPLACE INTO articles VALUES (?, ?, ?, ?, ?, ?)", values).lastrowid
    if row.days:
        db.executemany("INSERT INTO days VALUES (?, ?)", ((number, day) for day in row.days))
        index = "INSERT INTO words (rowid, tokens) VALUES (?, ?)"
        db.execute(index, (number, zlib.decompress(row.tokens).decode()))
    return True


def _expression(query: Query) -> str:
    """What the index can tell of the query, which may let more through, in FTS5's syntax.

    Tokens are only letters and digits, so none can be syntax.
    """
    if isinstance(query, Condition):
        return '"' + " ".join(query.tokens) + '"'
    if isinstance(query, AnyOf):
        return f"({' OR '.join(map(_expression, query.wanted))})"
    wanted = " AND ".join(map(_expression, query.wanted))
    unwanted = tuple(part for part in query.unwanted if part.needs_only_tokens)
    return f"({wanted} NOT {_expression(AnyOf(unwanted))})" if unwanted else f"({wanted})"
