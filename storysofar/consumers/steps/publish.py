"""The publish step: rank a story's days, and add a revision if a reader would see a difference."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Unpack

from storysofar.consumers.sized_cache import DEFAULT_MEGABYTES, SizedCache
from storysofar.consumers.steps.near_copy_upgrade import upgrade
from storysofar.consumers.steps.refile import refile
from storysofar.consumers.steps.retracted_credits import uncredit
from storysofar.consumers.steps.source_checks import doubts
from storysofar.consumers.steps.summarise import summarise_days
from storysofar.consumers.stories.settings import last_revision, settings_of
from storysofar.engine.day_logs.recent_news import LIVE_DAYS
from storysofar.engine.day_logs.threaded_logs import around
from storysofar.engine.domain.article import fingerprint, is_stub
from storysofar.engine.domain.digest import CandidateLine
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.revisions import next_revision
from storysofar.engine.domain.settings import ViewOptions
from storysofar.engine.domain.timeline import DayCoverage, DayLog, Timeline
from storysofar.engine.editorial.proposals import Proposals
from storysofar.engine.editorial.publication import Live
from storysofar.engine.ranking.loaded_story import LoadedStory
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.similarity.bans import is_banned
from storysofar.state.store import KEPT_REVISIONS, Store, StoryHead

# Hands revisions on, in order. It returns only once they are safe, and raises if they are not.
Deliver = Callable[[Sequence[Timeline]], None]


@dataclass(frozen=True, slots=True)
class RecordedRanking:
    """A ranking that this publisher recorded."""

    revision: Timeline | None  # None if a reader would see no difference
    waiting_since: float | None  # the arrival of the oldest article that was new to it


@dataclass(frozen=True, slots=True)
class _Copy:
    """This process's copy of a story, as of `head`."""

    head: StoryHead
    story: LoadedStory
    dirty: list[date]


