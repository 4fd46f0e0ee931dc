"""The publish step: rank a story's days, and add a revision if a reader would see a difference."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Unpack

from storysofar.consumers.sized_cache import SizedCache
from storysofar.consumers.steps.log_alerts import next_alert_log, update_of
from storysofar.consumers.steps.refile import refile
from storysofar.consumers.steps.source_change_checks import source_changes
from storysofar.consumers.steps.summarise import summarise_days
from storysofar.consumers.steps.uncredit_retracted_outlets import remove_retracted_outlets
from storysofar.consumers.stories.story_management import last_revision, settings_of
from storysofar.consumers.upgrades.upgrade_near_copy_bans import upgrade
from storysofar.engine.day_logs.recent_news import LIVE_DAYS
from storysofar.engine.day_logs.threaded_logs import around
from storysofar.engine.domain.alert_types import AlertLog
from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.decision_log import DecisionLog
from storysofar.engine.domain.incoming_records import fingerprint, is_stub
from storysofar.engine.domain.llm_types import Answer, LlmVersion, ModelAnswers, OpenQuestions
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.revision_diff import next_revision
from storysofar.engine.domain.settings import ViewOptions
from storysofar.engine.domain.timeline_types import DayCoverage, DayLog, Timeline
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.engine.editorial.pending_proposals import waiting_proposals
from storysofar.engine.editorial.withdrawal_checks import WithdrawalChecker
from storysofar.engine.grading.answer_sheet import AnswerSheet
from storysofar.engine.selecting.loaded_story import LoadedStory
from storysofar.engine.selecting.shorter_views import within
from storysofar.state.store_protocol import KEPT_REVISIONS, Store, StoryHead

# The models' readings are stored again once a new process would need this many more encodings.
UNSAVED_READINGS = 20

# A function that delivers revisions in order. It returns once they are safe, or else raises.
Deliver = Callable[[Sequence[Timeline]], None]


@dataclass(frozen=True, slots=True)
class RecordedRanking:
    """A ranking that this publisher recorded."""

    revision: Timeline | None  # None if a reader would see no difference
    waiting_since: float | None  # the arrival of the oldest article that was new to it


@dataclass(frozen=True, slots=True)
class _CachedStory:
    """This process's copy of a story, as of `head`."""

    head: StoryHead
    story: LoadedStory
    log: DecisionLog
    dirty: list[date]
    answers: ModelAnswers


class StoryCache(SizedCache[_CachedStory]):
    """Loaded stories, which publishers with the same store and models may share."""


