"""A whole deployment: from Kafka to readers' event streams, for a thousand stories of one wire."""

import asyncio
import json
import re
import resource
import tempfile
import time
import uuid
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from statistics import quantiles

import storysofar
from benchmarks import corpus
from benchmarks.measure import Row
from benchmarks.streaming import DeploymentSettings
from storysofar.consumers.kafka.topic_producer import Message
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.consumers.stories.story_management import configure
from storysofar.engine.language import stem
from storysofar.engine.queries.query_language import text_of
from storysofar.formats.records.validation import encode
from storysofar.models import shipped
from storysofar.state import open_store
from tests.servers import Kafka, Redis, free_port
from tests.servers.receivers import Receiver

STORIES, EARLIER = 1_000, 1_000
# Articles a second. Each is kept up for so long, until one is not sustained.
RATES, SECONDS = (4, 6, 9, 13, 20, 30), 45
# A rate is sustained if the 99th percentile of delay is within this many seconds.
SUSTAINED = 10

_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]{4,}\b")


def queries(articles):
    """Names that one article in 500 has, so that most articles match a story or two."""
    counts = Counter(token for each in articles for token in text_of(each).tokens)
    names = {stem(name.lower()): name for each in articles for name in _NAME.findall(each.text)}
    rare = [
        names[t]
        for t in sorted(names, key=counts.__getitem__, reverse=True)
        if counts[t] <= len(articles) / 500
    ]
    return {f"story-{n}": name for n, name in enumerate(rare[:STORIES])}


def stories_of(articles, by_story, folder):
    """The stories that each article will go to, by its id."""
    with closing(open_store(f"{folder}/routes.db")) as store:
        for story, query in by_story.items():
            configure(store, story, query)
        records, _ = NewswireRouter(store, shipped()).apply_updates({a.id: [a] for a in articles})
    return {id: [story for story, _ in record.holders] for id, record in records.items()}


class Readers:
    """One for each story. An article has reached its reader once a revision counts it."""

    def __init__(self):
        self.sent, self.counted = defaultdict(list), Counter()
        self.delays, self.connected, self.last_event = [], 0, 0.0

    async def read(self, port, story):
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**24)
        writer.write(f"GET /stories/{story}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        await reader.readuntil(b"retry: ")
        self.connected += 1
        while True:
            await reader.readuntil(b"\ndata: ")
            count, self.last_event = json.loads(await reader.readline())["articles"], time.time()
            self.delays += (
                self.last_event - at for at in self.sent[story][self.counted[story] : count]
            )
            self.counted[story] = count

    async def settle(self):
        """Wait until no more events come. Returns the delays, and how many articles made none."""
        start = time.time()
        while time.time() - max(self.last_event, start) < SUSTAINED:
            await asyncio.sleep(0.5)
        unseen = sum(len(times) - self.counted[story] for story, times in self.sent.items())
        self.counted.update({s: len(times) - self.counted[s] for s, times in self.sent.items()})
        delays, self.delays = self.delays, []
        return delays, unseen


async def measure(up, port, articles, routes, by_story):
    readers, unsent = Readers(), iter(articles)
    tasks = [asyncio.create_task(readers.read(port, story)) for story in by_story]
    while readers.connected < STORIES:
        await asyncio.sleep(0.5)

    async def send(count, rate):
        start = time.time()
        for number, article in zip(range(count), unsent, strict=False):
            await asyncio.sleep(start + number / rate - time.time())
            for story in routes[article.id]:
                readers.sent[story].append(start + number / rate)
            await asyncio.to_thread(up.send, [Message(None, encode(article, None))])
        return await readers.settle()

    await send(EARLIER, EARLIER)
    rows = []
    for rate in RATES:
        delays, unseen = await send(rate * SECONDS, rate)
        median, worst = (quantiles(delays, n=100)[n] for n in (49, 98))
        result = f"{median:.1f} s median, {worst:.1f} s at p99"
        counts = f"{len(delays):,} arrivals in a story, and {unseen} that changed nothing"
        rows.append(
            Row(f"{rate} articles a second", f"{result}; {counts}", "10 s", worst <= SUSTAINED)
        )
        if worst > SUSTAINED:
            break
    for task in tasks:
        task.cancel()
    return rows


def run(data: Path):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    articles = corpus.press(data)[-(EARLIER + SECONDS * sum(RATES)) :]
    by_story, port = queries(articles), free_port()
    with (
        tempfile.TemporaryDirectory() as name,
        Redis(folder := Path(name)) as redis,
        Kafka(folder) as kafka,
        DeploymentSettings(
            folder, kafka, redis, {"STORYSOFAR_TOKEN": uuid.uuid4().hex}, is_wire=True
        ) as up,
        Receiver() as webhook,
        storysofar.connect(redis.url) as stories,
    ):
        for story, query in by_story.items():
            stories.follow(story, query)
        stories.alerts.add(None, f"http://{webhook.address}/alerts")
        routes = stories_of(articles, by_story, folder)
        up.start("consume")
        up.start("serve", "--port", port, port=port)
        yield from asyncio.run(measure(up, port, articles, routes, by_story))
        alerts = sum(len(call.alerts) for call in webhook.calls)
        yield Row(
            "Meanwhile",
            f"{alerts:,} alerts sent, and {len(stories.found.suggestions()):,} stories found",
        )
