"""Schedulers share the stories by joining a consumer group on the timelines topic.

Each takes the stories whose revisions go to its partitions. Two may safely rank one story, while a
story that none ranks goes stale, so a scheduler that has no word from the group takes them all.
"""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from kafka.errors import IllegalStateError
from kafka.partitioner import murmur2

from storysofar.consumers.kafka.clients import TIMEOUT_MS, create_topics, partitions_of
from storysofar.consumers.kafka.consumer_group import POLL_MS, join_group
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.backoff import Backoff

# An empty poll does not reveal an outage, so the broker is asked for offsets this often.
PROBE_SECONDS = 2

_log = logging.getLogger("storysofar")


@dataclass(frozen=True, slots=True)
class PartitionShare:
    """Some of the topic's `total` partitions. With a total of 0, it stands for all of them."""

    partitions: frozenset[int] = frozenset()
    total: int = 0

    def has_partition(self, number: int) -> bool:
        return not self.total or number in self.partitions

    def __contains__(self, story: str) -> bool:
        return not self.total or partition_of(story.encode(), self.total) in self.partitions


ALL_PARTITIONS = PartitionShare()


# Each tick asks this about every story several times, and the hash is written in Python.
@lru_cache(maxsize=65_536)
def partition_of(key: bytes, partitions: int) -> int:
    """The partition that a producer sends this key to."""
    return (int(murmur2(key)) & 0x7FFFFFFF) % partitions


class SchedulerGroup:
    def __init__(
        self, settings: KafkaSettings, monitor: ProcessMonitor, stop: threading.Event
    ) -> None:
        self._settings, self._monitor, self._stop = settings, monitor, stop
        self._outage = Backoff()
        self.share = ALL_PARTITIONS

    def owns(self, story: str) -> bool:
        return story in self.share

    def run(self) -> None:
        """Stay in the group until asked to stop, but leave it while publishing is stuck."""
        while not self._stop.is_set():
            try:
                if self._can_publish():
                    self._take_part()
            except Exception as error:  # Even a broker that forbids the group stops no ranking.
                _log.warning("not sharing", extra={"error": str(error)})
            if not self._stop.is_set():
                self._set_share(ALL_PARTITIONS)
                self._stop.wait(self._outage.failed())

    def _can_publish(self) -> bool:
        return not self._stop.is_set() and not self._monitor.is_stuck("publishing")

    def _take_part(self) -> None:
        settings, topic = self._settings, self._settings.timelines_topic
        create_topics(settings, topic)
        with join_group(settings, f"{settings.group}-schedulers", [topic], "latest") as member:
            (consumer, assignor), probed = member, time.monotonic()
            partitions_of(consumer, topic)
            while self._can_publish():
                assignor.check()
                consumer.poll(POLL_MS)
                if assignor.assigned:
                    self._set_share(PartitionShare(*assignor.assigned))
                    self._outage.succeeded()
                if time.monotonic() - probed > PROBE_SECONDS:
                    consumer.end_offsets(partitions_of(consumer, topic), TIMEOUT_MS)
                    probed = time.monotonic()
                with suppress(KeyError, IllegalStateError):  # Just lost in a rebalance.
                    consumer.pause(*consumer.assignment())  # Their records are not wanted.

    def _set_share(self, share: PartitionShare) -> None:
        if share != self.share:
            self.share = share
            partitions = ",".join(map(str, sorted(share.partitions))) if share.total else "all"
            _log.info("sharing", extra={"partitions": partitions})
