"""Finding what is wrong with a deployment. /ops and the Prometheus alerts both use this list."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from storysofar.consumers.monitoring.worker_liveness import WorkerLiveness
from storysofar.consumers.stories.destination_listing import DestinationListing
from storysofar.formats.display_text import counted, duration
from storysofar.state.heartbeat_types import HOUR, LOST, FeedState, KafkaBacklog, RecentFailure
from storysofar.state.store_protocol import StoryHead

# Each is also the name of an alert. The gravest come first.
TroubleKind = Literal[
    "StoreUnreachable",
    "StoreLost",
    "ServiceMissing",
    "WorkerStuck",
    "StoriesFailing",
    "RevisionsUndelivered",
    "ConsumersBehind",
    "TimelinesStale",
    "FeedsFailing",
    "StoriesIncomplete",
    "RecordsExpired",
    "AlertsFailing",
    "LanguageModelFailing",
    "ManyRejections",
    "WorkerDown",
]
TROUBLE_KINDS: tuple[TroubleKind, ...] = get_args(TroubleKind)
# With only these, readers still get current timelines.
HARMLESS = ("AlertsFailing", "LanguageModelFailing", "ManyRejections", "WorkerDown")

# Seconds until waiting work is overdue, if no live worker reports its own setting.
DEFAULT_OVERDUE_SECONDS = 60
# The floor keeps one bad record on a quiet night from counting.
REJECTED_SHARE, FEWEST_REJECTED, REJECTED_MINUTES = 0.1, 10, 10
# Consumers are behind past this many records, if Kafka does not let the wait be measured.
MAX_UNREAD = 1_000
# A message lists this many names, and counts the rest.
MAX_NAMES = 3


@dataclass(frozen=True, slots=True)
class AlertCondition:
    kind: TroubleKind
    message: str
    dismiss: str | None = None  # the name to dismiss it by, if only an operator can end it


def find_troubles(
    presence: WorkerLiveness, heads: Sequence[StoryHead], destinations: Sequence[DestinationListing]
) -> list[AlertCondition]:
    found = (
        *_workers(presence),
        *_stories(presence, heads),
        *_unfinished_follows(presence, heads),
        *_lag(presence),
        *_feeds(presence, heads),
        *_destinations(presence, destinations),
        *_language_models(presence),
        *_rejections(presence),
        *_losses(presence),
    )
    return sorted(found, key=lambda trouble: TROUBLE_KINDS.index(trouble.kind))


def failures(presence: WorkerLiveness) -> dict[str, RecentFailure]:
    return {story: failure for beat in presence.live for story, failure in beat.failing.items()}


def backlog(presence: WorkerLiveness) -> KafkaBacklog:
    """The worst backlog that any worker reports: one that keeps dying sees only short waits.

    Consumers know best which group counts: the others may not have been told its name.
    """
    groups = {
        beat.backlog.of for beat in presence.live if beat.backlog and "consuming" in beat.duties
    }
    seen = filter(None, (beat.backlog for beat in presence.live))
    counting = (each for each in seen if each.of in groups or not groups)
    own = KafkaBacklog(sum(beat.lag or 0 for beat in presence.live), None)
    return max(counting, key=lambda each: (each.waited or 0, each.records), default=own)


def polled_feeds(presence: WorkerLiveness) -> dict[str, FeedState]:
    """A feed that several workers poll fails only if it fails for them all."""
    feeds = (feed for beat in presence.live for feed in beat.feeds)
    return {feed.key: feed for feed in sorted(feeds, key=lambda feed: not feed.failing_since)}


def staleness(presence: WorkerLiveness, heads: Sequence[StoryHead]) -> float:
    """How long the oldest article has waited, in Kafka or in the store."""
    waits = (
        presence.now - (head.waiting_since or presence.now) for head in heads if head.is_listed
    )
    return max([backlog(presence).waited or 0.0, *waits])


def last_losses(presence: WorkerLiveness) -> dict[TroubleKind, float]:
    """When each kind of loss was last found; 0 if never."""
    return {
        "StoreLost": max((beat.store_lost_at or 0 for beat in presence.everyone), default=0),
        "RecordsExpired": max((beat.expired_at or 0 for beat in presence.everyone), default=0),
    }


def _workers(presence: WorkerLiveness) -> Iterator[AlertCondition]:
    for beat in presence.everyone:
        who, ago = f"{beat.role} at {beat.worker}", duration(presence.now - beat.at)
        went = f"{who} stopped {ago} ago" if beat.stopped else f"{who} has been silent for {ago}"
        stuck = [problem for problem in beat.problems if problem != LOST]
        if beat.store_error:
            yield AlertCondition(
                "StoreUnreachable", f"The store is out of reach: {beat.store_error}"
            )
        elif left := presence.missed.get(beat.worker):
            yield AlertCondition(
                "ServiceMissing", f"Nothing {_short_list(left, 'or')}: {went}", beat.worker
            )
        elif beat.worker in presence.missed:
            yield AlertCondition(
                "WorkerDown", f"The worker {went}, with no replacement", beat.worker
            )
        elif stuck and presence.states[beat.worker] == "stuck":
            yield AlertCondition("WorkerStuck", f"In {who}, {_short_list(stuck)}")


def _stories(presence: WorkerLiveness, heads: Sequence[StoryHead]) -> Iterator[AlertCondition]:
    now, failed, overdue = (
        presence.now,
        failures(presence),
        presence.now - _overdue_seconds(presence),
    )
    # A store that no longer goes with Kafka keeps its last cursors.
    expected = (
        *presence.live,
        *(beat for beat in presence.everyone if beat.worker in presence.missed),
    )
    delivers = any("delivering" in beat.duties for beat in expected)
    failing, undelivered, stale = {}, {}, {}
    for head in heads:
        failure, is_ranked = failed.get(head.story), head.counter <= head.ranked
        is_undelivered = delivers and head.revision > (head.delivered or 0)
        if is_undelivered and failure and failure.delivering:
            undelivered[head.story] = failure
        elif failure:
            failing[head.story] = failure
        elif head.is_listed and (head.waiting_since or now) < overdue:
            stale[head.story] = RecentFailure(head.waiting_since or now, "")
        elif is_undelivered and is_ranked and (head.ranked_at or now) < overdue:
            undelivered[head.story] = RecentFailure(head.ranked_at or now, "")
    kinds: list[tuple[TroubleKind, str, dict[str, RecentFailure]]] = [
        ("StoriesFailing", "Publishing has failed", failing),
        ("RevisionsUndelivered", "Revisions have not reached Kafka", undelivered),
        ("TimelinesStale", "Articles have waited to be ranked", stale),
    ]
    for kind, what, stories in kinds:
        if oldest_first := sorted(stories, key=lambda story: stories[story].since):
            first, names = stories[oldest_first[0]], _short_list(map(repr, oldest_first))
            message = f"{what} for {duration(now - first.since)} in {names}: {first.error}"
            yield AlertCondition(kind, message.removesuffix(": "))


def _lag(presence: WorkerLiveness) -> Iterator[AlertCondition]:
    unread = backlog(presence)
    records, waited = counted(unread.records, "record"), unread.waited or 0
    if waited > _overdue_seconds(presence):
        yield AlertCondition(
            "ConsumersBehind", f"Consumers are {records} and {duration(waited)} behind"
        )
    elif unread.waited is None and unread.records > MAX_UNREAD:
        yield AlertCondition("ConsumersBehind", f"Consumers are {records} behind")


def _unfinished_follows(
    presence: WorkerLiveness, heads: Sequence[StoryHead]
) -> Iterator[AlertCondition]:
    if partial := [
        repr(h.story) for h in heads if h.filling and h.filling.is_cut_short(presence.now)
    ]:
        yield AlertCondition(
            "StoriesIncomplete", f"Filling {_short_list(partial)} was cut short; follow again"
        )


def _feeds(presence: WorkerLiveness, heads: Sequence[StoryHead]) -> Iterator[AlertCondition]:
    now = presence.now
    kept = [repr(head.story) for head in heads if head.polled_feeds]
    if kept and not presence.has_server:
        yield AlertCondition(
            "ServiceMissing", f"No `serve` is there to poll the feeds of {_short_list(kept)}"
        )

    feeds = polled_feeds(presence).values()
    if failing := sorted((f.failing_since, f.feed, f.error) for f in feeds if f.failing_since):
        since, feed, error = failing[0]
        others = f" (one of {len(failing):,} that fail)" if failing[1:] else ""
        message = f"The feed {feed}{others} has failed for {duration(now - since)}: {error}"
        yield AlertCondition("FeedsFailing", message)


def _destinations(
    presence: WorkerLiveness, destinations: Sequence[DestinationListing]
) -> Iterator[AlertCondition]:
    if failing := [each for each in destinations if each.failing_since]:
        first = min(failing, key=lambda each: each.failing_since or 0)
        others = f" (one of {len(failing):,} that fail)" if failing[1:] else ""
        lasted = duration(presence.now - (first.failing_since or 0))
        message = f"Alerts to {first.name or first.to}{others} have failed for {lasted}"
        yield AlertCondition("AlertsFailing", f"{message}: {first.error}")


def _language_models(presence: WorkerLiveness) -> Iterator[AlertCondition]:
    failing = {b.llm.model: b.llm.failure for b in presence.live if b.llm and b.llm.failure}
    for failure in failing.values():
        message = (
            f"The language model has given no answer for {duration(presence.now - failure.since)}"
        )
        yield AlertCondition("LanguageModelFailing", f"{message}: {failure.error}")


def _rejections(presence: WorkerLiveness) -> Iterator[AlertCondition]:
    first = presence.now / 60 - REJECTED_MINUTES
    recent = [
        minute for beat in presence.everyone for minute in beat.minutes if minute.number > first
    ]
    rejected, read = sum(m.rejected for m in recent), sum(m.records for m in recent)
    if rejected >= FEWEST_REJECTED and rejected > REJECTED_SHARE * read:
        message = f"In the last {REJECTED_MINUTES} min, {rejected:,} of {read:,} records"
        yield AlertCondition("ManyRejections", f"{message} were rejected")


def _losses(presence: WorkerLiveness) -> Iterator[AlertCondition]:
    """A loss is reported for an hour or until dismissed: only an operator knows it is repaired."""
    what = {
        "StoreLost": "The store was emptied or went back",
        "RecordsExpired": "Kafka was found to have deleted unread records",
    }
    for kind, at in last_losses(presence).items():
        if at > max(presence.now - HOUR, presence.dismissed.get(kind, 0)):
            yield AlertCondition(kind, f"{what[kind]} {duration(presence.now - at)} ago", kind)


def _overdue_seconds(presence: WorkerLiveness) -> float:
    return max((beat.patience for beat in presence.live), default=0) or DEFAULT_OVERDUE_SECONDS


def _short_list(names: Iterable[str], conjunction: str = "and") -> str:
    every = list(names)
    *first, last = (
        every
        if len(every) <= MAX_NAMES
        else [*every[:MAX_NAMES], f"{len(every) - MAX_NAMES:,} more"]
    )
    return f"{', '.join(first)} {conjunction} {last}" if first else last
