"""How far the whole consumer group is behind. It is measured from outside, so a dead one counts."""

import logging
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import Any

from kafka import IsolationLevel, OffsetSpec, TopicPartition

from storysofar.consumers.jobs import PeriodicJobs
from storysofar.consumers.kafka.clients import TIMEOUT_MS, open_admin
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.scheduling.backoff import Backoff
from storysofar.engine.domain.errors import StorysofarError
from storysofar.state.heartbeat import KafkaBacklog

EVERY_SECONDS = 2
# Past this many sightings the newest is replaced, which can only understate a wait.
MOST_SIGHTINGS = 2_000

Offsets = Mapping[Any, int]


def watch_backlog(settings: KafkaSettings, monitor: Monitor, stop: threading.Event) -> None:
    """No work depends on it, so even a broker that refuses to tell is only logged."""
    sightings: deque[tuple[float, Offsets]] = deque()  # when the topics were seen to end where
    topics = sorted({settings.articles_topic, *settings.newswires})
    backoff = Backoff(EVERY_SECONDS, 60)
    connection = ExitStack()
    admin: Any = None

    def measure() -> float:
        nonlocal admin
        try:
            opening = open_admin(settings, request_timeout_ms=TIMEOUT_MS)
            admin = admin or connection.enter_context(opening)
            records, waited = _unread(sightings, *_offsets(admin, settings.group, topics))
        except Exception as error:
            logging.getLogger("storysofar").warning("lag unknown", extra={"error": str(error)})
            monitor.backlogged(None)
            admin = None
            with suppress(StorysofarError):
                connection.close()
            return backoff.failed()
        monitor.backlogged(KafkaBacklog(records, waited, " ".join([settings.group, *topics])))
        backoff.succeeded()
        return EVERY_SECONDS

    with suppress(StorysofarError), connection:
        PeriodicJobs(stop).run(measure)


def _unread(
    sightings: deque[tuple[float, Offsets]], read: Offsets, ends: Offsets
) -> tuple[int, float]:
    """How many records, and for how long the oldest of them has been seen."""

    def unread(until: Offsets) -> int:
        return sum(max(min(until.get(p, 0), end) - read[p], 0) for p, end in ends.items())

    if len(sightings) == MOST_SIGHTINGS:
        sightings.pop()
    sightings.append((now := time.monotonic(), ends))
    while sightings and not unread(sightings[0][1]):
        sightings.popleft()
    return unread(ends), now - sightings[0][0] if sightings else 0


def _offsets(admin: Any, group: str, topics: list[str]) -> tuple[Offsets, Offsets]:
    """For each partition, where the group has read to and where it ends."""
    partitions = [
        TopicPartition(topic["name"], each["partition_index"])
        for topic in admin.describe_topics(topics)
        for each in topic["partitions"]
    ]
    if not partitions:
        return {}, {}
    starts, ends = (
        admin.list_partition_offsets(
            dict.fromkeys(partitions, spec), IsolationLevel.READ_COMMITTED, TIMEOUT_MS
        )
        for spec in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
    )
    saved = admin.list_group_offsets({group: partitions})[group]
    read = {p: max(starts[p].offset, saved[p].offset if p in saved else 0) for p in partitions}
    return read, {p: ends[p].offset for p in partitions}
