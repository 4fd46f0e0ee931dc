"""Membership of a consumer group: each batch is handled at least once, then committed."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from kafka import OffsetAndMetadata
from kafka import errors as kafka_errors
from kafka.coordinator.assignors.range import RangePartitionAssignor

from storysofar.consumers.kafka.clients import (
    TIMEOUT_MS,
    create_topics,
    open_consumer,
    partitions_of,
)
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.backoff import retry_during_outage
from storysofar.engine.domain.errors import Unavailable

# A batch is whatever has come since the last, so it grows under load, up to a few seconds' work.
MAX_BATCH = 500
POLL_MS = 200
LAG_SECONDS = 2

_log = logging.getLogger("storysofar")


class PartitionAssignor(RangePartitionAssignor):  # type: ignore[misc]
    """The range assignor, which also records what the last rebalance gave this member."""

    # Its partitions, and the total. The total comes from the leader, so that all members agree.
    assigned: tuple[frozenset[int], int] | None = None
    _missed_a_topic = False

    def assign(self, cluster: Any, members: Any) -> Any:
        topics = {topic for member in members for topic in member.metadata.topics}
        self._missed_a_topic = not all(map(cluster.partitions_for_topic, topics))
        assignments = super().assign(cluster, members)
        for member in members:
            known = map(cluster.partitions_for_topic, member.metadata.topics)
            assignments[member.member_id].user_data = b"%d" % sum(map(len, filter(None, known)))
        return assignments

    def on_assignment(self, assignment: Any, generation: int) -> None:
        numbers = frozenset(each.partition for each in assignment.partitions())
        self.assigned = numbers, int(assignment.user_data or 0)

    def check(self) -> None:
        """Raise if the leader had not heard of a topic: the group would never get its records."""
        if self._missed_a_topic:
            raise Unavailable("the group was formed before Kafka had listed the topic")


@contextmanager
def join_group(
    settings: KafkaSettings, group: str, topics: Sequence[str], start: str = "earliest"
) -> Iterator[tuple[Any, PartitionAssignor]]:
    assignor, session_ms = PartitionAssignor(), int(settings.session_timeout * 1000)
    with open_consumer(
        settings,
        start,
        group_id=group,
        partition_assignment_strategy=[assignor],
        session_timeout_ms=session_ms,
        heartbeat_interval_ms=session_ms // 10,
    ) as consumer:
        consumer.subscribe(topics)
        yield consumer, assignor


class ConsumerGroupMember:
    def __init__(
        self,
        settings: KafkaSettings,
        topics: Sequence[str],
        monitor: ProcessMonitor,
        stop: threading.Event,
        handle: Callable[[Sequence[Any]], None],
        caught_up: Callable[[float], None] = lambda _: None,
    ) -> None:
        """`caught_up` is called with a time by which this member had handled every record."""
        self._settings, self._topics, self._monitor, self._stop = settings, topics, monitor, stop
        self._handle, self._caught_up = handle, caught_up
        self._committed: dict[Any, int] = {}

    def run(self) -> None:
        """Consume until asked to stop, then finish the batch and leave the group."""
        self._monitor.progress("consuming")
        retry_during_outage(self._consume, self._stop)

    def _consume(self) -> None:
        settings = self._settings
        create_topics(settings, *self._topics, settings.rejected_topic)
        with join_group(settings, settings.group, self._topics) as (consumer, assignor):
            self._partitions(consumer)
            _log.info(
                "consuming", extra={"topics": ",".join(self._topics), "group": settings.group}
            )
            measured = 0.0
            while not self._stop.is_set():
                assignor.check()
                polled = consumer.poll(POLL_MS, MAX_BATCH)
                # Past any transactions' markers, which would later look like expired records.
                moved = {
                    p: n for p, n in _positions(consumer).items() if n != self._committed.get(p)
                }
                for partition, position in moved.items():
                    first = polled[partition][0].offset if partition in polled else position
                    if first != self._committed.get(partition, 0):
                        self._notice_expiry(consumer, partition, first)
                if records := [record for each in polled.values() for record in each]:
                    retry_during_outage(
                        partial(self._handle_or_report_lag, consumer, records), self._stop
                    )
                if moved and _commit(consumer, moved):
                    self._committed |= moved
                if time.monotonic() - measured > LAG_SECONDS:
                    self._report_lag(consumer)
                    measured = time.monotonic()

    def _handle_or_report_lag(self, consumer: Any, records: Sequence[Any]) -> None:
        try:
            self._handle(records)
        except Unavailable:
            # The backlog grows while we wait, and that is when someone is watching it.
            with suppress(kafka_errors.KafkaError, Unavailable):
                self._monitor.set_lag(len(records) + sum(filter(None, self._lags(consumer))))
            raise

    def _report_lag(self, consumer: Any) -> None:
        """This also detects an outage, which an empty poll does not."""
        now, lags = time.time(), self._lags(consumer)
        self._monitor.set_lag(sum(filter(None, lags)))
        self._monitor.progress("consuming")
        if set(lags) == {0}:
            self._caught_up(now)

    def _lags(self, consumer: Any) -> list[int | None]:
        """The unread records of each partition; None for one that is not ours."""
        ends = consumer.end_offsets(self._partitions(consumer), TIMEOUT_MS)
        positions = _positions(consumer)
        return [max(ends[p] - positions[p], 0) if p in positions else None for p in ends]

    def _partitions(self, consumer: Any) -> list[Any]:
        return [each for topic in self._topics for each in partitions_of(consumer, topic)]

    def _notice_expiry(self, consumer: Any, partition: Any, first: int) -> None:
        """Report records that Kafka deleted before we read them. The client skips them silently."""
        saved = consumer.committed(partition, timeout_ms=TIMEOUT_MS)
        oldest = consumer.beginning_offsets([partition], TIMEOUT_MS)[partition]
        if saved is not None and saved < oldest <= first:
            self._monitor.records_expired(oldest - saved)
            facts = {"partition": partition.partition, "records": oldest - saved}
            _log.error("records expired before they were read", extra=facts)


def _commit(consumer: Any, positions: dict[Any, int]) -> bool:
    offsets = {partition: OffsetAndMetadata(n, "", -1) for partition, n in positions.items()}
    # If the group has moved on, the batch comes again, and counts as duplicates.
    with suppress(kafka_errors.CommitFailedError, kafka_errors.RebalanceInProgressError):
        consumer.commit(offsets, timeout_ms=TIMEOUT_MS)
        return True
    return False


def _positions(consumer: Any) -> dict[Any, int]:
    positions = {}
    for partition in consumer.assignment():
        with suppress(kafka_errors.IllegalStateError, KeyError):  # Just lost in a rebalance.
            if (position := consumer.position(partition, timeout_ms=POLL_MS)) is not None:
                positions[partition] = position
    return positions