class Publisher:
    """Remembers each story's date graph, so that it reads and redoes only what has changed."""

    def __init__(
        self,
        store: Store,
        models: Models,
        deliver: Deliver | None = None,
        megabytes: float = DEFAULT_MEGABYTES,
    ) -> None:
        self._store, self._models = store, models
        self._deliver = deliver
        self._copies: SizedCache[_Copy] = SizedCache(megabytes)

    def publish(self, story: str) -> Timeline:
        """The story's current revision, new or not, delivered if this publisher delivers."""
        self.rank(story)
        timeline = last_revision(self._store, self._store.head(story))
        self.deliver(story)
        return timeline

    def rank(self, story: str) -> RecordedRanking | None:
        """None if the story as it stands was ranked already, here or by another publisher."""
        store = self._store
        head = store.head(story)
        if self._deliver and head.delivered is None:
            store.mark_delivered(story, 0)

        # 1. Finish what a crash in ingest, or a change of settings or rules, has left undone.
        refile(store, story)
        summarise_days(store, self._models, story, store.dirty_days(story))
        if head.texts_dropped and head.ranked < head.counter:
            uncredit(store, story)

        while True:
            # 2. Take one consistent snapshot of the story.
            with self._read(story) as copy:
                head = copy.head
                if not head.needs_ranking(time.time()) or (head.config and head.config.importing):
                    return None
                # 3. Rank and select. If an article is dated ahead, first note when to do so again.
                draft = self._draft(copy, self._withdrawn(copy))
                if head.config and head.config.due != (due := draft.ahead.until):
                    store.configure(head, replace(head.config, due=due), restamp=False)
                    continue
                fresh, waiting = _outcome(draft)
            # 4. Record the stamp and any revision, unless another publisher has; if so, look again.
            revision = next_revision(last_revision(store, head), fresh, head.owed)
            now, since = time.time(), store.waits(story) if waiting else {}
            waits = {place: since.get(place, now) for place in waiting}
            if store.record_ranking(head, revision, now, waits):
                return RecordedRanking(revision, head.waiting_since)

    def deliver(self, story: str) -> None:
        # 5. Deliver every revision past the cursor, and only then move the cursor.
        if self._deliver:
            head = self._store.head(story)
            for first in range((head.delivered or 0) + 1, head.revision + 1, KEPT_REVISIONS):
                last = min(first + KEPT_REVISIONS - 1, head.revision)
                if revisions := self._store.revisions(story, first, last):
                    self._deliver(revisions)
                self._store.mark_delivered(story, last)

    def preview(self, story: str, **view: Unpack[ViewOptions]) -> Timeline:
        """The engine's draft, at any length or window. Nothing is summarised or stored."""
        with self._read(story) as copy:
            fresh = self._draft(copy, self._withdrawn(copy), **view).timeline()
            return replace(fresh, story=story, revision=copy.head.revision)

    def log(self, story: str, day: date) -> DayLog:
        """The day's log, less what has arrived or been withdrawn since the last ranking."""
        with self._read(story) as copy:
            draft = self._draft(copy, self._unpublished(copy, around({day}, LIVE_DAYS)))
            return (Live(draft) if draft.settings.approval else draft).log(day)

    @contextmanager
    def draft(
        self, story: str, *, as_published: bool = False
    ) -> Iterator[tuple[StoryHead, EngineDraft]]:
        """The story as it stands, or less the developments that no ranking has seen."""
        with self._read(story) as copy:
            digests = copy.story.digests
            gone = self._unpublished(copy, digests) if as_published else self._withdrawn(copy)
            yield copy.head, self._draft(copy, gone)

    def best_first(self, story: str) -> list[date]:
        """The story's days, in the order that a timeline takes them."""
        with self.draft(story) as (_, draft):
            return draft.days_in_order()

    def coverage(self, story: str) -> list[DayCoverage]:
        with self._read(story) as copy:
            return copy.story.coverage()

    @contextmanager
    def _read(self, story: str) -> Iterator[_Copy]:
        old = self._copies.take(story)
        snapshot = self._store.snapshot(old.head if old else StoryHead(story))
        if upgrade(self._store, snapshot.head):
            old, snapshot = None, self._store.snapshot(StoryHead(story))
        held = old.story if old and not snapshot.whole else LoadedStory(self._models)
        copy = _Copy(snapshot.head, held, snapshot.dirty)
        copy.story.approved |= {each.day: each for each in snapshot.approvals}
        copy.story.update(snapshot.digests, snapshot.months, settings_of(copy.head))
        yield copy
        self._copies.keep(story, copy, copy.story.size)

    def _draft(
        self, copy: _Copy, gone: set[CandidateLine], **view: Unpack[ViewOptions]
    ) -> EngineDraft:
        settings = settings_of(copy.head).with_options(**view)
        return EngineDraft(
            copy.story, settings, gone, partial(doubts, self._store, copy.head), time.time()
        )

    def _withdrawn(self, copy: _Copy) -> set[CandidateLine]:
        """Quotes from articles since corrected or retracted, and those since banned.

        Only a dirty day can hold any, or one whose texts are gone, which is never summarised again.
        """
        days = copy.story.digests if copy.head.texts_dropped else copy.dirty
        held = [c for d in filter(None, map(copy.story.digests.get, days)) for c in d.candidates]
        banned = {c for c in held if is_banned(c.quote, copy.story.ranking.bans)}
        return banned | self._changed(copy.head, held, math.inf)

    def _unpublished(self, copy: _Copy, days: Iterable[date]) -> set[CandidateLine]:
        head = copy.head
        if head.texts_dropped:
            return self._withdrawn(copy)
        digests = map(copy.story.digests.get, days if head.ranked < head.counter else ())
        return self._changed(head, [c for d in digests if d for c in d.developments], head.ranked)

    def _changed(
        self, head: StoryHead, candidates: list[CandidateLine], stamp: float
    ) -> set[CandidateLine]:
        """Those whose article is no longer that version, or was written after the stamp."""
        if not candidates:
            return set()
        ids = list({candidate.quote.article_id for candidate in candidates})
        stored = self._store.articles(head.story, ids)
        current = (each.versions.current for each in stored if each.stamp <= stamp)
        standing = {a.id: None if is_stub(a) else fingerprint(a) for a in current if a}
        return {
            c for c in candidates if standing.get(c.quote.article_id, "") not in (None, c.version)
        }


def _outcome(draft: EngineDraft) -> tuple[Timeline, list[str]]:
    """What the public is to have, and the places where a proposal waits."""
    if not draft.settings.approval:
        return draft.timeline(), []
    live = Live(draft)
    return live.timeline(), [each.place for each in Proposals(draft, live) if not each.rejected]
