"""What every long-running process does around its work: signals, logs, the store, a heartbeat."""

import logging
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from storysofar.consumers.monitoring.health_endpoints import probe
from storysofar.consumers.monitoring.heartbeat_writer import HeartbeatWriter
from storysofar.consumers.monitoring.logs import start_logging
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.scheduling.backoff import persist
from storysofar.consumers.scheduling.workers import Loop, run_together
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.summarise import kept_days
from storysofar.engine.domain.errors import ShutdownRequested
from storysofar.engine.domain.model_protocols import Models
from storysofar.models import shipped
from storysofar.processes.deployment import Deployment
from storysofar.state import open_store
from storysofar.state.store import Store

if TYPE_CHECKING:
    from storysofar.web.keys import Keys

_log = logging.getLogger("storysofar")


@dataclass(frozen=True, slots=True)
class Process:
    deployment: Deployment
    store: Store
    models: Models
    monitor: Monitor
    stop: threading.Event

    def run(self, *loops: Loop) -> None:
        pulse = HeartbeatWriter(lambda: self.store, self.monitor)
        if self.deployment.kafka:
            from storysofar.consumers.kafka.backlog import watch_backlog

            loops += (partial(watch_backlog, self.deployment, self.monitor, self.stop),)
        run_together([*loops, partial(pulse.run, self.stop)], self.stop)

    def consume(self) -> None:
        from storysofar.consumers.kafka.consume import Consumer

        Consumer(self.store, self.models, self.deployment, self.monitor, self.stop).run()

    def watch(self) -> None:
        from storysofar.consumers.feeds.watcher import watch_feeds

        destination = partial(ingest, self.store, self.models)
        watch_feeds(self.deployment.feeds, destination, self.monitor, self.stop)

    def watch_stored(self) -> None:
        from storysofar.consumers.feeds.stored import watch_stored_feeds

        every, numbers = self.deployment.every, count(len(self.deployment.feeds) + 1)
        given = self.store, self.models, self.monitor, every, self.stop, numbers
        watch_stored_feeds(*given, self.deployment.private_networks)

    def schedule(self) -> None:
        from storysofar.consumers.scheduling.scheduler import Scheduler

        deployment, monitor, stop = self.deployment, self.monitor, self.stop
        given = self.store, self.models, monitor, deployment.every, stop
        scheduler = partial(Scheduler, *given, megabytes=deployment.cache_mb)
        if not deployment.kafka:
            scheduler().run()
            return
        from storysofar.consumers.kafka.scheduler_group import SchedulerGroup
        from storysofar.consumers.kafka.timelines import TimelineTopic

        sharing = SchedulerGroup(deployment, monitor, stop)
        with closing(TimelineTopic(self.store, deployment, monitor.store_lost)) as topic:
            ranking = scheduler(topic.deliver, sharing.owns)
            repair = [lambda: topic.repair(sharing.share)]
            run_together([partial(ranking.run, also=repair), sharing.run], stop)

    def serve(self, listener: socket.socket, keys: "Keys") -> None:
        from storysofar.web.server import serve
        from storysofar.web.site import Site

        deployment = self.deployment
        site = Site(
            self.store,
            self.models,
            self.monitor,
            self.stop,
            keys,
            deployment.every,
            deployment.max_subscribers,
            deployment.archive,
            deployment.private_networks,
        )
        serve(site, listener)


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
def monitored(role: str, deployment: Deployment) -> Iterator[tuple[Monitor, threading.Event]]:
    """All that a process needs if it has no store: its monitor, and the event that stops it."""
    stop = stop_on_signal()
    start_logging(deployment.log_level, deployment.secrets)
    monitor = Monitor(role, deployment.stuck_after)
    with ExitStack() as stack:
        if deployment.metrics_port:
            stack.enter_context(probe(monitor, deployment.host, deployment.metrics_port))
        yield monitor, stop
    _log.info("stopped", extra={"role": role})


@contextmanager
def process(role: str, deployment: Deployment) -> Iterator[Process]:
    with monitored(role, deployment) as (monitor, stop):
        monitor.progress("connecting")
        try:
            store = persist(partial(open_store, deployment.store), stop)
        except ShutdownRequested:
            raise SystemExit from None
        with closing(store):
            monitor.finished("connecting")
            kept_days.resize(deployment.cache_mb)
            _log.info("started", extra={"role": role, "worker": monitor.worker})
            yield Process(deployment, store, shipped(), monitor, stop)
