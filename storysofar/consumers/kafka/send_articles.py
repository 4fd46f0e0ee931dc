"""Putting articles on a topic, keyed by their story or else by their own id."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial

from storysofar.consumers.batching import batches
from storysofar.consumers.kafka.clients import create_topics
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.kafka.topic_producer import Message, TopicProducer
from storysofar.consumers.scheduling.backoff import retry_during_outage
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.formats.records.validation import encode

BATCH = 200


def send_articles(
    settings: KafkaSettings,
    topic: str,
    story: str | None,
    arrivals: Iterable[IncomingRecord],
    rate: float | None = None,
) -> Iterator[IncomingRecord | Rejection]:
    """Send at most `rate` a second, yielding each once Kafka holds it, or the reason why not.

    A broker that is out of reach at the start is an error. A later outage is waited out.
    """
    create_topics(settings, topic)
    due = time.monotonic()
    with closing(TopicProducer(settings, topic)) as sender:
        for batch in batches(arrivals, 1 if rate else BATCH):
            if rate:
                time.sleep(max(due - time.monotonic(), 0))
                due = max(due, time.monotonic() - 1 / rate) + 1 / rate
            messages = [Message((story or a.item.id).encode(), encode(a, story)) for a in batch]
            refused = retry_during_outage(partial(sender.send, messages), threading.Event())
            for arrival, message in zip(batch, messages, strict=True):
                reason = f"at {len(message.value):,} bytes it is too large for the topic"
                yield Rejection(arrival.origin, reason) if message in refused else arrival
