"""What is wrong. The headline of /ops, its JSON and the alert rules all rest on this one list."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from storysofar.consumers.monitoring.worker_presence import WorkerPresence
from storysofar.formats.display_text import counted, duration
from storysofar.state.heartbeat import HOUR, LOST, FeedState, KafkaBacklog, RecentFailure
from storysofar.state.store import StoryHead

# Each is also the name of an alert. The gravest come first.
Kind = Literal[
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
    "ManyRejections",
    "WorkerDown",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
# With only these, what can be used still reaches readers on time.
HARMLESS = ("ManyRejections", "WorkerDown")

# Seconds that work may wait when no worker is there to say.
PATIENCE = 60
# The floor keeps one bad record on a quiet night from counting.
REJECTED_SHARE, FEWEST_REJECTED, REJECTED_MINUTES = 0.1, 10, 10
# Stands in for how long records have waited, where Kafka does not let that be measured.
MOST_UNREAD = 1_000
NAMED = 3


@dataclass(frozen=True, slots=True)
class Trouble:
    kind: Kind
    message: str
    dismiss: str | None = None  # the name to dismiss it by, if only an operator can end it


def find_troubles(roll: WorkerPresence, heads: Sequence[StoryHead]) -> list[Trouble]:
    found = (
        *_workers(roll),
        *_stories(roll, heads),
        *_fillings(roll, heads),
        *_lag(roll),
        *_feeds(roll, heads),
        *_rejections(roll),
        *_losses(roll),
    )
    return sorted(found, key=lambda trouble: KINDS.index(trouble.kind))


def failures(roll: WorkerPresence) -> dict[str, RecentFailure]:
    return {story: failure for beat in roll.live for story, failure in beat.failing.items()}


def backlog(roll: WorkerPresence) -> KafkaBacklog:
    """The longest wait that any has seen, since a consumer that keeps dying sees only short ones.

    Consumers know best which group counts: the others may not have been told its name.
    """
    groups = {beat.backlog.of for beat in roll.live if beat.backlog and "consuming" in beat.duties}
    seen = filter(None, (beat.backlog for beat in roll.live))
    counting = (each for each in seen if each.of in groups or not groups)
    own = KafkaBacklog(sum(beat.lag or 0 for beat in roll.live), None)
    return max(counting, key=lambda each: (each.waited or 0, each.records), default=own)


def polled_feeds(roll: WorkerPresence) -> dict[str, FeedState]:
    """A feed that several workers poll fails only if it fails for them all."""
    feeds = (feed for beat in roll.live for feed in beat.feeds)
    return {feed.key: feed for feed in sorted(feeds, key=lambda feed: not feed.failing_since)}


def staleness(roll: WorkerPresence, heads: Sequence[StoryHead]) -> float:
    """How long the oldest article has waited, in Kafka or in the store."""
    waits = (roll.now - (head.waiting_since or roll.now) for head in heads if head.is_listed)
    return max([backlog(roll).waited or 0.0, *waits])


def last_losses(roll: WorkerPresence) -> dict[Kind, float]:
    """When each kind of loss was last found; 0 if never."""
    return {
        "StoreLost": max((beat.store_lost_at or 0 for beat in roll.everyone), default=0),
        "RecordsExpired": max((beat.expired_at or 0 for beat in roll.everyone), default=0),
    }


def _workers(roll: WorkerPresence) -> Iterator[Trouble]:
    for beat in roll.everyone:
        who, ago = f"{beat.role} at {beat.worker}", duration(roll.now - beat.at)
        went = f"{who} stopped {ago} ago" if beat.stopped else f"{who} has been silent for {ago}"
        stuck = [problem for problem in beat.problems if problem != LOST]
        if beat.store_error:
            yield Trouble("StoreUnreachable", f"The store is out of reach: {beat.store_error}")
        elif left := roll.missed.get(beat.worker):
            yield Trouble("ServiceMissing", f"Nothing {_some(left, 'or')}: {went}", beat.worker)
        elif beat.worker in roll.missed:
            yield Trouble("WorkerDown", f"The worker {went}, with no replacement", beat.worker)
        elif stuck and roll.states[beat.worker] == "stuck":
            yield Trouble("WorkerStuck", f"In {who}, {_some(stuck)}")


def _stories(roll: WorkerPresence, heads: Sequence[StoryHead]) -> Iterator[Trouble]:
    now, failed, overdue = roll.now, failures(roll), roll.now - _patience(roll)
    # A store that no longer goes with Kafka keeps its last cursors.
    expected = (*roll.live, *(beat for beat in roll.everyone if beat.worker in roll.missed))
    delivers = any("delivering" in beat.duties for beat in expected)
    failing, held, stale = {}, {}, {}
    for head in heads:
        failure, is_ranked = failed.get(head.story), head.counter <= head.ranked
        is_undelivered = delivers and head.revision > (head.delivered or 0)
        if is_undelivered and failure and failure.delivering:
            held[head.story] = failure
        elif failure:
            failing[head.story] = failure
        elif head.is_listed and (head.waiting_since or now) < overdue:
            stale[head.story] = RecentFailure(head.waiting_since or now, "")
        elif is_undelivered and is_ranked and (head.ranked_at or now) < overdue:
            held[head.story] = RecentFailure(head.ranked_at or now, "")
    kinds: list[tuple[Kind, str, dict[str, RecentFailure]]] = [
        ("StoriesFailing", "Publishing has failed", failing),
        ("RevisionsUndelivered", "Revisions have not reached Kafka", held),
        ("TimelinesStale", "Articles have waited to be ranked", stale),
    ]
    for kind, what, stories in kinds:
        if oldest_first := sorted(stories, key=lambda story: stories[story].since):
            first, names = stories[oldest_first[0]], _some(map(repr, oldest_first))
            message = f"{what} for {duration(now - first.since)} in {names}: {first.error}"
            yield Trouble(kind, message.removesuffix(": "))


def _lag(roll: WorkerPresence) -> Iterator[Trouble]:
    unread = backlog(roll)
    records, waited = counted(unread.records, "record"), unread.waited or 0
    if waited > _patience(roll):
        yield Trouble("ConsumersBehind", f"Consumers are {records} and {duration(waited)} behind")
    elif unread.waited is None and unread.records > MOST_UNREAD:
        yield Trouble("ConsumersBehind", f"Consumers are {records} behind")


def _fillings(roll: WorkerPresence, heads: Sequence[StoryHead]) -> Iterator[Trouble]:
    if partial := [repr(h.story) for h in heads if h.filling and h.filling.is_cut_short(roll.now)]:
        yield Trouble("StoriesIncomplete", f"Filling {_some(partial)} was cut short; follow again")


def _feeds(roll: WorkerPresence, heads: Sequence[StoryHead]) -> Iterator[Trouble]:
    now = roll.now
    kept = [repr(head.story) for head in heads if head.polled_feeds]
    if kept and not roll.is_served:
        yield Trouble("ServiceMissing", f"No `serve` is there to poll the feeds of {_some(kept)}")

    feeds = polled_feeds(roll).values()
    if failing := sorted((f.failing_since, f.feed, f.error) for f in feeds if f.failing_since):
        since, feed, error = failing[0]
        others = f" (one of {len(failing):,} that fail)" if failing[1:] else ""
        message = f"The feed {feed}{others} has failed for {duration(now - since)}: {error}"
        yield Trouble("FeedsFailing", message)


def _rejections(roll: WorkerPresence) -> Iterator[Trouble]:
    first = roll.now / 60 - REJECTED_MINUTES
    recent = [minute for beat in roll.everyone for minute in beat.minutes if minute.number > first]
    rejected, read = sum(m.rejected for m in recent), sum(m.records for m in recent)
    if rejected >= FEWEST_REJECTED and rejected > REJECTED_SHARE * read:
        message = f"In the last {REJECTED_MINUTES} min, {rejected:,} of {read:,} records"
        yield Trouble("ManyRejections", f"{message} were rejected")


def _losses(roll: WorkerPresence) -> Iterator[Trouble]:
    """They are over at once, and only an operator can know that what was lost has been restored."""
    what = {
        "StoreLost": "The store was emptied or went back",
        "RecordsExpired": "Kafka was found to have deleted unread records",
    }
    for kind, at in last_losses(roll).items():
        if at > max(roll.now - HOUR, roll.dismissed.get(kind, 0)):
            yield Trouble(kind, f"{what[kind]} {duration(roll.now - at)} ago", kind)


def _patience(roll: WorkerPresence) -> float:
    return max((beat.patience for beat in roll.live), default=0) or PATIENCE


def _some(names: Iterable[str], conjunction: str = "and") -> str:
    every = list(names)
    *first, last = (
        every if len(every) <= NAMED else [*every[:NAMED], f"{len(every) - NAMED:,} more"]
    )
    return f"{', '.join(first)} {conjunction} {last}" if first else last
