"""Keeping an archive from Kafka, as a consumer group of its own."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from storysofar.consumers.kafka.consumer_group import ConsumerGroupMember
from storysofar.consumers.kafka.record_parsing import isolating_bad_articles, read_record
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.newswire.archiving import Archiver
from storysofar.state.sqlite.archive import Archive

_log = logging.getLogger("storysofar")


def keep_archive(
    archive: Archive,
    settings: KafkaSettings,
    monitor: ProcessMonitor,
    stop: threading.Event,
    processes: int | None = None,
) -> None:
    """Archive until `stop`. Unusable records are only logged: `consume` sets them aside."""

    def handle(records: Sequence[Any]) -> None:
        started = time.monotonic()
        batch = [each for record in records for each in read_record(record, keyed_by_story=False)]
        monitor.ingested([isolating_bad_articles(archiver.add, batch)], time.monotonic() - started)
        _log.info("archived", extra={"records": len(records)})

    own = replace(settings, group=f"{settings.group}-archive")
    topics = settings.newswires or [settings.articles_topic]
    with closing(Archiver(archive, processes)) as archiver:
        ConsumerGroupMember(own, topics, monitor, stop, handle, archive.mark_caught_up).run()
