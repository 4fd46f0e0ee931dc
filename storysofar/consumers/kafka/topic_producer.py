"""Producing to one topic, and knowing for certain what became of each record."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from kafka import errors as kafka_errors

from storysofar.consumers.batching import batches
from storysofar.consumers.kafka.clients import (
    TIMEOUT_MS,
    create_topics,
    new_producer,
    translating_errors,
)
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.scheduling.backoff import Backoff
from storysofar.engine.domain.errors import Unavailable

# A refusal fails whatever else is in flight, so a record that might be too large travels alone.
LARGE = 64 * 2**10

_TOO_LARGE = (kafka_errors.MessageSizeTooLargeError, kafka_errors.RecordListTooLargeError)


@dataclass(frozen=True, slots=True)
class Message:
    key: bytes | None
    value: bytes
    headers: tuple[tuple[str, bytes], ...] = ()
    partition: int | None = None  # by default, its key's


class TopicProducer:
    """Connects on first use. Threads may share it."""

    def __init__(self, settings: KafkaSettings, topic: str) -> None:
        self._settings, self._topic = settings, topic
        self._producer: Any = None
        self._outage = Backoff()
        self._lock = threading.RLock()

    def send(self, messages: Sequence[Message]) -> list[Message]:
        """Wait until Kafka has stored the messages. Returns any that it refused as too large."""
        with self._lock:
            if self._outage.waiting:  # Fail at once, or each caller would sit out a timeout.
                raise Unavailable("Kafka is unavailable; waiting before the next try")
            try:
                refused = [
                    m for group in _groups(messages) if not self._send_group(group) for m in group
                ]
            except Unavailable:
                self.close()
                self._outage.failed()
                raise
            self._outage.succeeded()
            return refused

    def close(self) -> None:
        with self._lock, suppress(kafka_errors.KafkaError):
            producer, self._producer = self._producer, None
            if producer:
                producer.close(timeout=0)

    def _send_group(self, group: list[Message]) -> bool:
        """False if Kafka refused them as too large."""
        with translating_errors():
            if not self._producer:
                create_topics(self._settings, self._topic)
                self._producer = new_producer(self._settings)
            try:
                send = self._producer.send
                futures = [
                    send(self._topic, m.value, m.key, list(m.headers), m.partition) for m in group
                ]
                for future in futures:  # flush() would not report a failure.
                    future.get(timeout=3 * TIMEOUT_MS / 1000)
            except _TOO_LARGE:
                self.close()  # A refusal breaks an idempotent producer for good.
                return False
        return True


def _groups(messages: Sequence[Message]) -> Iterator[list[Message]]:
    for large, run in groupby(messages, key=lambda message: len(message.value) > LARGE):
        yield from batches(run, 1 if large else len(messages))
