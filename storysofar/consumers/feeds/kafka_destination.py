"""A Kafka topic as a destination for feeds."""

from storysofar.consumers.feeds.poller import RecordOrRejection
from storysofar.consumers.kafka.topic_producer import Message, TopicProducer
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.formats.records.validation import encode


def send_records(
    sender: TopicProducer, story: str, records: list[RecordOrRejection]
) -> IngestReport:
    """Send the usable records. Only rejections are reported, since a consumer counts the rest."""
    rejections = [record for record in records if isinstance(record, Rejection)]
    by_message = {
        Message((story or each.item.id).encode(), encode(each, story or None)): each
        for each in records
        if isinstance(each, IncomingRecord)
    }
    for refused in sender.send(list(by_message)):
        reason = f"at {len(refused.value):,} bytes it is too large for the topic"
        rejections.append(by_message[refused].rejected(reason))
    return IngestReport(rejections=rejections)
