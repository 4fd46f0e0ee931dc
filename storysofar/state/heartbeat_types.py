"""The types of a heartbeat: the status that each long-running process writes to the store."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

HEARTBEAT_SECONDS = 5
HOUR = 60 * 60
# The only problem that a worker reports other than stuck work.
LOST = "the store was emptied or went back"

Duty = Literal["publishing", "delivering", "consuming", "serving"]


class MinuteCounts(NamedTuple):
    number: int  # minutes since the epoch
    articles: int = 0  # accepted, updated or retracted
    records: int = 0
    rejected: int = 0
    staleness: float = 0.0  # the longest that an article was seen to wait, in seconds


def with_minute(minutes: Sequence[MinuteCounts], new: MinuteCounts) -> tuple[MinuteCounts, ...]:
    """Return the last hour's counts, with these figures added to their minute."""
    if not minutes or (old := minutes[-1]).number != new.number:
        return (*minutes, new)[-HOUR // 60 :]
    counts = old.articles + new.articles, old.records + new.records, old.rejected + new.rejected
    return (*minutes[:-1], MinuteCounts(new.number, *counts, max(old.staleness, new.staleness)))


@dataclass(frozen=True, slots=True)
class RecentFailure:
    since: float
    error: str  # the latest
    delivering: bool = False  # the story was ranked, and only its delivery failed


@dataclass(frozen=True, slots=True)
class KafkaBacklog:
    """What the whole consumer group has yet to read."""

    records: int
    waited: float | None  # seconds since the oldest of them was first seen, when last measured
    of: str = ""  # the consumer group and topics that were measured


@dataclass(frozen=True, slots=True)
class FeedState:
    key: str  # the same in every process that polls this feed
    feed: str  # its address, less any secret
    story: str
    stored: bool  # it is in the store, and not in this process's settings
    succeeded_at: float | None = None
    failed_at: float | None = None
    error: str = ""  # of the last poll that failed
    failing_since: float | None = None


@dataclass(frozen=True, slots=True)
class LlmState:
    """How a scheduler is getting on with its language model."""

    model: str
    daily_tokens: int
    waiting: int = 0  # lines that have an open question
    failure: RecentFailure | None = None


@dataclass(frozen=True, slots=True)
class Heartbeat:
    worker: str
    role: str
    at: float
    started: float = 0.0
    stopped: bool = False  # it shut down cleanly, and did not crash
    duties: tuple[str, ...] = ()  # a newer release may have more kinds of `Duty`
    patience: float = 0.0  # for how many seconds its settings let work wait
    problems: tuple[str, ...] = ()
    store_error: str = ""  # why its last heartbeat could not be stored
    outage: tuple[float, float] | None = None  # the last period in which no heartbeat was stored
    failing: dict[str, RecentFailure] = field(default_factory=dict)  # by story
    feeds: tuple[FeedState, ...] = ()
    lag: int | None = None  # records not yet consumed, in the partitions that it holds
    backlog: KafkaBacklog | None = None
    llm: LlmState | None = None
    # Over the last minute:
    articles_per_second: float = 0.0
    days_per_second: float = 0.0
    delays: tuple[float, ...] = ()  # a sample of seconds from arrival to publication
    minutes: tuple[MinuteCounts, ...] = ()  # of the last hour
    # When it last found the store emptied or gone back, and records that Kafka deleted unread.
    store_lost_at: float | None = None
    expired_at: float | None = None
