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
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.scheduling.backoff import persist
from storysofar.engine.domain.timeline import Timeline
from storysofar.state import codec

POLL_MS = 200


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
    seen = 0

    def read() -> None:
        nonlocal seen
        with open_consumer(settings) as consumer:
            consumer.assign(partitions := partitions_of(consumer, topic))
            past = {} if history or seen else consumer.end_offsets(partitions, TIMEOUT_MS)
            held: list[Timeline] = []
            while not stop.is_set():
                if len(every := partitions_of(consumer, topic)) > len(partitions):
                    consumer.assign(partitions := every)  # The story may move to a new one.
                for records in consumer.poll(POLL_MS).values():
                    for record in records:
                        if record.key == story.encode() and record.value:
                            with suppress(msgspec.DecodeError):
                                held.append(codec.timeline(record.value))
                if past:
                    held = sorted(held, key=lambda timeline: timeline.revision)[-1:]
                    past = {
                        p: n for p, n in past.items() if (consumer.position(p, TIMEOUT_MS) or 0) < n
                    }
                if not past:
                    for timeline in held:
                        if timeline.revision > seen:  # One may come again, even late.
                            seen = timeline.revision
                            show(timeline)
                    held.clear()

    persist(read, stop)
