"""The overview that /ops shows, of all the processes that share a store."""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from storysofar.consumers.monitoring import alert_conditions as alerts
from storysofar.consumers.monitoring.worker_liveness import (
    WorkerLiveness,
    WorkerState,
    find_presence,
)
from storysofar.consumers.stories.destination_listing import DestinationListing, listed_destinations
from storysofar.consumers.stories.rejection_counting import unless_expired
from storysofar.engine.domain.errors import NotFound
from storysofar.formats.url_cleaning import feed_key, without_credentials
from storysofar.state.heartbeat_types import HOUR, FeedState, Heartbeat, MinuteCounts, RecentFailure
from storysofar.state.llm_records import LlmUsage
from storysofar.state.rejection_types import RejectedRecord, RejectionCounts
from storysofar.state.store_protocol import WIRE, Store, StoredFeed, StoryHead

# A worker that has gone and is not missed stays on the list for this long.
LISTED_SECONDS = 15 * 60
LATEST_REJECTIONS = 50


@dataclass(frozen=True, slots=True)
class WorkerRow:
    worker: str
    role: str
    state: WorkerState
    problems: tuple[str, ...]
    heard_ago: float
    articles_per_second: float
    lag: int | None
    missed: bool


@dataclass(frozen=True, slots=True)
class StoryRow:
    story: str
    revision: int
    dirty_days: int
    undelivered: int | None
    ranked_ago: float | None
    waiting: float | None
    error: str | None


@dataclass(frozen=True, slots=True)
class FeedRow:
    feed: str
    key: str
    story: str
    state: Literal["failing", "unwatched", "paused", "starting", "working"]
    stored: bool
    succeeded_ago: float | None = None
    failed_ago: float | None = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class LanguageModelRow:
    """Its counts are for today in UTC, over all the processes that share the store."""

    model: str
    calls: int
    tokens: int
    daily_tokens: int
    errors: int
    waiting_lines: int
    error: str | None  # why it is not answering now


@dataclass(frozen=True, slots=True)
class StoryRejectionsRow:
    story: str | None
    total: int
    since: float
    causes: dict[str, int]
    recent: tuple[RejectedRecord, ...]


@dataclass(frozen=True, slots=True)
class MinuteRow:
    """One minute. It has no figures if no worker was there."""

    at: float
    articles: int | None
    staleness: float | None


@dataclass(frozen=True, slots=True)
class OpsOverview:
    at: float
    current: bool
    headline: str
    troubles: list[alerts.AlertCondition]
    staleness: float
    articles_per_second: float
    days_per_article: float | None
    consumer_lag: int | None
    dirty_days: int
    delay_median: float | None
    delay_worst: float | None
    last_hour: list[MinuteRow]
    workers: list[WorkerRow]
    feeds: list[FeedRow]
    stories: list[StoryRow]
    rejected: list[StoryRejectionsRow]
    rejections: list[RejectedRecord]
    store_lost_ago: float | None
    language_models: list[LanguageModelRow]
    destinations: list[DestinationListing]


def _presence_in(store: Store, own: Heartbeat | None = None) -> WorkerLiveness:
    """A process's `own` heartbeat is fresher than the one that it has stored."""
    return find_presence(
        filter(None, [*store.heartbeats(), own]), store.dismissals.all(), time.time()
    )


def read_overview(store: Store, own: Heartbeat | None = None) -> OpsOverview:
    presence = _presence_in(store, own)
    tables = store.rejections.all(), store.llm_usage.all(), store.wire_feeds.get(WIRE) or ()
    return _overview(presence, store.heads(), *tables, listed_destinations(store))


def failing_feeds(store: Store, own: Heartbeat | None = None) -> list[FeedState]:
    polled = alerts.polled_feeds(_presence_in(store, own))
    return [feed for feed in polled.values() if feed.failing_since]


def overview_without_store(own: Heartbeat, error: Exception) -> OpsOverview:
    presence = find_presence([replace(own, store_error=str(error))], {}, own.at)
    return _overview(presence, [], {}, {}, (), [])


