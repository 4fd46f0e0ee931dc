"""Kafka to Redis, with real workers: sustained ingest, memory, and a breaking-news day."""

import tempfile
import time
import uuid
from contextlib import ExitStack, closing
from datetime import datetime
from itertools import chain, count, islice
from pathlib import Path

from benchmarks import corpus
from benchmarks.measure import Plot, Row
from scripts.chaos import interleave
from storysofar.consumers.batching import batches
from storysofar.consumers.kafka.clients import create_topics
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.kafka.topic_producer import Message, TopicProducer
from storysofar.formats.records.validation import encode
from storysofar.state import open_store
from tests.servers import Kafka, Redis, Worker, wait_for

FLOOD, FLOOD_RATE = 5_000, 50
# The long stream is the corpus over and over, each time as new stories.
LONG_STREAM, PART = 100_000, 20_000


class DeploymentSettings(ExitStack):
    """An empty store and a new topic, on servers that are already running."""

    def __init__(self, folder, kafka, redis, variables=(), *, is_wire=False):
        super().__init__()
        redis.flush()
        self.folder, name = folder, uuid.uuid4().hex
        settings = KafkaSettings(kafka=kafka.address, articles_topic=name)
        named = {"KAFKA": kafka.address, "STORE": redis.url, "ARTICLES_TOPIC": name, "GROUP": name}
        named["TIMELINES_TOPIC"] = f"{name}.timelines"
        if is_wire:
            named |= {"NEWSWIRE_TOPICS": name, "ARTICLES_TOPIC": f"{name}.named"}
        self.variables = {f"STORYSOFAR_{key}": value for key, value in named.items()} | dict(
            variables
        )
        self.sender = self.enter_context(closing(TopicProducer(settings, name)))
        create_topics(settings, name)

    def start(self, *arguments, **options):
        log = self.folder / f"{uuid.uuid4().hex}.log"
        return self.enter_context(Worker(arguments, log, variables=self.variables, **options))

    def send(self, messages):
        for batch in batches(messages, 500):
            self.sender.send(batch)


def handled(consumers):
    return [event for consumer in consumers for event in consumer.events("ingested")]


def drain(consumers, total, watch=lambda done: None):
    """Seconds from the start of the consumers' first batch to the end of their last."""
    while (done := sum(event["records"] for event in handled(consumers))) < total:
        watch(done)
        time.sleep(1)
    ends = [
        (datetime.fromisoformat(e["time"]).timestamp(), e["seconds"]) for e in handled(consumers)
    ]
    return max(end for end, _ in ends) - min(end - length for end, length in ends)


def megabytes(worker) -> float:
    status = Path(f"/proc/{worker.child.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1000


def sustained(up, stories, consumers):
    messages = interleave({name: corpus.arrivals(each) for name, each in stories.items()})
    up.send(messages)
    spent = drain([up.start("consume") for _ in range(consumers)], len(messages))
    words = sum(len(article.text.split()) for each in stories.values() for article in each)
    rate = len(messages) / spent
    who = "one consumer" if consumers == 1 else f"{consumers} consumers"
    result = f"{rate:.0f} articles/s; {words / spent:,.0f} words/s"
    return Row(
        f"Sustained ingest, {who}",
        result,
        *(("150 articles/s", rate >= 150) if consumers == 1 else ()),
    )


def long_stream(up, stories):
    def moved(years):
        earlier = {
            f"{name}-{years}": corpus.arrivals(corpus.years_earlier(a, years) for a in each)
            for name, each in stories.items()
        }
        return interleave(earlier)

    up.send(islice(chain.from_iterable(map(moved, count())), LONG_STREAM))
    consumer, peaks = up.start("consume"), {}

    def watch(done):
        part = f"to {(done // PART + 1) * PART:,}"
        peaks[part] = max(peaks.get(part, 0), megabytes(consumer))

    drain([consumer], LONG_STREAM, watch)
    early, *_, late = peaks.values()
    result = f"{late / early:.2f}x: {early:.0f} MB by {PART:,} articles, {late:.0f} MB by the end"
    yield Row(
        f"A consumer's memory over {LONG_STREAM:,} articles", result, "1.05x", late <= 1.05 * early
    )
    yield Plot("memory", "A consumer's peak memory, by articles consumed", "megabytes", peaks)


def flood(up, data, redis):
    """The worst staleness, and the seconds from the last article until the timeline is current.

    Staleness is the age of the oldest article sent that the newest revision does not count.
    """
    messages = [Message(b"flood", encode(each, "flood")) for each in corpus.one_day(data, FLOOD)]
    consumer, scheduler = up.start("consume"), up.start("schedule")
    wait_for(lambda: consumer.events("consuming") and scheduler.events("started"))
    time.sleep(2)

    store, sent, counted, worst = up.enter_context(closing(open_store(redis.url))), [], 0, 0.0
    start = time.monotonic()
    while counted < FLOOD:
        due = messages[len(sent) : int((time.monotonic() - start) * FLOOD_RATE)]
        sent += [time.monotonic()] * len(due)
        up.send(due)
        head = store.head("flood")
        for timeline in store.revisions("flood", head.revision, head.revision):
            counted = max(counted, timeline.articles)
        if (
            len(sent) == FLOOD
            and head.ranked == head.counter
            and len(store.article_ids("flood")) == FLOOD
        ):
            break  # The last articles changed nothing that a reader sees.
        if counted < len(sent):
            worst = max(worst, time.monotonic() - sent[counted])
        time.sleep(0.1)
    return worst, time.monotonic() - sent[-1]


def breaking_news(up, data, redis):
    worst, behind = flood(up, data, redis)
    result = f"at worst {worst:.1f} s stale; current {behind:.1f} s after the last"
    return Row(
        f"{FLOOD:,} articles on one day (generated), {FLOOD_RATE} a second",
        result,
        "keeps up; 5 s",
        worst <= 5,
    )


def run(data: Path):
    stories = corpus.topics(data)
    with (
        tempfile.TemporaryDirectory() as name,
        Redis(folder := Path(name)) as redis,
        Kafka(folder) as kafka,
    ):
        for consumers in (1, 2):
            with DeploymentSettings(folder, kafka, redis) as up:
                yield sustained(up, stories, consumers)
        with DeploymentSettings(folder, kafka, redis) as up:
            yield breaking_news(up, data, redis)
        with DeploymentSettings(folder, kafka, redis) as up:
            yield from long_stream(up, stories)
