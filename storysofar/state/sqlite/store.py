"""The embedded store: one SQLite file, which several processes may share."""

from collections.abc import Sequence
from datetime import date
from itertools import compress
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from storysofar.engine.domain.alert_types import AlertLog
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import Decision
from storysofar.engine.domain.errors import StoreError
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey, is_day
from storysofar.engine.domain.llm_types import Answer
from storysofar.engine.domain.model_readings import Readings
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state import codec
from storysofar.state.heartbeat_types import Heartbeat
from storysofar.state.sqlite.database import Database, SchemaMigration
from storysofar.state.sqlite.discovery_store import SqliteDiscoveryStore
from storysofar.state.sqlite.routing_store import SqliteRoutingStore
from storysofar.state.sqlite.side_table import SqliteSideTable
from storysofar.state.store_protocol import (
    FEW_ARTICLES,
    KEPT_MARKS,
    KEPT_REVISIONS,
    UNKNOWN,
    ArticleWrite,
    DecisionsAndRevisions,
    DirtyDay,
    StoredArticle,
    StoryChanges,
    StoryConfig,
    StoryHead,
    Waits,
    new_mark,
)
from storysofar.state.upgrades.sqlite import fill_decision_logs

APPLICATION_ID = int.from_bytes(b"ssfr")

_HEADS = """SELECT story, counter, epoch, generation, config, dirty, ranked, revision, delivered,
    ranked_at, waiting_since, pending, pending_since, writes, mark, revision_floor, news_at,
    decisions, alerts FROM stories"""
_FORMATS = [
    *(SchemaMigration(Path(__file__).with_name(f"format-{n}.sql")) for n in (1, 2, 3, 4)),
    SchemaMigration(Path(__file__).with_name("format-5.sql"), then=fill_decision_logs),
    *(SchemaMigration(Path(__file__).with_name(f"format-{n}.sql")) for n in (6, 7, 8)),
]
_HISTORY = "decisions", "waits", "marks", "readings"
_CONTENT = "articles", "excerpts", "dirty", "months", "digests", "answers", "alert_logs", *_HISTORY
_IDS_A_QUERY = 500
_HELD = "story = ? AND stamp IS NULL"
_RESTAMP = "ON CONFLICT DO UPDATE SET stamp = excluded.stamp"