def dismiss(store: Store, name: str, own: Heartbeat | None = None) -> None:
    """Stop reporting a worker that has gone, or a data loss that has been repaired."""
    presence = _presence_in(store, own)
    over = {beat.worker: beat.at for beat in presence.everyone if beat not in presence.live}
    over |= {kind: at for kind, at in alerts.last_losses(presence).items() if at}
    if name not in over:
        raise NotFound(f"{name[:100]!r} is neither a worker that has gone nor a recent loss")
    store.dismissals.change(name, lambda _: over[name])


def _overview(
    presence: WorkerLiveness,
    heads: Sequence[StoryHead],
    rejection_counts: Mapping[str, RejectionCounts],
    llm_usage: Mapping[str, LlmUsage],
    wire_feeds: Sequence[StoredFeed],
    destinations: list[DestinationListing],
) -> OpsOverview:
    troubles = alerts.find_troubles(presence, heads, destinations)
    now, live, failed = presence.now, presence.live, alerts.failures(presence)
    articles = sum(beat.articles_per_second for beat in live)
    lags = [beat.lag for beat in live if beat.lag is not None]
    unread = max(sum(lags), alerts.backlog(presence).records)
    delays = [delay for beat in live for delay in beat.delays]
    stories = [_story(head, failed.get(head.story), now) for head in heads if head.is_listed]
    rejected = [
        StoryRejectionsRow(
            story or None, sum(each.causes.values()), each.since, each.causes, each.recent
        )
        for story, each in rejection_counts.items()
        if unless_expired(each, now)
    ]
    latest = [each for row in rejected for each in row.recent] + list(_failed_polls(presence))
    current = all(trouble.kind in alerts.HARMLESS for trouble in troubles)
    lost_ago = now - alerts.last_losses(presence)["StoreLost"]
    return OpsOverview(
        at=now,
        current=current,
        headline=_headline(current, troubles),
        troubles=troubles,
        staleness=alerts.staleness(presence, heads),
        articles_per_second=articles,
        days_per_article=sum(b.days_per_second for b in live) / articles if articles else None,
        consumer_lag=unread if lags or any(beat.backlog for beat in live) else None,
        dirty_days=sum(head.dirty for head in heads),
        delay_median=statistics.median(delays) if delays else None,
        delay_worst=max(delays, default=None),
        last_hour=_last_hour(presence),
        workers=sorted(_workers(presence), key=_worst_worker_first),
        feeds=sorted(
            _feeds(presence, heads, wire_feeds),
            key=lambda f: (f.state == "working", f.state, f.story, f.key),
        ),
        stories=sorted(stories, key=_worst_story_first),
        rejected=sorted(rejected, key=lambda row: -row.recent[0].at),
        rejections=sorted(latest, key=lambda each: -each.at)[:LATEST_REJECTIONS],
        store_lost_ago=lost_ago if lost_ago < HOUR else None,
        language_models=list(_language_models(presence, llm_usage)),
        destinations=sorted(destinations, key=lambda each: not each.error),
    )


def _language_models(
    presence: WorkerLiveness, usage: Mapping[str, LlmUsage]
) -> Iterator[LanguageModelRow]:
    states = [beat.llm for beat in presence.live if beat.llm]
    for model in sorted({state.model for state in states}):
        own = [state for state in states if state.model == model]
        today = usage.get(model, LlmUsage()).on(presence.now)
        yield LanguageModelRow(
            model=model,
            calls=today.calls,
            tokens=today.tokens,
            daily_tokens=max(state.daily_tokens for state in own),
            errors=today.errors,
            waiting_lines=sum(state.waiting for state in own),
            error=next((state.failure.error for state in own if state.failure), None),
        )


def _headline(current: bool, troubles: Sequence[alerts.AlertCondition]) -> str:
    if not current:
        return "Readers are not all getting current timelines"
    return "Readers are getting current timelines" + ", but something needs a look" * bool(troubles)


