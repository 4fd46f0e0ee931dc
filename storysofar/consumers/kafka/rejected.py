"""The topic of records that were set aside."""

import json
from collections.abc import Iterable

from storysofar.consumers.kafka.sender import Message, Sender
from storysofar.engine.domain.article import Rejection

# Even with every byte escaped, this much of a record fits Kafka's default limit of 1 MiB.
KEPT_BYTES = 100_000


def set_aside(sender: Sender, rejected: Iterable[tuple[Rejection, Message]]) -> None:
    """Record each rejection with its reason, its origin and, as far as it fits, the record."""
    notes = {
        _note(rejection, record, KEPT_BYTES): (rejection, record) for rejection, record in rejected
    }
    if notes and (refused := sender.send(list(notes))):
        sender.send([_note(*notes[note], 0) for note in refused])


def _note(rejection: Rejection, record: Message, room: int) -> Message:
    key, value = (record.key or b"")[:1_000], record.value
    fields = {
        "reason": rejection.reason,
        "origin": rejection.origin,
        "key": key.decode(errors="backslashreplace"),
        "record": value[:room].decode(errors="backslashreplace"),
        "truncated": len(value) > room,
    }
    return Message(key or rejection.origin.encode(), json.dumps(fields).encode())