class Publisher:
    """Remembers each story's date graph, so that it reads and redoes only what has changed."""

    def __init__(
        self,
        store: Store,
        models: Models,
        deliver: Deliver | None = None,
        cache: StoryCache | None = None,
    ) -> None:
        self._store, self._models = store, models
        self._deliver = deliver
        self._copies = cache or StoryCache()

    def publish(self, story: str) -> Timeline:
        """Rank the story if needed, deliver if set up to, and return its current revision."""
        self.rank(story)
        timeline = last_revision(self._store, self._store.head(story))
        self.deliver(story)
        return timeline

    def rank(self, story: str) -> RecordedRanking | None:
        """Rank the story and record that. Returns None if any publisher has already done so."""
        store = self._store
        head = store.head(story)
        if self._deliver and head.delivered is None:
            store.mark_delivered(story, 0)

        # 1. Finish what a crash in ingest, or a change of settings or rules, has left undone.
        refile(store, story)
        summarise_days(store, self._models, story, store.dirty_days(story))
        if head.texts_dropped and head.ranked < head.counter:
            remove_retracted_outlets(store, story)

        while True:
            # 2. Take one consistent snapshot of the story.
            with self._read(story) as copy:
                head = copy.head
                if not head.needs_ranking(time.time()) or (head.config and head.config.importing):
                    return None
                # 3. Rank and select. If an article is dated ahead, first note when to do so again.
                edited = self._edited(copy)
                if head.config and head.config.due != (due := edited.draft.ahead.until):
                    store.configure(head, replace(head.config, due=due), restamp=False)
                    continue
                fresh, waiting = edited.timeline(), waiting_proposals(edited)
                last = last_revision(store, head)
                alerts = next_alert_log(store, head, edited, last, fresh)
                is_worth_saving = copy.story.remembered.unsaved >= UNSAVED_READINGS
                readings = edited.draft.readings() if is_worth_saving else None
            # 4. Record the stamp, revision and alerts. If another publisher has, look again.
            revision = next_revision(last, fresh, head.revision_floor)
            now, since = time.time(), store.waits(story) if waiting else {}
            waits = {each.place: since.get(each.place, now) for each in waiting}
            if store.record_ranking(head, revision, now, waits, alerts, readings):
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
            fresh = within(self._edited(copy, **view).draft.timeline(), view)
            return replace(fresh, story=story, revision=copy.head.revision)

    def log(self, story: str, day: date) -> DayLog:
        """The day's log, less what has arrived or been withdrawn since the last ranking."""
        with self._read(story) as copy:
            return self._edited(copy, around({day}, LIVE_DAYS)).day_log(day)

    def alert_log(self, story: str) -> AlertLog:
        """The log of alerts as last published."""
        if stored := self._store.alert_log(story):
            return stored
        with self.edited(story) as (head, edited):
            return update_of(None, head, edited, last_revision(self._store, head)).result()

    @contextmanager
    def edited(
        self, story: str, *, as_published: bool = False
    ) -> Iterator[tuple[StoryHead, EditedStory]]:
        """Return the story with its edits. `as_published` leaves out log lines not yet ranked."""
        with self._read(story) as copy:
            yield copy.head, self._edited(copy, copy.story.digests if as_published else ())

    def open_questions(
        self, story: str, version: LlmVersion, held: Iterable[Answer]
    ) -> tuple[StoryHead, OpenQuestions]:
        """What that model has yet to be asked, given its released answers and the `held` ones."""
        with self._read(story) as copy:
            answers = {**copy.answers.of(version), **ModelAnswers(held).of(version)}
            edited = self._edited(copy, answers=answers)
            edited.timeline()
            return copy.head, edited.draft.open_questions()

    def best_first(self, story: str) -> list[date]:
        """The story's days, in the order that a timeline takes them."""
        with self.edited(story) as (_, edited):
            return edited.draft.days_in_order()

    def coverage(self, story: str) -> list[DayCoverage]:
        with self._read(story) as copy:
            return copy.story.coverage()

    @contextmanager
    def _read(self, story: str) -> Iterator[_CachedStory]:
        old = self._copies.take(story)
        snapshot = self._store.snapshot(old.head if old else StoryHead(story))
        if upgrade(self._store, snapshot.head):
            old, snapshot = None, self._store.snapshot(StoryHead(story))
        if not old or snapshot.whole:
            loaded = LoadedStory(self._models, readings=self._store.readings(story))
            old = _CachedStory(snapshot.head, loaded, DecisionLog(), [], ModelAnswers())
        log = old.log.extended(snapshot.decisions) if snapshot.decisions else old.log
        old.story.update(
            snapshot.digests, snapshot.months, settings_of(snapshot.head), snapshot.changed
        )
        old.answers.add(snapshot.answers)
        yield (copy := _CachedStory(snapshot.head, old.story, log, snapshot.dirty, old.answers))
        self._copies.keep(story, copy, copy.story.size + log.size + copy.answers.size)

    def _edited(
        self,
        copy: _CachedStory,
        as_published: Iterable[date] = (),
        answers: Mapping[str, Answer] | None = None,
        **view: Unpack[ViewOptions],
    ) -> EditedStory:
        """Build the `EditedStory`. The days `as_published` omit lines newer than the ranking."""
        head, digests = copy.head, copy.story.digests
        settings = settings_of(head).with_options(**view)
        # A day whose texts are gone is never summarised again, so it may always be out of date.
        stale_days = filter(None, map(digests.get, digests if head.texts_dropped else copy.dirty))
        stale = [line for digest in stale_days for line in digest.candidates]
        changed = self._changed(head, stale, math.inf)
        if head.ranked < head.counter and not head.texts_dropped:
            logs = (digest.developments for digest in map(digests.get, as_published) if digest)
            changed |= self._changed(head, [line for log in logs for line in log], head.ranked)
        check = partial(source_changes, self._store, head)
        withdrawals = WithdrawalChecker(settings.bans, check, stale, changed)
        answers = copy.answers.in_force if answers is None else answers
        is_read = answers is not None and settings.uses_llm
        sheet = AnswerSheet(answers or {}, settings.keywords) if is_read else None
        return EditedStory(copy.story, settings, copy.log, withdrawals, time.time(), sheet)

    def _changed(
        self, head: StoryHead, candidates: list[CandidateLine], stamp: float
    ) -> set[CandidateLine]:
        """The lines whose article has another version now, or was written after the stamp."""
        if not candidates:
            return set()
        ids = list({candidate.quote.article_id for candidate in candidates})
        stored = self._store.articles(head.story, ids)
        current = (each.versions.current for each in stored if each.stamp <= stamp)
        standing = {a.id: None if is_stub(a) else fingerprint(a) for a in current if a}
        return {
            c for c in candidates if standing.get(c.quote.article_id, "") not in (None, c.version)
        }
