"""Delivering revisions to the timelines topic, and keeping each story's last record current."""

import logging
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

from storysofar.consumers.kafka.clients import (
    TIMEOUT_MS,
    create_topics,
    open_consumer,
    partitions_of,
    translating_errors,
)
from storysofar.consumers.kafka.compaction_tracker import CompactionTracker, limit_compaction_lag
from storysofar.consumers.kafka.rejection_writer import set_aside
from storysofar.consumers.kafka.scheduler_group import ALL_PARTITIONS, PartitionShare, partition_of
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.kafka.topic_producer import Message, TopicProducer
from storysofar.consumers.scheduling.backoff import Backoff
from storysofar.consumers.scheduling.data_loss_detection import continue_numbering_after
from storysofar.consumers.stories.story_management import is_name
from storysofar.engine.domain.errors import Unavailable
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state import codec
from storysofar.state.store_protocol import Store, StoryHead

POLL_MS = 50
# Polls in one round, which bounds the round however much there is to catch up on.
MAX_POLLS = 50

_log = logging.getLogger("storysofar")


@dataclass(slots=True)
class _HighestRevision:
    """A story's highest revision on the topic."""

    number: int
    checksum: int
    at: float
    is_reused: bool = False  # its number came again on other content, which subscribers ignore


class RevisionDelivery:
    def __init__(
        self, store: Store, settings: KafkaSettings, lost: Callable[[str], object] = lambda _: None
    ) -> None:
        """`lost` is called whenever the topic has a revision that the store lacks."""
        self._store, self._settings, self._lost = store, settings, lost
        self._sender = TopicProducer(settings, settings.timelines_topic)
        self._rejected = TopicProducer(settings, settings.rejected_topic)
        self._reading = ExitStack()
        self._consumer: Any = None
        self._partitions, self._compaction = 0, CompactionTracker(0)
        self._outage = Backoff()
        self._last: dict[bytes | None, int] = {}  # the revision in each story's last record
        self._highest: dict[bytes, _HighestRevision] = {}
        self._refused: dict[str | None, int] = {}

    def deliver(self, revisions: Sequence[Timeline]) -> None:
        # One at a time: a subscriber drops a revision that its successor overtakes.
        for timeline in revisions:
            story, message = str(timeline.story), _message(timeline)
            if self._sender.send([message]):
                rejection = Rejection(
                    f"revision {timeline.revision} of {story}",
                    f"at {len(message.value):,} bytes it is too large for the timelines topic; "
                    "shorten the story or raise the topic's max.message.bytes",
                )
                _log.error(
                    "rejected", extra={"origin": rejection.origin, "reason": rejection.reason}
                )
                set_aside(self._rejected, [(rejection, message)])
                self._refused[story] = timeline.revision

    def repair(self, share: PartitionShare = ALL_PARTITIONS) -> None:
        """Send a story's newest revision again if its last record is older, or missing.

        Compaction keeps a story's final record, which is stale if a lagging scheduler wrote it.
        """
        if self._outage.waiting:
            return
        try:
            with translating_errors():
                self._repair(share)
            self._outage.succeeded()
        except Unavailable as error:
            _log.warning("outage", extra={"error": str(error), "retry_in": self._outage.failed()})
            self._stop_reading()

    def close(self) -> None:
        self._stop_reading()
        self._sender.close()
        self._rejected.close()

    def _repair(self, share: PartitionShare) -> None:
        # The cursors are read first: whatever they count as delivered is on the topic by now.
        heads = {head.story: head for head in self._store.heads()}
        own = (head for head in heads.values() if head.story in share)
        delivered = {head.story: head.revision for head in own if head.delivered == head.revision}
        if not self._catch_up(share):
            return
        for key, highest in self._highest.items():
            story = key.decode(errors="surrogateescape")
            # Read again before it is believed, since the story may have moved on meanwhile.
            if _store_is_behind(heads.get(story) or StoryHead(story), highest) and is_name(story):
                self._continue_numbering(story, highest)
        for story, revision in delivered.items():
            if max(self._last.get(story.encode(), 0), self._refused.get(story, 0)) < revision:
                _log.warning("sending again", extra={"story": story, "revision": revision})
                self.deliver(self._store.revisions(story, revision, revision))
        for partition, key in set(self._compaction.due(time.time())):
            head = heads.get(key.decode(errors="surrogateescape")) if key else None
            if head and key in self._highest:
                self._resend_for_compaction(head, partition)

    def _resend_for_compaction(self, head: StoryHead, partition: int) -> None:
        """Send the newest revision again, and an empty one to a partition that the story left."""
        story, key, revision = head.story, head.story.encode(), head.revision
        if head.delivered == revision >= self._highest[key].number + self._highest[key].is_reused:
            if self._refused.get(story) != revision:
                self.deliver(self._store.revisions(story, revision, revision))
            if partition != partition_of(key, self._partitions):
                self._sender.send([replace(_message(Timeline(story=story)), partition=partition)])

    def _continue_numbering(self, story: str, highest: _HighestRevision) -> None:
        if _store_is_behind(self._store.head(story), highest):
            self._lost(
                f"the topic has a revision {highest.number} of {story!r} that the store lacks"
            )
            continue_numbering_after(
                self._store, story, highest.number, 0 if highest.is_reused else highest.at
            )

    def _catch_up(self, share: PartitionShare) -> bool:
        """Read on in the share's partitions. Returns whether it reached their ends."""
        topic = self._settings.timelines_topic
        if not self._consumer:
            create_topics(self._settings, topic)
            self._compaction = CompactionTracker(limit_compaction_lag(self._settings))
            self._consumer = self._reading.enter_context(open_consumer(self._settings))
        consumer = self._consumer
        every = partitions_of(consumer, topic)
        if self._partitions not in (0, len(every)):  # What was read may now be out of place.
            self._stop_reading()
            self._sender.close()  # It would go on by the old count for minutes.
            return False
        self._partitions = len(every)
        partitions = [each for each in every if share.has_partition(each.partition)]
        if not partitions or share.total not in (0, len(every)):  # The topic has just grown.
            return False
        if set(partitions) != consumer.assignment():
            consumer.assign(partitions)
        ends = consumer.end_offsets(partitions, TIMEOUT_MS)
        for _ in range(MAX_POLLS):
            if all((consumer.position(p, TIMEOUT_MS) or 0) >= end for p, end in ends.items()):
                return True
            for records in consumer.poll(POLL_MS).values():
                for record in records:
                    self._note(record)
        return False

    def _note(self, record: Any) -> None:
        header = dict(record.headers).get("revision") or b""
        number = int(header) if header.isdigit() and len(header) < 13 else 0
        is_home = record.partition == partition_of(record.key or b"", self._partitions)
        self._compaction.note(record, is_stranded=bool(number) and not is_home)
        if is_home:
            self._last[record.key] = number
        if not (number and record.key and record.value):
            return
        checksum, highest = zlib.crc32(record.value), self._highest.get(record.key)
        if not highest or number > highest.number:
            self._highest[record.key] = _HighestRevision(number, checksum, record.timestamp / 1000)
        elif number == highest.number and checksum != highest.checksum:
            highest.is_reused = True

    def _stop_reading(self) -> None:
        self._reading.close()
        self._consumer, self._partitions = None, 0
        self._last.clear()
        self._highest.clear()


def _message(timeline: Timeline) -> Message:
    header = "revision", b"%d" % timeline.revision
    return Message(str(timeline.story).encode(), codec.encode(timeline), (header,))


def _store_is_behind(head: StoryHead, highest: _HighestRevision) -> bool:
    is_short = head.revision < highest.number + highest.is_reused
    return is_short and head.revision_floor <= highest.number
