import uuid
from contextlib import closing

import kafka
import pytest

from storysofar.consumers.kafka.settings import KafkaSettings


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


@pytest.fixture
def settings(broker):
    own = uuid.uuid4().hex
    topics = {f"{name}_topic": f"{own}.{name}" for name in ("articles", "timelines", "rejected")}
    return KafkaSettings(kafka=broker.address, group=own, partitions=1, **topics)


@pytest.fixture
def admin(settings):
    with closing(kafka.KafkaAdminClient(bootstrap_servers=settings.kafka)) as client:
        yield client
