"""Keeping a process's heartbeat in the store, and its metrics in step with what /ops shows."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from storysofar.consumers.jobs import PeriodicJobs, every
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.monitoring.troubles import KINDS, Kind, find_troubles, staleness
from storysofar.consumers.monitoring.worker_presence import WorkerPresence, call_roll
from storysofar.consumers.stories.rejections import forget_rejections
from storysofar.engine.domain.errors import StorysofarError
from storysofar.state.heartbeat import HEARTBEAT_SECONDS, HOUR, Heartbeat
from storysofar.state.store import Store, StoryHead

# News of a failure or a recovery goes out this soon, without waiting for the next heartbeat.
SOONEST = 0.25
TIDY_SECONDS = 10 * 60


class HeartbeatWriter:
    def __init__(self, store: Callable[[], Store], monitor: Monitor) -> None:
        """The store is asked for at each beat, so that it need not be up at the start."""
        self._store, self._monitor = store, monitor
        self._last: Heartbeat | None = None
        self._tidied = self._beaten = -float("inf")

    def run(self, stop: threading.Event) -> None:
        """Beat until `stop`, then say goodbye."""
        PeriodicJobs(stop).run(every(SOONEST, self._beat_if_due))
        self.beat(stopped=True)

    def _beat_if_due(self) -> None:
        if self._monitor.changed.is_set() or time.monotonic() - self._beaten > HEARTBEAT_SECONDS:
            self._monitor.changed.clear()
            self.beat()
            self._beaten = time.monotonic()

    def beat(self, *, stopped: bool = False) -> None:
        try:
            self._show(self._beat(self._store(), stopped))
        except StorysofarError as error:  # The work itself logs an outage.
            self._monitor.not_stored(error)
            self._show(["StoreUnreachable"])

    def _beat(self, store: Store, stopped: bool) -> list[Kind]:
        monitor, stored = self._monitor, store.heartbeats()
        if self._last and _is_missing(self._last, stored):
            self._last = None
            monitor.unplaced_losses += monitor.store_lost("this worker's last heartbeat is gone")
        heartbeat = replace(monitor.heartbeat(stopped=stopped), store_error="")
        store.put_heartbeat(heartbeat)
        self._last = heartbeat
        monitor.stored(heartbeat)
        roll = call_roll([*stored, heartbeat], store.dismissals.all(), time.time())
        heads = store.heads()
        monitor.waited(staleness(roll, heads))
        if time.monotonic() - self._tidied > TIDY_SECONDS:
            _tidy(store, roll, heads)
            self._tidied = time.monotonic()
        return [trouble.kind for trouble in find_troubles(roll, heads)]

    def _show(self, kinds: Iterable[Kind]) -> None:
        counts = Counter(kinds)
        for kind in KINDS:
            self._monitor.metrics.trouble.labels(kind).set(counts[kind])


def _is_missing(last: Heartbeat, stored: Iterable[Heartbeat]) -> bool:
    """A later one may have been stored though its reply was lost, and an old one may be dropped."""
    is_there = any(each.worker == last.worker and each.at >= last.at for each in stored)
    return not is_there and time.time() - last.at < HOUR


def _tidy(store: Store, roll: WorkerPresence, heads: Iterable[StoryHead]) -> None:
    """A worker that is missed is never forgotten. The oldest go first, as the roll relies on."""
    for beat in sorted(roll.everyone, key=lambda beat: beat.at):
        if roll.now - beat.at > HOUR and beat.worker not in roll.missed:
            store.drop_heartbeat(beat.worker)
            store.dismissals.change(beat.worker, lambda _: None)
    forget_rejections(store, {head.story for head in heads if head.config})
