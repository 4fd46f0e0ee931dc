"""Writing unusable records to the rejected topic."""

import json
from collections.abc import Iterable

from storysofar.consumers.kafka.topic_producer import Message, TopicProducer
from storysofar.engine.domain.incoming_records import Rejection

# Even with every byte escaped, this much of a record fits Kafka's default limit of 1 MiB.
KEPT_BYTES = 100_000


def set_aside(sender: TopicProducer, rejected: Iterable[tuple[Rejection, Message]]) -> None:
    """Record each rejection with its reason, its origin and, as far as it fits, the record."""
    messages = {
        _rejection_message(rejection, record, KEPT_BYTES): (rejection, record)
        for rejection, record in rejected
    }
    if messages and (refused := sender.send(list(messages))):
        sender.send([_rejection_message(*messages[each], 0) for each in refused])


def _rejection_message(rejection: Rejection, record: Message, kept_bytes: int) -> Message:
    key, value = (record.key or b"")[:1_000], record.value
    fields = {
        "reason": rejection.reason,
        "origin": rejection.origin,
        "key": key.decode(errors="backslashreplace"),
        "record": value[:kept_bytes].decode(errors="backslashreplace"),
        "truncated": len(value) > kept_bytes,
    }
    return Message(key or rejection.origin.encode(), json.dumps(fields).encode())
