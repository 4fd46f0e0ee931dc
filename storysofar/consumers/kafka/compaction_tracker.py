"""Making sure that Kafka's compaction deletes superseded revisions.

They may quote what has since been erased. Kafka would keep them for good in two cases. It never
compacts a partition's newest segment, which it closes only when another record comes. And it
compacts each partition alone, while adding partitions moves a story to another.
"""

import logging
import zlib
from collections.abc import Iterator
from typing import Any

from kafka.admin import ConfigResource
from kafka.errors import KafkaError

from storysofar.consumers.kafka.clients import TIMELINES_CONFIG, open_admin
from storysofar.consumers.kafka.settings import KafkaSettings

_MAX_LAG, _MIN_LAG, _SEGMENT = "max.compaction.lag.ms", "min.compaction.lag.ms", "segment.ms"
_UNLIMITED = 2**63 - 1


def limit_compaction_lag(settings: KafkaSettings) -> float:
    """Give the timelines topic a `max.compaction.lag.ms` if it has none.

    Returns the seconds after which a record closes the segment that an earlier one is in.
    """
    topic, values = settings.timelines_topic, dict(TIMELINES_CONFIG)
    with open_admin(settings) as admin:
        try:
            found = admin.describe_configs([ConfigResource("TOPIC", topic)], config_filter="all")
            values |= {name: each["value"] for name, each in found["topic"][topic].items()}
            if "compact" in values["cleanup.policy"] and int(values[_MAX_LAG]) == _UNLIMITED:
                lag = {_MAX_LAG: max(TIMELINES_CONFIG[_MAX_LAG], values[_MIN_LAG], key=int)}
                result = admin.alter_configs([ConfigResource("TOPIC", topic, lag)])["topic"][topic]
                if result != "OK":
                    raise KafkaError(result)
                values |= lag
        except KafkaError as error:
            if error.retriable:
                raise
            logging.getLogger("storysofar").warning(
                f"Kafka would not let us limit {_MAX_LAG}", extra={"error": str(error)}
            )
    return min(int(values[_SEGMENT]), int(values[_MAX_LAG])) / 1000


class CompactionTracker:
    """Is told of each record on the topic, and finds where compaction needs one more."""

    def __init__(self, segment_seconds: float) -> None:
        self._segment_seconds = segment_seconds
        self._checksums: dict[tuple[int, bytes], int] = {}  # of each key's last, by partition
        # By partition: the time and key of the last record that replaced another, until a record
        # has come late enough to close its segment.
        self._unclosed: dict[int, tuple[float, bytes]] = {}
        self._stranded: set[tuple[int, bytes]] = set()

    def note(self, record: Any, *, is_stranded: bool) -> None:
        """`is_stranded` if it has a revision, and its story now goes to another partition."""
        partition, at = record.partition, record.timestamp / 1000
        place, checksum = (partition, record.key), zlib.crc32(record.value or b"")
        if self._checksums.setdefault(place, checksum) != checksum:
            self._checksums[place], self._unclosed[partition] = checksum, (at, record.key)
        elif partition in self._unclosed and self._would_close(partition, at):
            del self._unclosed[partition]
        (self._stranded.add if is_stranded else self._stranded.discard)(place)

    def due(self, now: float) -> Iterator[tuple[int, bytes]]:
        """Each partition that needs a record now, with the key that it must have."""
        yield from self._stranded
        for partition, (_, key) in self._unclosed.items():
            if self._would_close(partition, now):
                yield partition, key

    def _would_close(self, partition: int, at: float) -> bool:
        return at > self._unclosed[partition][0] + self._segment_seconds
