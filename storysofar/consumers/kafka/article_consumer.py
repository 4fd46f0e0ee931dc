"""The consumer: articles from Kafka into their stories."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Any

from storysofar.consumers.kafka.consumer_group import ConsumerGroupMember
from storysofar.consumers.kafka.record_parsing import isolating_bad_articles, origin_of, read_record
from storysofar.consumers.kafka.rejection_writer import set_aside
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.kafka.topic_producer import Message, TopicProducer
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.engine.domain.discovery_types import Discovery
from storysofar.engine.domain.model_protocols import Models
from storysofar.state.store_protocol import Store

_log = logging.getLogger("storysofar")


class ArticleConsumer:
    def __init__(
        self,
        store: Store,
        models: Models,
        settings: KafkaSettings,
        monitor: ProcessMonitor,
        stop: threading.Event,
        discovery: Discovery = "suggest",
    ) -> None:
        self._store, self._settings, self._monitor, self._stop = store, settings, monitor, stop
        self._rejected = TopicProducer(settings, settings.rejected_topic)
        self._newswire = NewswireRouter(store, models, discovery)

    def run(self) -> None:
        topics = self._settings.consumed_topics
        self._monitor.add_duty("consuming")
        with closing(self._rejected):
            ConsumerGroupMember(
                self._settings, topics, self._monitor, self._stop, self._handle
            ).run()

    def _handle(self, records: Sequence[Any]) -> None:
        started = time.monotonic()
        newswires = self._settings.newswires
        batch = [
            result
            for record in records
            for result in read_record(record, keyed_by_story=record.topic not in newswires)
        ]
        arrived = min(record.timestamp for record in records) / 1000
        routed = isolating_bad_articles(partial(self._newswire.route, arrived=arrived), batch)
        self._monitor.metrics.unmatched.inc(routed.unmatched)

        sent = {origin_of(record): Message(record.key, record.value or b"") for record in records}
        set_aside(self._rejected, ((r, sent[r.origin]) for r in routed.records.rejections))
        seconds = time.monotonic() - started
        self._monitor.ingested(routed.reports(), seconds)
        _log.info("ingested", extra={"records": len(records), "seconds": round(seconds, 3)})
