"""What every long-running process does around its work: signals, logs, the store, a heartbeat."""

import logging
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from storysofar.api import Stories
from storysofar.consumers.monitoring.health_endpoints import serving_health_endpoints
from storysofar.consumers.monitoring.heartbeat_writer import HeartbeatWriter
from storysofar.consumers.monitoring.json_logging import start_logging
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.backoff import retry_during_outage
from storysofar.consumers.scheduling.loop_runner import Loop, run_together
from storysofar.consumers.sized_cache import SizedCache
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.steps.publish import Publisher, StoryCache
from storysofar.engine.domain.errors import ShutdownRequested
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.engine.domain.model_protocols import Models
from storysofar.models import shipped
from storysofar.processes.deployment_settings import DeploymentSettings
from storysofar.state import open_store
from storysofar.state.store_protocol import Store

if TYPE_CHECKING:
    from storysofar.consumers.delivery.alert_sender import AlertSender
    from storysofar.web.shared.authentication import Authenticator

_log = logging.getLogger("storysofar")


@dataclass(frozen=True, slots=True)
class WorkerProcess:
    """A process with a store. Each public method but `run` loops until `stop` is set."""

    deployment: DeploymentSettings
    store: Store
    models: Models
    cache: StoryCache
    monitor: ProcessMonitor
    stop: threading.Event
    stories: Stories

    def run(self, *loops: Loop) -> None:
        """Run the loops together with the heartbeat and, given a broker, the backlog's watcher."""
        heartbeats = HeartbeatWriter(lambda: self.store, self.monitor)
        if self.deployment.kafka:
            from storysofar.consumers.kafka.measure_backlog import watch_backlog

            loops += (partial(watch_backlog, self.deployment, self.monitor, self.stop),)
        run_together([*loops, partial(heartbeats.run, self.stop)], self.stop)

    def consume(self) -> None:
        from storysofar.consumers.kafka.article_consumer import ArticleConsumer

        given = self.store, self.models, self.deployment, self.monitor, self.stop
        ArticleConsumer(*given, self.deployment.discovery).run()

    def watch_configured_feeds(self) -> None:
        from storysofar.consumers.feeds.poll_scheduling import watch_feeds

        def destination(story: str, records: list[IncomingRecord | Rejection]) -> IngestReport:
            return (
                ingest(self.store, self.models, story, records) if story else self._route(records)
            )

        watch_feeds(self.deployment.feeds, destination, self.monitor, self.stop)

    def watch_stored_feeds(self) -> None:
        from storysofar.consumers.feeds.stored_feed_watching import watch_stored_feeds

        every, numbers = self.deployment.every, count(len(self.deployment.feeds) + 1)
        given = self.store, self.models, self._route, self.monitor, every, self.stop, numbers
        watch_stored_feeds(*given, self.deployment.private_networks)

    def schedule(self, own_url: str = "") -> None:
        """Publish the stories that change, and send their alerts. See `Outbox` for `own_url`."""
        with closing(self._alert_sender(own_url)) as alerts:
            self._schedule(alerts.tick)

    def _schedule(self, send_alerts: Callable[[], None]) -> None:
        from storysofar.consumers.scheduling.scheduler import Scheduler

        deployment, monitor, stop = self.deployment, self.monitor, self.stop
        given = self.store, self.models, monitor, deployment.every, stop
        scheduler = partial(Scheduler, *given, cache=self.cache)
        if not deployment.kafka:
            scheduler().run(also=[send_alerts, *self._asking()])
            return
        from storysofar.consumers.kafka.revision_delivery import RevisionDelivery
        from storysofar.consumers.kafka.scheduler_group import SchedulerGroup

        group = SchedulerGroup(deployment, monitor, stop)
        with closing(RevisionDelivery(self.store, deployment, monitor.store_lost)) as topic:
            publish = scheduler(topic.deliver, group.owns).run
            also = [lambda: topic.repair(group.share), send_alerts, *self._asking(group.owns)]
            run_together([partial(publish, also=also), group.run], stop)

    def serve(self, listener: socket.socket, auth: "Authenticator") -> None:
        from storysofar.web.server import serve
        from storysofar.web.shared.server_context import ServerContext

        deployment = self.deployment
        context = ServerContext(
            self.store,
            self.models,
            self.cache,
            self.monitor,
            self.stop,
            auth,
            deployment.every,
            deployment.max_subscribers,
            deployment.archive,
            deployment.private_networks,
            deployment,
            self.stories,
        )
        serve(context, listener)

    def _route(self, records: list[IncomingRecord | Rejection]) -> IngestReport:
        routed = self.stories.route(records, archive=self.deployment.archive)
        self.monitor.metrics.unmatched.inc(routed.unmatched)
        return routed.records

    def _alert_sender(self, own_url: str) -> "AlertSender":
        from storysofar.consumers.delivery.alert_sender import AlertSender, DeliveryAttempt
        from storysofar.consumers.delivery.courier import Courier
        from storysofar.consumers.delivery.outbox import Outbox
        from storysofar.consumers.discovery.shared_finder import SharedFinder

        def report(attempt: DeliveryAttempt) -> None:
            self.monitor.metrics.messages.labels("failed" if attempt.error else "delivered").inc()
            _log.log(
                logging.WARNING if attempt.error else logging.INFO, "alerts", extra=asdict(attempt)
            )

        store, deployment = self.store, self.deployment
        publisher = Publisher(store, self.models, cache=self.cache)
        finder = SharedFinder(store.discovery, self.models)
        outbox = Outbox(store, publisher, finder, own_url)
        return AlertSender(
            store, Courier(store, outbox, deployment.private_networks, self.stop), report
        )

    def _asking(self, owns: Callable[[str], bool] = lambda _: True) -> list[Callable[[], None]]:
        """The job of asking the language model, if there is one."""
        if not self.deployment.llm_url:
            return []
        from storysofar.consumers.llm.background_asker import BackgroundAsker

        publisher = Publisher(self.store, self.models, cache=self.cache)
        given = self.store, publisher, self.deployment, self.monitor, self.stop
        return [BackgroundAsker(*given, owns).tick]