class SqliteStore:
    """See `Store` for what each method promises."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        if not create and not path.exists():
            raise StoreError(f"there is no store at {path}; check --store, or ingest first")
        self._database = Database(path, _FORMATS, APPLICATION_ID)
        self.wire = SqliteRoutingStore(self._database)
        self.tokens = SqliteSideTable(self._database, "tokens", codec.token)
        self.sessions = SqliteSideTable(self._database, "sessions", codec.session)
        self.under_approval = SqliteSideTable(self._database, "under_approval", codec.flag)
        self.archives = SqliteSideTable(self._database, "archives", codec.flag)
        self.rejections = SqliteSideTable(self._database, "rejections", codec.rejection_counts)
        self.dismissals = SqliteSideTable(self._database, "dismissals", codec.moment)
        self.llm_usage = SqliteSideTable(self._database, "llm_usage", codec.llm_usage)
        self.llm_progress = SqliteSideTable(self._database, "llm_progress", codec.llm_progress)
        self.wire_feeds = SqliteSideTable(self._database, "wire_feeds", codec.feeds)
        self.destinations = SqliteSideTable(self._database, "destinations", codec.destinations)
        self.deliveries = SqliteSideTable(self._database, "deliveries", codec.delivery)
        self.site = SqliteSideTable(self._database, "site", codec.site)
        self.site_files = SqliteSideTable(self._database, "site_files", codec.site_file)
        self.discovery = SqliteDiscoveryStore(self._database)

    def close(self) -> None:
        self._database.close()

    def heads(self, stories: Sequence[str] | None = None) -> list[StoryHead]:
        with self._database.transaction() as db:
            if stories is not None:
                return [_head(db, story) for story in stories]
            return [_as_head(*row) for row in db.execute(f"{_HEADS} ORDER BY story")]

    def head(self, story: str) -> StoryHead:
        with self._database.transaction() as db:
            return _head(db, story)

    def configure(
        self,
        read: StoryHead,
        config: StoryConfig,
        *,
        restamp: bool,
        decisions: Sequence[Decision] = (),
    ) -> bool:
        story = read.story
        with self._database.transaction(write=True) as db:
            db.execute("INSERT OR IGNORE INTO stories (story) VALUES (?)", (story,))
            if _head(db, story).generation != read.generation:
                return False
            stamp = _set_config(db, story, config, read.generation + max(len(decisions), 1))
            _append_decisions(db, story, read.decisions, decisions)
            if restamp:
                db.execute("UPDATE dirty SET stamp = ? WHERE story = ?", (stamp, story))
                db.execute(
                    """INSERT OR IGNORE INTO dirty
                       SELECT story, period, ? FROM digests WHERE story = ?""",
                    (stamp, story),
                )
            return True

    def delete(self, story: str) -> None:
        with self._database.transaction(write=True) as db:
            for table in _CONTENT:
                db.execute(f"DELETE FROM {table} WHERE story = ?", (story,))
            db.execute(
                """UPDATE stories SET config = NULL, counter = counter + 1, epoch = epoch + 1,
                   generation = generation + 1, pending = 0, pending_since = NULL, news_at = NULL,
                   decisions = 0 WHERE story = ?""",
                (story,),
            )
            _trim_revisions(db, story)

    def rewrite(self, read: StoryHead, config: StoryConfig, history: DecisionsAndRevisions) -> bool:
        story = read.story
        with self._database.transaction(write=True) as db:
            head = _head(db, story)
            if (head.generation, head.revision) != (read.generation, read.revision):
                return False
            for table in (*_HISTORY, "revisions"):
                db.execute(f"DELETE FROM {table} WHERE story = ?", (story,))
            if config.stage == "closed":
                db.execute("DELETE FROM dirty WHERE story = ?", (story,))
                db.execute("DELETE FROM excerpts WHERE story = ? AND period LIKE '%-%-%'", (story,))
            generation = max(read.generation + 1, history.generation)
            _set_config(db, story, config, generation)
            _set_history(db, head, history)
            _set_alerts(db, story, history.alerts)
            return True

    def raise_revision_floor(self, read: StoryHead, revision: int, *, at_once: bool) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("INSERT OR IGNORE INTO stories (story) VALUES (?)", (read.story,))
            db.execute(
                """UPDATE stories SET revision_floor = :floor,
                   counter = counter + (:at_once AND config NOTNULL)
                   WHERE story = :story AND revision = :revision AND ranked = :ranked
                   AND revision_floor < :floor""",
                {
                    "floor": revision,
                    "story": read.story,
                    "revision": read.revision,
                    "ranked": read.ranked,
                    "at_once": at_once,
                },
            )
            _leave_mark(db, read.story)

    def purge(self, *, erasing: bool = False) -> None:
        self._database.purge()

    def article_ids(self, story: str, *, names: bool = False) -> list[str]:
        query = "SELECT id FROM articles WHERE story = ? AND (? OR id NOT LIKE ' %') ORDER BY id"
        with self._database.transaction() as db:
            return _column(db, query, story, names)

    def articles(self, story: str, ids: Sequence[str]) -> list[StoredArticle]:
        found: dict[str, list[Any]] = {}
        with self._database.transaction() as db:
            for start in range(0, len(ids), _IDS_A_QUERY):
                marks = ",".join("?" * len(some := ids[start : start + _IDS_A_QUERY]))
                query = f"SELECT id, body, stamp FROM articles WHERE story = ? AND id IN ({marks})"
                found |= {id: row for id, *row in db.execute(query, (story, *some))}
        return [codec.article(*found[id]) if id in found else UNKNOWN for id in ids]

    def file(self, read: StoryHead, changes: Sequence[ArticleWrite], arrived: float) -> list[bool]:
        with self._database.transaction(write=True) as db:
            current = _head(db, read.story).generation == read.generation
            applied = [current and _apply(db, read.story, change) for change in changes]
            if made := list(compress(changes, applied)):
                db.execute(
                    """UPDATE stories SET waiting_since = min(ifnull(waiting_since, :at), :at),
                       news_at = iif(:news, max(ifnull(news_at, 0), :at), news_at)
                       WHERE story = :story""",
                    {"at": arrived, "story": read.story, "news": any(c.is_news for c in made)},
                )
                _leave_mark(db, read.story)
            return applied

    def dirty_days(self, story: str) -> list[date]:
        with self._database.transaction() as db:
            return _dirty_days(db, story)

    def read_day(
        self, story: str, day: date, since: StoryHead | None = None, most: int = 0
    ) -> DirtyDay | None:
        key = story, day.isoformat()
        with self._database.transaction() as db:
            stamps = _column(db, "SELECT stamp FROM dirty WHERE story = ? AND period = ?", *key)
            if not stamps:
                return None
            head = _head(db, story)
            changed = _changed(db, since, most) if since and _follows(db, head, since) else None
            excerpts = _excerpts(db, *key, None if changed is None else since)
            return DirtyDay(head, stamps[0], excerpts, changed)

    def store_digests(self, read: StoryHead, digests: Sequence[tuple[int, DayDigest]]) -> None:
        with self._database.transaction(write=True) as db:
            if _head(db, read.story).epoch != read.epoch:
                return
            for stamp, digest in digests:
                key = read.story, digest.day.isoformat(), stamp
                newer = "SELECT 1 FROM digests WHERE story = ? AND period = ? AND summarised >= ?"
                if not _column(db, newer, *key):
                    row = *key, _next_stamp(db, read.story), codec.encode_digest(digest, read)
                    db.execute("REPLACE INTO digests VALUES (?, ?, ?, ?, ?)", row)
                db.execute("DELETE FROM dirty WHERE story = ? AND period = ? AND stamp = ?", key)
            _leave_mark(db, read.story)

    def snapshot(self, since: StoryHead) -> StoryChanges:
        story = since.story
        with self._database.transaction() as db:
            head = _head(db, story)
            whole = not _follows(db, head, since)
            after = story, 0 if whole else since.counter
            digests, months, answers = (
                _column(db, f"SELECT {what} WHERE story = ? AND stamp > ?", *after)
                for what in ("body FROM digests", "period FROM months", "body FROM answers")
            )
            query = "SELECT body FROM decisions WHERE story = ? AND position >= ? ORDER BY position"
            decisions = _column(db, query, story, 0 if whole else since.decisions)
            changed = _changed(db, since, FEW_ARTICLES) if months and not whole else None
            only_since = None if changed is None else since
            return StoryChanges(
                head,
                whole,
                [codec.digest(body) for body in digests],
                {month: _excerpts(db, story, month, only_since) for month in months},
                _dirty_days(db, story),
                [codec.decision(body) for body in decisions],
                [codec.answer(body) for body in answers],
                changed,
            )

    def hold_answers(self, read: StoryHead, answers: Sequence[Answer]) -> bool:
        rows = [(read.story, codec.encode(each)) for each in answers]
        with self._database.transaction(write=True) as db:
            if _head(db, read.story).generation != read.generation:
                return False
            db.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?, NULL)", rows)
            return True

    def held_answers(self, story: str) -> list[Answer]:
        with self._database.transaction() as db:
            bodies = _column(db, f"SELECT body FROM answers WHERE {_HELD}", story)
        return [codec.answer(body) for body in bodies]

    def release_answers(self, story: str) -> bool:
        with self._database.transaction(write=True) as db:
            if not _column(db, f"SELECT 1 FROM answers WHERE {_HELD} LIMIT 1", story):
                return False
            stamp = _next_stamp(db, story)
            db.execute(f"UPDATE answers SET stamp = ? WHERE {_HELD}", (stamp, story))
            _leave_mark(db, story)
            return True

    def drop_answers(self, story: str, answers: Sequence[Answer]) -> None:
        rows = [(story, codec.encode(each)) for each in answers]
        with self._database.transaction(write=True) as db:
            db.executemany("DELETE FROM answers WHERE story = ? AND body = ?", rows)

    def record_ranking(
        self,
        read: StoryHead,
        revision: Timeline | None,
        at: float,
        waits: Waits | None = None,
        alerts: AlertLog | None = None,
        readings: Readings | None = None,
    ) -> bool:
        with self._database.transaction(write=True) as db:
            head = _head(db, read.story)
            overtaken = (head.epoch, head.revision) != (read.epoch, read.revision)
            if (
                overtaken
                or (head.revision_floor, head.alerts) != (read.revision_floor, read.alerts)
                or not head.ranked < read.counter <= head.counter
            ):
                return False
            waiting_since = at if head.counter > read.counter else None
            db.execute(
                """UPDATE stories SET ranked = ?, revision = ?, ranked_at = ?,
                   waiting_since = ? WHERE story = ?""",
                (read.counter, (revision or head).revision, at, waiting_since, read.story),
            )
            if waits or head.pending:
                _set_waits(db, read.story, waits or {})
            _set_alerts(db, read.story, alerts)
            if readings and head.generation == read.generation:
                db.execute(
                    "REPLACE INTO readings VALUES (?, ?)", (read.story, codec.pack(readings))
                )
            if revision:
                row = read.story, revision.revision, codec.encode(revision)
                db.execute("INSERT INTO revisions VALUES (?, ?, ?)", row)
                _trim_revisions(db, read.story)
            return True

    def readings(self, story: str) -> Readings | None:
        with self._database.transaction() as db:
            bodies = _column(db, "SELECT body FROM readings WHERE story = ?", story)
        return codec.readings(bodies[0]) if bodies else None

    def alert_log(self, story: str) -> AlertLog | None:
        with self._database.transaction() as db:
            bodies = _column(db, "SELECT body FROM alert_logs WHERE story = ?", story)
        return codec.alert_log(bodies[0]) if bodies else None

    def waits(self, story: str) -> Waits:
        with self._database.transaction() as db:
            bodies = _column(db, "SELECT body FROM waits WHERE story = ?", story)
        return codec.waits(bodies[0]) if bodies else {}

    def revisions(self, story: str, first: int, last: int) -> list[Timeline]:
        query = "SELECT body FROM revisions WHERE story = ? AND number BETWEEN ? AND ?"
        with self._database.transaction() as db:
            bodies = _column(db, f"{query} ORDER BY number", story, first, last)
        return [codec.timeline(body) for body in bodies]

    def mark_delivered(self, story: str, revision: int) -> None:
        with self._database.transaction(write=True) as db:
            db.execute(
                "UPDATE stories SET delivered = max(ifnull(delivered, 0), ?) WHERE story = ?",
                (revision, story),
            )
            _trim_revisions(db, story)

    def put_heartbeat(self, heartbeat: Heartbeat) -> None:
        row = heartbeat.worker, heartbeat.at, codec.encode(heartbeat)
        with self._database.transaction(write=True) as db:
            db.execute("REPLACE INTO heartbeats VALUES (?, ?, ?)", row)

    def drop_heartbeat(self, worker: str) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("DELETE FROM heartbeats WHERE worker = ?", (worker,))

    def heartbeats(self) -> list[Heartbeat]:
        with self._database.transaction() as db:
            return [codec.heartbeat(body) for body in _column(db, "SELECT body FROM heartbeats")]


def _apply(db: Connection, story: str, change: ArticleWrite) -> bool:
    key = story, change.article_id
    stamps = _column(db, "SELECT stamp FROM articles WHERE story = ? AND id = ?", *key)
    if max(stamps, default=0) != change.read.stamp:
        return False
    stamp = _next_stamp(db, story)
    row = *key, stamp, codec.encode_article(change)
    db.execute("REPLACE INTO articles VALUES (?, ?, ?, ?)", row)
    for period in change.touched:
        place = story, period, change.article_id
        if change.excerpts and period in change.excerpts:
            body = codec.encode(change.excerpts[period])
            db.execute("REPLACE INTO excerpts VALUES (?, ?, ?, ?)", (*place, body))
        else:
            db.execute("DELETE FROM excerpts WHERE story = ? AND period = ? AND article = ?", place)
        table = "dirty" if is_day(period) else "months"
        db.execute(f"INSERT INTO {table} VALUES (?, ?, ?) {_RESTAMP}", (story, period, stamp))
    return True


def _set_config(db: Connection, story: str, config: StoryConfig, generation: int) -> int:
    """Returns the change's stamp."""
    query = "UPDATE stories SET config = ?, generation = ? WHERE story = ?"
    db.execute(query, (codec.encode(config), generation, story))
    _leave_mark(db, story)
    return _next_stamp(db, story)


