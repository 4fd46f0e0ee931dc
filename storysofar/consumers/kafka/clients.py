"""Making kafka-python's clients, creating topics, and translating its errors into ours."""

import logging
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from logging.handlers import BufferingHandler
from typing import Any

import kafka
from kafka import errors as kafka_errors

from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.engine.domain.errors import InvalidSetting, StorysofarError, Unavailable

# How long one attempt waits on a broker before we call it an outage.
TIMEOUT_MS = 5_000
# Room for the largest article in any script, and for a timeline of thousands of sentences.
MAX_RECORD = 8 * 2**20
HOUR_MS = 60 * 60 * 1000

TIMELINES_CONFIG = {
    "cleanup.policy": "compact",
    # A subscriber less than this far behind sees every revision.
    "min.compaction.lag.ms": str(6 * HOUR_MS),
    # A superseded revision, which may quote retracted text, is deleted after this long.
    "max.compaction.lag.ms": str(24 * HOUR_MS),
    "segment.ms": str(HOUR_MS),
}
# Our client unpacks a batch with no bound on its size. This way the broker does the unpacking, and
# refuses a batch that is then over `max.message.bytes`.
_ARTICLES_CONFIG = {"compression.type": "uncompressed"}
_PERMANENT_ERRORS = (
    kafka_errors.AuthorizationError,
    kafka_errors.SaslAuthenticationFailedError,
    kafka_errors.UnsupportedSaslMechanismError,
    kafka_errors.InvalidReplicationFactorError,
    kafka_errors.InvalidSessionTimeoutError,
    kafka_errors.KafkaConfigurationError,
    kafka_errors.InvalidTopicError,
    kafka_errors.PolicyViolationError,
    kafka_errors.InvalidConfigurationError,
    kafka_errors.InvalidPartitionsError,
    kafka_errors.InvalidGroupIdError,
    kafka_errors.InvalidRecordError,
    kafka_errors.InvalidRequiredAcksError,
    kafka_errors.UnsupportedCompressionTypeError,
    kafka_errors.UnsupportedForMessageFormatError,
)

# kafka-python's log of failed connections, which we read and report in our own words.
_connections = logging.getLogger("kafka.net.manager")
_connections.setLevel(logging.WARNING)
_connections.addHandler(logging.NullHandler())
_connections.propagate = False


@contextmanager
def translating_errors() -> Iterator[None]:
    try:
        yield
    except _PERMANENT_ERRORS as error:
        raise StorysofarError(f"Kafka refused us; check the settings: {error}") from error
    except kafka_errors.KafkaError as error:
        raise Unavailable(f"Kafka is unavailable: {error}") from error


@contextmanager
def open_consumer(
    settings: KafkaSettings, start: str = "earliest", **options: object
) -> Iterator[Any]:
    """A consumer that commits only when told. With no commit, it begins at `start`."""
    with translating_errors():
        consumer = kafka.KafkaConsumer(
            **_connection_options(settings),
            metrics_enabled=False,
            enable_auto_commit=False,
            auto_offset_reset=start,
            allow_auto_create_topics=False,
            isolation_level="read_committed",
            max_partition_fetch_bytes=MAX_RECORD,
            **options,
        )
        try:
            yield consumer
        finally:
            with suppress(kafka_errors.KafkaError):
                consumer.close(autocommit=False, timeout_ms=TIMEOUT_MS)


@contextmanager
def open_admin(settings: KafkaSettings, **options: object) -> Iterator[Any]:
    with translating_errors(), closing(_admin(settings, options)) as admin:
        yield admin


def new_producer(settings: KafkaSettings) -> Any:
    """An idempotent producer that waits for every replica: kafka-python's defaults."""
    return kafka.KafkaProducer(
        **_connection_options(settings),
        allow_auto_create_topics=False,
        max_request_size=MAX_RECORD,
        max_block_ms=TIMEOUT_MS,
        request_timeout_ms=TIMEOUT_MS,
        delivery_timeout_ms=2 * TIMEOUT_MS,
    )


def create_topics(settings: KafkaSettings, *topics: str) -> None:
    """Create the topics that are missing, and leave the others as they are."""
    with open_admin(settings) as admin:
        for topic in sorted(set(topics) - set(admin.list_topics())):
            own = TIMELINES_CONFIG if topic == settings.timelines_topic else _ARTICLES_CONFIG
            layout = {
                "num_partitions": 1 if topic == settings.rejected_topic else settings.partitions,
                "replication_factor": settings.replication,
                "configs": {"max.message.bytes": str(MAX_RECORD), **own},
            }
            with suppress(kafka_errors.TopicAlreadyExistsError):
                admin.create_topics({topic: layout}, wait_for_metadata=True)


def partitions_of(consumer: Any, topic: str) -> list[Any]:
    if not (numbers := consumer.partitions_for_topic(topic)):
        raise Unavailable(f"Kafka knows no partitions of {topic!r} yet")
    return [kafka.TopicPartition(topic, number) for number in sorted(numbers)]


def _admin(settings: KafkaSettings, options: dict[str, object]) -> Any:
    """kafka-python reports any failure to connect as a timeout, and only logs the real cause."""
    _connections.addHandler(causes := BufferingHandler(capacity=1_000))
    try:
        return kafka.KafkaAdminClient(**_connection_options(settings), **options)
    except kafka_errors.KafkaTimeoutError as error:
        logged = [record.getMessage() for record in causes.buffer]
        for cause in logged:
            if "SaslAuthenticationFailed" in cause or "CERTIFICATE_VERIFY_FAILED" in cause:
                raise kafka_errors.KafkaConfigurationError(cause) from error
        cause = logged[0] if logged else str(error)
        # A broker hangs up as it refuses a password, and a busy client may see only that.
        if settings.sasl_mechanism and "disconnected" in cause:
            cause += "; if it is up, check the SASL user name and password"
        raise kafka_errors.KafkaConnectionError(cause) from error
    finally:
        _connections.removeHandler(causes)


def _connection_options(settings: KafkaSettings) -> dict[str, object]:
    protocol = "SSL" if settings.kafka_tls else "PLAINTEXT"
    return {
        "bootstrap_servers": [server.strip() for server in (settings.kafka or "").split(",")],
        "client_id": "storysofar",
        "bootstrap_timeout_ms": TIMEOUT_MS,
        "reconnect_backoff_max_ms": 1_000,
        "security_protocol": f"SASL_{protocol}" if settings.sasl_mechanism else protocol,
        "ssl_context": _tls(settings) if settings.kafka_tls else None,
        "sasl_mechanism": settings.sasl_mechanism,
        "sasl_plain_username": settings.sasl_username,
        "sasl_plain_password": settings.sasl_password,
    }


def _tls(settings: KafkaSettings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file:
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file)
    except OSError as error:
        raise InvalidSetting(f"cannot load Kafka's CA, certificate or key file: {error}") from error
    return context
