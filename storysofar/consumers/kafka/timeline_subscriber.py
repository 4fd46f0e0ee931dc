"""Subscribing to one story on the timelines topic."""

import threading
from collections.abc import Callable
from contextlib import suppress

import msgspec

from storysofar.consumers.kafka.clients import (
    TIMEOUT_MS,
    create_topics,
    open_consumer,
    partitions_of,
)
from storysofar.consumers.kafka.consumer_group import POLL_MS
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.scheduling.backoff import retry_during_outage
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state import codec


def subscribe(
    settings: KafkaSettings,
    story: str,
    show: Callable[[Timeline], None],
    stop: threading.Event,
    *,
    history: bool = False,
) -> None:
    """Show the story's newest revision, or with `history` all that are kept, then each new one."""
    create_topics(settings, topic := settings.timelines_topic)
    last_shown = 0

    def read() -> None:
        nonlocal last_shown
        with open_consumer(settings) as consumer:
            consumer.assign(partitions := partitions_of(consumer, topic))
            unread_ends = (
                {} if history or last_shown else consumer.end_offsets(partitions, TIMEOUT_MS)
            )
            received: list[Timeline] = []
            while not stop.is_set():
                if len(grown := partitions_of(consumer, topic)) > len(partitions):
                    consumer.assign(partitions := grown)  # The story may move to a new one.
                for records in consumer.poll(POLL_MS).values():
                    for record in records:
                        if record.key == story.encode() and record.value:
                            with suppress(msgspec.DecodeError):
                                received.append(codec.timeline(record.value))
                if unread_ends:
                    received = sorted(received, key=lambda timeline: timeline.revision)[-1:]
                    unread_ends = {
                        p: n
                        for p, n in unread_ends.items()
                        if (consumer.position(p, TIMEOUT_MS) or 0) < n
                    }
                if not unread_ends:
                    for timeline in received:
                        if timeline.revision > last_shown:  # One may come again, even late.
                            last_shown = timeline.revision
                            show(timeline)
                    received.clear()

    retry_during_outage(read, stop)
