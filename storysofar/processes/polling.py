"""Running the feeds of some settings: into Kafka if they name a broker, else into the store."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

from storysofar.consumers.feeds.fetch import FeedFailed
from storysofar.consumers.feeds.poller import Destination, Poller, Record
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.feeds.topic import send_records
from storysofar.consumers.feeds.watcher import watch_feeds
from storysofar.consumers.kafka.sender import Sender
from storysofar.consumers.running.backoff import Stopped
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.steps.report import Report
from storysofar.models import shipped
from storysofar.processes.deployment import Deployment
from storysofar.processes.process import monitored, process, stop_on_signal
from storysofar.state import open_store


def keep_polling(deployment: Deployment) -> None:
    if deployment.kafka:
        with monitored("watch", deployment) as (monitor, stop), _topic(deployment) as destination:
            watch_feeds(deployment.feeds, destination, monitor, stop)
    else:
        with process("watch", deployment) as worker:
            worker.run(worker.watch, worker.schedule)


def poll_once(deployment: Deployment) -> Iterator[tuple[Feed, Report | FeedFailed | Stopped]]:
    """What became of each feed. An outage is an error here: the caller will try again."""
    stop, feeds = stop_on_signal(), deployment.feeds
    opened = _topic(deployment) if deployment.kafka else _publishing(deployment)
    with opened as destination, ThreadPoolExecutor(len(feeds)) as pool:
        polls = [pool.submit(Poller(feed, destination, stop).poll) for feed in feeds]
        for feed, poll in zip(feeds, polls, strict=True):
            try:
                yield feed, poll.result() or Report()
            except (FeedFailed, Stopped) as failure:
                yield feed, failure


@contextmanager
def _topic(deployment: Deployment) -> Iterator[Destination]:
    with closing(Sender(deployment, deployment.articles_topic)) as sender:
        yield partial(send_records, sender)


@contextmanager
def _publishing(deployment: Deployment) -> Iterator[Destination]:
    with closing(open_store(deployment.store)) as store:

        def ingest_and_publish(story: str, records: list[Record]) -> Report:
            report = ingest(store, shipped(), story, records)
            Publisher(store, shipped()).publish(story)
            return report

        yield ingest_and_publish
