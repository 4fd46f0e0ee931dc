"""Measuring the consumer group's backlog from its offsets, so that dead consumers count too."""

import logging
import threading
import time
from collections import deque
from collections.abc import Mapping
from typing import Any

from kafka import IsolationLevel, OffsetSpec, TopicPartition

from storysofar.consumers.kafka.clients import TIMEOUT_MS, open_admin
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.backoff import Backoff
from storysofar.state.heartbeat_types import KafkaBacklog

EVERY_SECONDS = 2
# Past this many samples the newest is replaced, which can only understate a wait.
MAX_SAMPLES = 2_000

Offsets = Mapping[Any, int]


def watch_backlog(settings: KafkaSettings, monitor: ProcessMonitor, stop: threading.Event) -> None:
    """Report the backlog to `monitor` until `stop`. No work depends on it, so errors are logged."""
    samples: deque[tuple[float, Offsets]] = deque()  # times, with the topics' end offsets then
    topics = settings.consumed_topics
    measured = " ".join([settings.group, *topics])
    backoff = Backoff(EVERY_SECONDS, 60)
    while not stop.is_set():
        try:
            with open_admin(settings, request_timeout_ms=TIMEOUT_MS) as admin:
                while not stop.is_set():
                    records, waited = _unread(samples, *_offsets(admin, settings.group, topics))
                    monitor.backlog = KafkaBacklog(records, waited, measured)
                    backoff.succeeded()
                    stop.wait(EVERY_SECONDS)
        except Exception as error:
            logging.getLogger("storysofar").warning("lag unknown", extra={"error": str(error)})
            monitor.backlog = None
            stop.wait(backoff.failed())


def _unread(
    samples: deque[tuple[float, Offsets]], read: Offsets, ends: Offsets
) -> tuple[int, float]:
    """Add a sample. Returns the count of unread records, and the seconds the oldest has waited."""

    def unread(until: Offsets) -> int:
        return sum(max(min(until.get(p, 0), end) - read[p], 0) for p, end in ends.items())

    if len(samples) == MAX_SAMPLES:
        samples.pop()
    samples.append((now := time.monotonic(), ends))
    while samples and not unread(samples[0][1]):
        samples.popleft()
    return unread(ends), now - samples[0][0] if samples else 0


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
