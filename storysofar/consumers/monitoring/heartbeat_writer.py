"""Writing a process's heartbeat to the store, and updating its alert metrics at each beat."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from storysofar.consumers.monitoring.alert_conditions import (
    TROUBLE_KINDS,
    TroubleKind,
    find_troubles,
    staleness,
)
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.monitoring.worker_liveness import WorkerLiveness, find_presence
from storysofar.consumers.periodic_jobs import PeriodicJobs, every
from storysofar.consumers.stories.destination_listing import listed_destinations
from storysofar.consumers.stories.rejection_counting import forget_rejections
from storysofar.engine.domain.errors import StorysofarError
from storysofar.state.heartbeat_types import HEARTBEAT_SECONDS, HOUR, Heartbeat
from storysofar.state.store_protocol import Store, StoryHead

# News of a failure or a recovery goes out this soon, without waiting for the next heartbeat.
MIN_BEAT_SECONDS = 0.25
TIDY_SECONDS = 10 * 60


class HeartbeatWriter:
    def __init__(self, store: Callable[[], Store], monitor: ProcessMonitor) -> None:
        """The store is asked for at each beat, so that it need not be up at the start."""
        self._store, self._monitor = store, monitor
        self._last: Heartbeat | None = None
        self._tidied_at = self._beat_at = -float("inf")

    def run(self, stop: threading.Event) -> None:
        """Beat until `stop`, then write a last heartbeat that is marked as stopped."""
        PeriodicJobs(stop).run(every(MIN_BEAT_SECONDS, self._beat_if_due))
        self.beat(stopped=True)

    def _beat_if_due(self) -> None:
        if (
            self._monitor.heartbeat_due.is_set()
            or time.monotonic() - self._beat_at > HEARTBEAT_SECONDS
        ):
            self._monitor.heartbeat_due.clear()
            self.beat()
            self._beat_at = time.monotonic()

    def beat(self, *, stopped: bool = False) -> None:
        try:
            troubles = Counter(self._beat(self._store(), stopped))
        except StorysofarError as error:  # The work itself logs an outage.
            self._monitor.heartbeat_failed(error)
            troubles = Counter(["StoreUnreachable"])
        for kind in TROUBLE_KINDS:
            self._monitor.metrics.trouble.labels(kind).set(troubles[kind])

    def _beat(self, store: Store, stopped: bool) -> list[TroubleKind]:
        monitor, stored = self._monitor, store.heartbeats()
        if self._last and _is_missing(self._last, stored):
            self._last = None
            monitor.heartbeat_losses += monitor.store_lost("this worker's last heartbeat is gone")
        heartbeat = replace(monitor.heartbeat(), stopped=stopped, store_error="")
        store.put_heartbeat(heartbeat)
        self._last = heartbeat
        monitor.heartbeat_stored(heartbeat)
        presence = find_presence([*stored, heartbeat], store.dismissals.all(), time.time())
        heads = store.heads()
        monitor.article_waited(staleness(presence, heads))
        if time.monotonic() - self._tidied_at > TIDY_SECONDS:
            _tidy(store, presence, heads)
            self._tidied_at = time.monotonic()
        return [
            trouble.kind for trouble in find_troubles(presence, heads, listed_destinations(store))
        ]


def _is_missing(last: Heartbeat, stored: Iterable[Heartbeat]) -> bool:
    """Whether the store has lost this worker's last heartbeat.

    A later one counts, as only its reply may have been lost. An old one may be tidied away.
    """
    is_there = any(each.worker == last.worker and each.at >= last.at for each in stored)
    return not is_there and time.time() - last.at < HOUR


def _tidy(store: Store, presence: WorkerLiveness, heads: Iterable[StoryHead]) -> None:
    """Drop old heartbeats, except of missed workers. Oldest first, or one would seem missed."""
    for beat in sorted(presence.everyone, key=lambda beat: beat.at):
        if presence.now - beat.at > HOUR and beat.worker not in presence.missed:
            store.drop_heartbeat(beat.worker)
            store.dismissals.change(beat.worker, lambda _: None)
    forget_rejections(store, {head.story for head in heads if head.config})