def _append_decisions(db: Connection, story: str, first: int, new: Sequence[Decision]) -> None:
    rows = ((story, position, codec.encode(each)) for position, each in enumerate(new, first))
    db.executemany("INSERT INTO decisions VALUES (?, ?, ?)", rows)
    db.execute("UPDATE stories SET decisions = ? WHERE story = ?", (first + len(new), story))


def _set_history(db: Connection, head: StoryHead, history: DecisionsAndRevisions) -> None:
    story = head.story
    _append_decisions(db, story, 0, history.decisions)
    revisions = ((story, each.revision, codec.encode(each)) for each in history.revisions)
    db.executemany("INSERT INTO revisions VALUES (?, ?, ?)", revisions)
    _set_waits(db, story, history.waits)
    revision, delivered, floor = history.numbers_after(head)
    query = "UPDATE stories SET revision = ?, delivered = ?, revision_floor = ? WHERE story = ?"
    db.execute(query, (revision, delivered, floor, story))


def _leave_mark(db: Connection, story: str) -> None:
    query = "UPDATE stories SET writes = writes + 1, mark = ? WHERE story = ? RETURNING writes"
    for writes in _column(db, query, mark := new_mark(), story):
        db.execute("REPLACE INTO marks VALUES (?, ?, ?)", (story, writes % KEPT_MARKS, mark))


