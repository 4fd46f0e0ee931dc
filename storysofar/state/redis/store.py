"""The shared store: Redis or Redis Cluster. The operations themselves are in store.lua."""

import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

from storysofar.engine.domain.alert_types import AlertLog
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import Decision
from storysofar.engine.domain.errors import StoreError
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.llm_types import Answer
from storysofar.engine.domain.model_readings import Readings
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state import codec
from storysofar.state.heartbeat_types import Heartbeat
from storysofar.state.redis.client import connect, errors, primaries, story_key
from storysofar.state.redis.discovery_store import RedisDiscoveryStore
from storysofar.state.redis.disk_purge import rewrite_files
from storysofar.state.redis.routing_store import RedisRoutingStore
from storysofar.state.redis.side_table import RedisSideTable
from storysofar.state.store_protocol import (
    FEW_ARTICLES,
    FORMAT,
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
from storysofar.state.upgrades.redis import upgrade_story

_FORMAT, _STORIES, _HEARTBEATS = "storysofar:format", "storysofar:stories", "storysofar:heartbeats"
# In the order in which the script names them.
_PARTS = (
    *("head", "articles", "article-stamps", "excerpts", "dirty"),
    *("months", "digests", "summarised", "digest-stamps", "revisions", "decisions"),
    *("waits", "marks", "filed", "answers", "alerts", "readings"),
)


class RedisStore:
    """See `Store` for what each method promises."""

    def __init__(self, url: str) -> None:
        self._redis = connect(url)
        self._heads: dict[str, tuple[bytes | None, StoryHead]] = {}
        self.wire = RedisRoutingStore(self._redis)
        self.tokens = RedisSideTable(self._redis, "tokens", codec.token)
        self.sessions = RedisSideTable(self._redis, "sessions", codec.session)
        self.under_approval = RedisSideTable(self._redis, "under-approval", codec.flag)
        self.archives = RedisSideTable(self._redis, "archives", codec.flag)
        self.rejections = RedisSideTable(self._redis, "rejections", codec.rejection_counts)
        self.dismissals = RedisSideTable(self._redis, "dismissals", codec.moment)
        self.llm_usage = RedisSideTable(self._redis, "llm-usage", codec.llm_usage)
        self.llm_progress = RedisSideTable(self._redis, "llm-progress", codec.llm_progress)
        self.wire_feeds = RedisSideTable(self._redis, "wire-feeds", codec.feeds)
        self.destinations = RedisSideTable(self._redis, "destinations", codec.destinations)
        self.deliveries = RedisSideTable(self._redis, "deliveries", codec.delivery)
        self.site = RedisSideTable(self._redis, "site", codec.site)
        self.site_files = RedisSideTable(self._redis, "site-files", codec.site_file)
        self.discovery = RedisDiscoveryStore(self._redis)
        self._script = self._redis.register_script(Path(__file__).with_suffix(".lua").read_bytes())
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            if (found := int(self._call("get", _FORMAT) or 0)) < FORMAT:
                with errors(self._redis):
                    for story in self._stories():
                        upgrade_story(self._redis, story)
                self._call("set", _FORMAT, FORMAT)
            if found > FORMAT:
                raise StoreError(
                    f"this Redis store has format {found} and this storysofar reads up to "
                    f"{FORMAT}; upgrade storysofar"
                )
            on_failure.pop_all()

    def close(self) -> None:
        self._redis.close()

    def heads(self, stories: Sequence[str] | None = None) -> list[StoryHead]:
        stories = self._stories() if stories is None else stories
        # A cluster's MGET takes one slot's keys; its other form pipelines them by slot.
        command = "mget_nonatomic" if hasattr(self._redis, "mget_nonatomic") else "mget"
        keys = [story_key(story, "head") for story in stories]
        bodies = self._call(command, keys) if keys else []
        # Most have not changed since they were last decoded.
        heads = []
        for story, body in zip(stories, bodies, strict=True):
            if not (known := self._heads.get(story)) or known[0] != body:
                known = self._heads[story] = body, _head(story, body)
            heads.append(known[1])
        return heads

    def head(self, story: str) -> StoryHead:
        return _head(story, self._call("get", story_key(story, "head")))

    def configure(
        self,
        read: StoryHead,
        config: StoryConfig,
        *,
        restamp: bool,
        decisions: Sequence[Decision] = (),
    ) -> bool:
        self._call("sadd", _STORIES, read.story)
        generation = read.generation + max(len(decisions), 1)
        arguments = read.generation, codec.encode(config), generation, int(restamp)
        return bool(self._run("configure", read.story, *arguments, *map(codec.encode, decisions)))

    def delete(self, story: str) -> None:
        self._run("delete", story)

    def rewrite(self, read: StoryHead, config: StoryConfig, history: DecisionsAndRevisions) -> bool:
        revision, delivered, floor = history.numbers_after(read)
        generation = max(read.generation + 1, history.generation)
        revisions = ((each.revision, codec.encode(each)) for each in history.revisions)
        arguments = (
            *(read.generation, read.revision, codec.encode(config), generation, revision),
            *("" if delivered is None else delivered, read.revision_floor, floor),
            int(config.stage == "closed"),
            *(len(history.decisions), *map(codec.encode, history.decisions)),
            *(len(history.revisions), *chain.from_iterable(revisions)),
            *_alerts(history.alerts),
        )
        return bool(self._run("rewrite", read.story, *arguments, *_waits(history.waits)))

    def raise_revision_floor(self, read: StoryHead, revision: int, *, at_once: bool) -> None:
        self._call("sadd", _STORIES, read.story)
        arguments = read.revision, read.ranked, revision, int(at_once)
        self._run("raise_revision_floor", read.story, *arguments)

    def purge(self, *, erasing: bool = False) -> None:
        """If erasing, rewrite Redis's files, which keep deleted data. Memory is freed at once."""
        with errors(self._redis):
            for node in primaries(self._redis) if erasing else ():
                rewrite_files(node)

    def article_ids(self, story: str, *, names: bool = False) -> list[str]:
        ids = self._call("hkeys", story_key(story, "article-stamps"))
        return sorted(id.decode() for id in ids if names or not id.startswith(b" "))

    def articles(self, story: str, ids: Sequence[str]) -> list[StoredArticle]:
        rows = self._run("articles", story, *ids)
        return [codec.article(body, stamp) if body else UNKNOWN for body, stamp in rows]

    def file(self, read: StoryHead, changes: Sequence[ArticleWrite], arrived: float) -> list[bool]:
        arguments: list[object] = [read.generation, arrived]
        for change in changes:
            article, touched = codec.encode_article(change), change.touched
            # JSON holds no raw newline, so one id is never the start of another.
            arguments += change.article_id, json.dumps(change.article_id)
            arguments += change.read.stamp, article
            arguments += int(change.is_news), len(touched)
            for period in touched:
                excerpt = (change.excerpts or {}).get(period)
                arguments += period, codec.encode(excerpt) if excerpt else b""
        return list(map(bool, self._run("file", read.story, *arguments)))

    def dirty_days(self, story: str) -> list[date]:
        return _days(self._call("hkeys", story_key(story, "dirty")))

    def read_day(
        self, story: str, day: date, since: StoryHead | None = None, most: int = 0
    ) -> DirtyDay | None:
        seen = _seen(since or StoryHead(story))
        if not (found := self._run("read_day", story, day.isoformat(), most, *seen)):
            return None
        head, stamp, members, changed = found
        return DirtyDay(_head(story, head), stamp, _excerpts(members), _ids(changed))

    def store_digests(self, read: StoryHead, digests: Sequence[tuple[int, DayDigest]]) -> None:
        rows = ((d.day.isoformat(), stamp, codec.encode_digest(d, read)) for stamp, d in digests)
        self._run("store_digests", read.story, read.epoch, *(cell for row in rows for cell in row))

    def snapshot(self, since: StoryHead) -> StoryChanges:
        head, whole, digests, months, dirty, decisions, answers, changed = self._run(
            "snapshot", since.story, *_seen(since), since.decisions, FEW_ARTICLES
        )
        return StoryChanges(
            _head(since.story, head),
            bool(whole),
            [codec.digest(body) for body in digests],
            {month.decode(): _excerpts(members) for month, members in months},
            _days(dirty),
            [codec.decision(body) for body in decisions],
            [codec.answer(body) for body in answers],
            _ids(changed),
        )

    def hold_answers(self, read: StoryHead, answers: Sequence[Answer]) -> bool:
        bodies = map(codec.encode, answers)
        return bool(self._run("hold_answers", read.story, read.generation, *bodies))

    def held_answers(self, story: str) -> list[Answer]:
        bodies = self._call("zrangebyscore", story_key(story, "answers"), -1, -1)
        return [codec.answer(body) for body in bodies]

    def release_answers(self, story: str) -> bool:
        return bool(self._run("release_answers", story))

    def drop_answers(self, story: str, answers: Sequence[Answer]) -> None:
        if answers:
            self._call("zrem", story_key(story, "answers"), *map(codec.encode, answers))

    def record_ranking(
        self,
        read: StoryHead,
        revision: Timeline | None,
        at: float,
        waits: Waits | None = None,
        alerts: AlertLog | None = None,
        readings: Readings | None = None,
    ) -> bool:
        body = codec.encode(revision) if revision else b""
        seen = read.epoch, read.revision, read.revision_floor, read.alerts, read.counter
        read_lines = read.generation, codec.pack(readings) if readings else b""
        arguments = *seen, at, *_alerts(alerts), *read_lines, body, (revision or read).revision
        return bool(
            self._run("record_ranking", read.story, *arguments, KEPT_REVISIONS, *_waits(waits))
        )

    def readings(self, story: str) -> Readings | None:
        body = self._call("get", story_key(story, "readings"))
        return codec.readings(body) if body else None

    def alert_log(self, story: str) -> AlertLog | None:
        body = self._call("get", story_key(story, "alerts"))
        return codec.alert_log(body) if body else None

    def waits(self, story: str) -> Waits:
        return codec.waits(self._call("get", story_key(story, "waits")) or b"{}")

    def revisions(self, story: str, first: int, last: int) -> list[Timeline]:
        bodies = self._call("zrangebyscore", story_key(story, "revisions"), first, last)
        return [codec.timeline(body) for body in bodies]

    def mark_delivered(self, story: str, revision: int) -> None:
        self._run("mark_delivered", story, revision, KEPT_REVISIONS)

    def put_heartbeat(self, heartbeat: Heartbeat) -> None:
        self._call("hset", _HEARTBEATS, heartbeat.worker, codec.encode(heartbeat))

    def drop_heartbeat(self, worker: str) -> None:
        self._call("hdel", _HEARTBEATS, worker)

    def heartbeats(self) -> list[Heartbeat]:
        return [codec.heartbeat(body) for body in self._call("hvals", _HEARTBEATS)]

    def _stories(self) -> list[str]:
        return sorted(name.decode() for name in self._call("smembers", _STORIES))

    def _call(self, command: str, *arguments: object) -> Any:
        with errors(self._redis):
            return getattr(self._redis, command)(*arguments)

    def _run(self, operation: str, story: str, *arguments: object) -> Any:
        prefix = story_key(story, "")
        keys = [prefix + part for part in _PARTS]
        with errors(self._redis):
            return self._script(keys, [operation, new_mark(), KEPT_MARKS, *arguments])


def _head(story: str, body: bytes | None) -> StoryHead:
    fields = json.loads(body or "{}")
    if body and "decisions" not in fields:  # Its bans would be missed.
        raise StoreError(f"Redis now holds {story!r} in an older format; restart, to upgrade it")
    config = fields.pop("config", None)
    return StoryHead(story, config=codec.config(config) if config else None, **fields)


def _seen(head: StoryHead) -> tuple[object, ...]:
    return head.epoch, head.counter, head.writes, head.mark


def _alerts(log: AlertLog | None) -> tuple[bytes, int]:
    return (codec.encode(log), log.number) if log else (b"", 0)


def _waits(waits: Waits | None) -> tuple[object, ...]:
    return (len(waits), min(waits.values()), codec.encode(waits)) if waits else ()


def _days(periods: Iterable[bytes]) -> list[date]:
    return sorted(date.fromisoformat(period.decode()) for period in periods)


def _ids(quoted: Iterable[bytes] | None) -> list[str] | None:
    return None if quoted is None else [json.loads(each) for each in quoted]


def _excerpts(members: Iterable[bytes]) -> list[Excerpt]:
    return [codec.excerpt(member.rpartition(b"\n")[2]) for member in members]