def stop_on_signal() -> threading.Event:
    """An event that the first SIGTERM or Ctrl-C sets. A second one ends the process at once."""
    stop = threading.Event()

    def handle(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, handle)
    return stop


@contextmanager
def monitored(
    role: str, deployment: DeploymentSettings
) -> Iterator[tuple[ProcessMonitor, threading.Event]]:
    """Start logging and any health endpoints. Yields the monitor, and the event that stops it."""
    stop = stop_on_signal()
    start_logging(deployment.log_level, deployment.secrets)
    monitor = ProcessMonitor(role, deployment.stuck_after)
    with ExitStack() as stack:
        if deployment.metrics_port:
            stack.enter_context(
                serving_health_endpoints(monitor, deployment.host, deployment.metrics_port)
            )
        yield monitor, stop
    _log.info("stopped", extra={"role": role})


@contextmanager
def start_worker(role: str, deployment: DeploymentSettings) -> Iterator[WorkerProcess]:
    """As `monitored`, and also open the store, waiting for as long as it is out of reach."""
    with monitored(role, deployment) as (monitor, stop):
        monitor.progress("connecting")
        try:
            store = retry_during_outage(partial(open_store, deployment.store), stop)
        except ShutdownRequested:
            raise SystemExit from None
        with closing(store):
            monitor.finished("connecting")
            SizedCache.resize(deployment.cache_mb)
            cache = StoryCache()
            _log.info("started", extra={"role": role, "worker": monitor.worker})
            stories = Stories(store, cache=cache, discovery=deployment.discovery)
            yield WorkerProcess(deployment, store, shipped(), cache, monitor, stop, stories)