def _follows(db: Connection, head: StoryHead, since: StoryHead) -> bool:
    """Whether `since` is an earlier state of the story that is now at `head`."""
    if head.epoch != since.epoch or head.counter < since.counter:
        return False
    query = "SELECT mark FROM marks WHERE story = ? AND place = ?"
    marks = [head.mark, *_column(db, query, head.story, since.writes % KEPT_MARKS)]
    return not since.counter or since.mark in marks


def _set_alerts(db: Connection, story: str, log: AlertLog | None) -> None:
    if log:
        db.execute("REPLACE INTO alert_logs VALUES (?, ?)", (story, codec.encode(log)))
        db.execute("UPDATE stories SET alerts = ? WHERE story = ?", (log.number, story))


def _set_waits(db: Connection, story: str, waits: Waits) -> None:
    db.execute("REPLACE INTO waits VALUES (?, ?)", (story, codec.encode(waits)))
    db.execute(
        "UPDATE stories SET pending = ?, pending_since = ? WHERE story = ?",
        (len(waits), min(waits.values(), default=None), story),
    )


def _trim_revisions(db: Connection, story: str) -> None:
    head = _head(db, story)
    expired = head.revision - (KEPT_REVISIONS if head.config else 1)
    if head.delivered is not None:
        expired = min(expired, head.delivered)
    db.execute("DELETE FROM revisions WHERE story = ? AND number <= ?", (story, expired))


