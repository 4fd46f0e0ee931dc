import kafka
import pytest

from storysofar import StorysofarError
from storysofar.consumers.kafka import clients
from tests.consumers.kafka.topics import GOOD, produce

pytestmark = [pytest.mark.kafka, pytest.mark.xdist_group("kafka")]


def test_our_topics_refuse_a_small_batch_that_unpacks_past_the_limit(settings):
    produce(settings, (b"ferry", GOOD), compression_type="gzip")
    with pytest.raises(kafka.errors.MessageSizeTooLargeError):
        produce(settings, (b"ferry", bytes(clients.MAX_RECORD + 1)), compression_type="gzip")


def test_a_topic_that_cannot_be_configured_so_is_not_tried_again(settings, monkeypatch):
    monkeypatch.setattr(clients, "_ARTICLES_CONFIG", {"compression.type": "unheard-of"})
    with pytest.raises(StorysofarError, match=r"Kafka refused us.*InvalidConfiguration"):
        clients.create_topics(settings, settings.articles_topic)
