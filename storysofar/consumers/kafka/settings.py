"""Kafka's address, credentials, topics and consumer group."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

Topic = Annotated[str, Meta(pattern=r"^[A-Za-z0-9._-]{1,249}$")]


@dataclass(frozen=True, kw_only=True)
class KafkaSettings:
    kafka: str | None = None  # HOST:PORT, or several with commas between
    articles_topic: Topic = "articles"
    timelines_topic: Topic = "timelines"
    rejected_topic: Topic = "articles.rejected"
    # Topics whose records name no story, with commas between.
    newswire_topics: Annotated[str, Meta(pattern=r"^[A-Za-z0-9._, -]*$")] = ""
    group: str = "storysofar"
    partitions: Annotated[int, Meta(ge=1)] = 12
    replication: int = -1  # the broker's default
    session_timeout: Annotated[float, Meta(gt=0, le=25)] = 10
    kafka_tls: bool = False
    kafka_ca_file: str | None = None
    kafka_cert_file: str | None = None
    kafka_key_file: str | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)

    @property
    def newswires(self) -> list[str]:
        return self.newswire_topics.replace(",", " ").split()

    @property
    def consumed_topics(self) -> list[str]:
        return sorted({self.articles_topic, *self.newswires})
