"""Making topics and putting records on them, as another program would."""

import json
from contextlib import closing

import kafka

from storysofar.consumers.kafka import clients
from tests.newsroom import article

GOOD = article("good", "2024-03-26", "A ferry sank off Port Ellery.")


def produce(settings, *records, topic=None, **options):
    topic = topic or settings.articles_topic
    clients.create_topics(settings, topic)
    limit = {"max_request_size": 2 * clients.MAX_RECORD}
    with closing(kafka.KafkaProducer(bootstrap_servers=settings.kafka, **limit, **options)) as out:
        for key, value in records:
            out.send(
                topic, json.dumps(value).encode() if isinstance(value, dict) else value, key
            ).get(30)


def create(admin, topic, limit):
    layout = {"num_partitions": 1, "configs": {"max.message.bytes": str(limit)}}
    admin.create_topics({topic: layout}, wait_for_metadata=True)
