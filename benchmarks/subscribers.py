"""From POST to subscriber, with many subscribed.

The server is a separate process; the subscribers and the poster share this one.
"""

import asyncio
import resource
import statistics
import tempfile
import time
from pathlib import Path

import httpx

import storysofar
from benchmarks import corpus
from benchmarks.measure import Row
from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.formats.records.validation import encode
from tests.servers import Worker, free_port

POSTS, SUBSCRIBERS = 60, 1_000


async def subscribe(port: int, received: dict[int, float]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**20)
    writer.write(b"GET /stories/story/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
    while True:
        await reader.readuntil(b"id: ")
        revision = int(await reader.readline())
        await reader.readline()
        received[revision] = time.monotonic()


async def measure(port: int, articles: list[IncomingRecord], store: str) -> Row:
    received = [{} for _ in range(SUBSCRIBERS)]
    tasks = [asyncio.create_task(subscribe(port, each)) for each in received]
    while not all(received):
        await asyncio.sleep(0.1)

    posted = {}
    with storysofar.connect(store) as stories:
        first = last = stories.show("story").revision
        address, token = f"http://127.0.0.1:{port}/stories/story/", {"Authorization": "Bearer t"}
        async with httpx.AsyncClient(base_url=address, headers=token) as client:
            for number, article in enumerate(articles):
                started = time.monotonic()
                await client.post("articles", content=encode(article.item, "story"))
                # An interval that drifts against the scheduler's, so that posts meet every phase.
                await asyncio.sleep(1.2 + number % 10 / 40)
                newest = stories.show("story").revision
                posted |= dict.fromkeys(range(last + 1, newest + 1), started)
                last = newest
    await asyncio.sleep(2)
    for task in tasks:
        task.cancel()

    assert all(list(each) == list(range(first, last + 1)) for each in received), "one was missed"
    delays = [each[revision] - posted[revision] for each in received for revision in posted]
    percentiles = statistics.quantiles(delays, n=100)
    result = f"{percentiles[98]:.2f} s at p99, {percentiles[49]:.2f} s median; none missed"
    measure = f"From POST to each of {SUBSCRIBERS:,} subscribers, `--every 0.25`"
    return Row(measure, result, "1 s", percentiles[98] < 1)


def run(data: Path):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    articles = corpus.arrivals(corpus.topic(data, "bpoil"))
    with tempfile.TemporaryDirectory() as folder:
        store, port = f"{folder}/news.db", free_port()
        with storysofar.connect(store) as stories:
            stories.ingest("story", articles[:-POSTS])
            stories.publish("story")
        command = ["serve", "--port", port, "--store", store, "--every", "0.25"]
        log, token = Path(folder, "serve.log"), {"STORYSOFAR_TOKEN": "t"}
        with Worker(command, log, port=port, variables=token):
            yield asyncio.run(measure(port, articles[-POSTS:], store))