def _last_hour(presence: WorkerLiveness) -> list[MinuteRow]:
    seen: dict[int, list[MinuteCounts]] = defaultdict(list)
    for minute in (minute for beat in presence.everyone for minute in beat.minutes):
        seen[minute.number].append(minute)
    last = int(presence.now // 60)
    return [
        MinuteRow(60 * n, sum(m.articles for m in seen[n]), max(m.staleness for m in seen[n]))
        if n in seen
        else MinuteRow(60 * n, None, None)
        for n in range(last - HOUR // 60 + 1, last + 1)
    ]


def _workers(presence: WorkerLiveness) -> Iterator[WorkerRow]:
    for beat in presence.everyone:
        ago, missed = max(presence.now - beat.at, 0), beat.worker in presence.missed
        if missed or (ago < LISTED_SECONDS and presence.dismissed.get(beat.worker, 0) < beat.at):
            figures = ago, beat.articles_per_second, beat.lag, missed
            state = presence.states[beat.worker]
            yield WorkerRow(beat.worker, beat.role, state, beat.problems, *figures)


def _worst_worker_first(row: WorkerRow) -> tuple[object, ...]:
    return not row.missed, row.state != "stuck", row.state != "working", row.role, row.worker


def _feeds(
    presence: WorkerLiveness, heads: Sequence[StoryHead], wire_feeds: Sequence[StoredFeed]
) -> Iterator[FeedRow]:
    polled = alerts.polled_feeds(presence)
    # A watcher that has been restarted does not know when its feed last worked.
    known = (feed for beat in presence.everyone for feed in beat.feeds)
    worked = {f.key: f.succeeded_at for f in sorted(known, key=lambda f: f.succeeded_at or 0)}
    yield from (
        _feed(replace(f, succeeded_at=worked[f.key]), presence.now) for f in polled.values()
    )
    left = (
        feed for beat in presence.everyone if beat.worker in presence.missed for feed in beat.feeds
    )
    for feed in {each.key: each for each in left if each.key not in polled}.values():
        if not feed.stored:
            yield replace(_feed(feed, presence.now), state="unwatched")
    kept = [(head.story, each, each in head.polled_feeds) for head in heads for each in head.feeds]
    for story, stored, is_polled in (*kept, *((WIRE, each, True) for each in wire_feeds)):
        if (key := feed_key(story, stored.url)) not in polled:
            names = without_credentials(stored.url), key, story
            row = FeedRow(*names, "starting" if presence.has_server else "unwatched", stored=True)
            yield row if is_polled else replace(row, state="paused")


def _feed(feed: FeedState, now: float) -> FeedRow:
    return FeedRow(
        feed.feed,
        feed.key,
        feed.story,
        "failing" if feed.failing_since else "working" if feed.succeeded_at else "starting",
        feed.stored,
        feed.succeeded_at and now - feed.succeeded_at,
        feed.failed_at and now - feed.failed_at,
        feed.error or None,
    )


def _failed_polls(presence: WorkerLiveness) -> Iterator[RejectedRecord]:
    for feed in alerts.polled_feeds(presence).values():
        if feed.failing_since:
            reason = f"the feed failed: {feed.error}"
            yield RejectedRecord(feed.failing_since, feed.feed, reason, feed.story, sender="feed")


def _story(head: StoryHead, failure: RecentFailure | None, now: float) -> StoryRow:
    return StoryRow(
        story=head.story,
        revision=head.revision,
        dirty_days=head.dirty,
        undelivered=None if head.delivered is None else head.revision - head.delivered,
        ranked_ago=head.ranked_at and now - head.ranked_at,
        waiting=head.waiting_since and now - head.waiting_since,
        error=failure.error if failure else None,
    )


def _worst_story_first(row: StoryRow) -> tuple[object, ...]:
    return not row.error, -(row.waiting or 0), -(row.undelivered or 0), row.ranked_ago or 0