def _next_stamp(db: Connection, story: str) -> int:
    query = "UPDATE stories SET counter = counter + 1 WHERE story = ? RETURNING counter"
    return int(_column(db, query, story)[0])


def _head(db: Connection, story: str) -> StoryHead:
    row = db.execute(f"{_HEADS} WHERE story = ?", (story,)).fetchone()
    return _as_head(*row) if row else StoryHead(story)


def _as_head(
    story: str, counter: int, epoch: int, generation: int, config: bytes | None, *rest: Any
) -> StoryHead:
    return StoryHead(
        story, counter, epoch, generation, codec.config(config) if config else None, *rest
    )


def _dirty_days(db: Connection, story: str) -> list[date]:
    periods = _column(db, "SELECT period FROM dirty WHERE story = ? ORDER BY period", story)
    return [date.fromisoformat(period) for period in periods]


def _changed(db: Connection, since: StoryHead, most: int) -> list[str] | None:
    """The articles that have changed since that head, or None if there may be over `most`."""
    query = "SELECT id FROM articles WHERE story = ? AND stamp > ? LIMIT ?"
    ids = _column(db, query, since.story, since.counter, most + 1) if since.mark else None
    return ids if ids is not None and len(ids) <= most else None


def _excerpts(
    db: Connection, story: str, period: PeriodKey, since: StoryHead | None
) -> list[Excerpt]:
    """All of the period's, or those of the articles that have changed `since` a head."""
    query = "SELECT body FROM excerpts WHERE story = ?1 AND period = ?2"
    if since:
        query += " AND article IN (SELECT id FROM articles WHERE story = ?1 AND stamp > ?3)"
    bodies = _column(db, query, story, period, *([since.counter] if since else []))
    return list(map(codec.excerpt, bodies))


def _column(db: Connection, query: str, *parameters: object) -> list[Any]:
    return [value for (value,) in db.execute(query, parameters)]
