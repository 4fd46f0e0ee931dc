"""The `watch` command's work: polling feeds into Kafka if there is a broker, else the store."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache, partial

from storysofar.api.stories import DEFAULT_STORE, Stories
from storysofar.consumers.feeds.kafka_destination import send_records
from storysofar.consumers.feeds.poll_scheduling import watch_feeds
from storysofar.consumers.feeds.poller import Destination, FeedPoller, RecordOrRejection
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.kafka.topic_producer import TopicProducer
from storysofar.consumers.monitoring.heartbeat_writer import HeartbeatWriter
from storysofar.consumers.scheduling.loop_runner import run_together
from storysofar.consumers.sized_cache import SizedCache
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.rejection_counting import note_rejections
from storysofar.engine.domain.errors import InvalidSetting, ShutdownRequested, StorysofarError
from storysofar.models import shipped
from storysofar.processes.deployment_settings import DeploymentSettings
from storysofar.processes.worker_process import monitored, start_worker, stop_on_signal
from storysofar.state import open_store
from storysofar.state.store_protocol import WIRE, Store


def keep_polling(deployment: DeploymentSettings) -> None:
    if not deployment.kafka:
        with start_worker("watch", deployment) as worker:
            worker.run(worker.watch_configured_feeds, worker.schedule)
        return
    with (
        monitored("watch", deployment) as (monitor, stop),
        _store_to_report_to(deployment) as store,
        _into_topic(deployment, store) as destination,
    ):
        reporting = [partial(HeartbeatWriter(store, monitor).run, stop)] if store else []
        watching = partial(watch_feeds, deployment.feeds, destination, monitor, stop)
        run_together([watching, *reporting], stop)


def poll_once(
    deployment: DeploymentSettings,
) -> Iterator[tuple[Feed, IngestReport | RequestFailed | ShutdownRequested]]:
    """Poll each feed once, and yield its report or failure. An outage raises, with no retry."""
    stop, feeds = stop_on_signal(), deployment.feeds
    with (
        _store_to_report_to(deployment) as store,
        _into_topic(deployment, store)
        if deployment.kafka
        else _into_store(deployment) as destination,
        ThreadPoolExecutor(len(feeds)) as pool,
    ):
        polls = [pool.submit(FeedPoller(feed, destination, stop).poll) for feed in feeds]
        for feed, poll in zip(feeds, polls, strict=True):
            try:
                yield feed, poll.result() or IngestReport()
            except (RequestFailed, ShutdownRequested) as failure:
                yield feed, failure


@contextmanager
def _store_to_report_to(deployment: DeploymentSettings) -> Iterator[Callable[[], Store] | None]:
    """A function that opens the store, if the settings name one. Lazy, so Kafka need not wait."""
    with ExitStack() as opened:
        store = cache(lambda: opened.enter_context(closing(open_store(deployment.store))))
        yield None if deployment.store == DEFAULT_STORE else store


@contextmanager
def _into_topic(
    deployment: DeploymentSettings, store: Callable[[], Store] | None
) -> Iterator[Destination]:
    def send(story: str, records: list[RecordOrRejection]) -> IngestReport:
        report = send_records(senders[story == WIRE], story, records)
        if store and report.rejections:
            with suppress(StorysofarError):
                note_rejections(store(), report.rejections, story)
        return report

    with ExitStack() as opened:
        senders = {
            wire: opened.enter_context(
                closing(TopicProducer(deployment, topic_for(deployment, wire=wire)))
            )
            for wire in {feed.wire for feed in deployment.feeds}
        }
        yield send


def topic_for(deployment: DeploymentSettings, *, wire: bool) -> str:
    if wire and not deployment.newswires:
        raise InvalidSetting(
            "feeds for the wire need a topic; name one in STORYSOFAR_NEWSWIRE_TOPICS"
        )
    return deployment.newswires[0] if wire else deployment.articles_topic


@contextmanager
def _into_store(deployment: DeploymentSettings) -> Iterator[Destination]:
    with closing(open_store(deployment.store)) as store:
        SizedCache.resize(deployment.cache_mb)
        stories = Stories(store, discovery=deployment.discovery)

        def ingest_and_publish(story: str, records: list[RecordOrRejection]) -> IngestReport:
            if story == WIRE:
                routed = stories.route(records, archive=deployment.archive)
                report, changed = routed.records, list(routed.stories)
            else:
                report, changed = ingest(store, shipped(), story, records), [story]
            for each in changed:
                stories.publish(each)
            return report

        yield ingest_and_publish
