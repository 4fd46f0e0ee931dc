"""One process's account of its own work: its metrics, its health and its heartbeat."""

import logging
import os
import socket
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from storysofar.consumers.monitoring.metrics import Metrics
from storysofar.consumers.steps.report import Report
from storysofar.engine.domain.errors import StorysofarError
from storysofar.formats.wording import abridged
from storysofar.state.heartbeat import KEPT_SECONDS, Heartbeat, SetAside
from storysofar.state.store import Store

HEARTBEAT_SECONDS = 5
# A lost store fails /healthz for this long: enough for a probe to see, while pages go on working.
LOST_SECONDS = 15
RATE_WINDOW = 60
KEPT_REJECTIONS = 20
KEPT_DELAYS = 200

_log = logging.getLogger("storysofar")


class Monitor:
    """Safe to call from any thread."""

    def __init__(self, role: str, stuck_after: float) -> None:
        self.role = role
        self.worker = f"{socket.gethostname()}:{os.getpid()}"
        self.metrics = Metrics()
        self.metrics.healthy.set_function(lambda: not self.problems())
        self._stuck_after = stuck_after
        self._started = time.time()
        self._lock = threading.Lock()
        self._deadlines: dict[str, float] = {}
        self._lost_at: float | None = None
        self._lost_until = 0.0
        self.unplaced_losses = 0  # those that only a missing heartbeat has shown
        self._lag: int | None = None
        self._batches: deque[tuple[float, int, int]] = deque()
        self._delays: deque[tuple[float, float]] = deque(maxlen=KEPT_DELAYS)
        self._rejections: deque[SetAside] = deque(maxlen=KEPT_REJECTIONS)

    def progress(self, work: str, next_in: float = 0) -> None:
        """Note that a loop is getting on. From the first call on, its silence is a problem."""
        with self._lock:
            self._deadlines[work] = time.monotonic() + next_in + self._stuck_after

    def finished(self, work: str) -> None:
        with self._lock:
            del self._deadlines[work]

    def problems(self) -> list[str]:
        with self._lock:
            now = time.monotonic()
            stuck = [f"{work} is stuck" for work, due in self._deadlines.items() if now > due]
            return stuck + ["the store was emptied or went back"] * (now < self._lost_until)

    def store_lost(self, sign: str) -> bool:
        """Whether it is news: one loss has many signs."""
        with self._lock:
            if (now := time.monotonic()) < self._lost_until:
                return False
            self._lost_at, self._lost_until = time.time(), now + LOST_SECONDS
        self.metrics.losses.inc()
        _log.error("store lost", extra={"sign": sign})
        return True

    def ingested(self, reports: Sequence[Report], seconds: float) -> None:
        """Note one batch, which has a report for each story in it."""
        total, days = sum(reports, Report()), sum(len(r.days_recomputed) for r in reports)
        for outcome, count in total.counts().items():
            self.metrics.records.labels(outcome).inc(count)
        self.metrics.days.inc(days)
        self.metrics.batch_seconds.observe(seconds)
        for rejection in (listed := abridged(total.rejections)):
            _log.warning("rejected", extra={"origin": rejection.origin, "reason": rejection.reason})
        if unlisted := total.rejected - len(listed):
            _log.warning("more rejected", extra={"records": unlisted})
        if warnings := total.warnings():
            _log.warning("records without effect", extra=warnings)
        now = time.time()
        with self._lock:
            self._batches.append((now, total.accepted + total.updated + total.retracted, days))
            self._rejections.extend(SetAside(now, r.origin, r.reason) for r in total.rejections)

    def published(self, revisions: int, seconds: float, waiting_since: float | None) -> None:
        self.metrics.revisions.inc(revisions)
        self.metrics.rank_seconds.observe(seconds)
        if waiting_since:
            now = time.time()
            delay = max(now - waiting_since, 0)
            self.metrics.delay_seconds.observe(delay)
            with self._lock:
                self._delays.append((now, round(delay, 3)))

    def lagging(self, records: int) -> None:
        self._lag = records
        self.metrics.lag.set(records)

    def heartbeat(self, *, stopped: bool = False) -> Heartbeat:
        problems, now = self.problems(), time.time()
        span = min(max(now - self._started, 1), RATE_WINDOW)
        with self._lock:
            while self._batches and self._batches[0][0] < now - RATE_WINDOW:
                self._batches.popleft()
            return Heartbeat(
                worker=self.worker,
                role=self.role,
                at=now,
                stopped=stopped,
                problems=tuple(problems),
                lag=self._lag,
                articles_per_second=sum(articles for _, articles, _ in self._batches) / span,
                days_per_second=sum(days for _, _, days in self._batches) / span,
                delays=tuple(delay for at, delay in self._delays if at >= now - RATE_WINDOW),
                rejections=tuple(self._rejections),
                store_lost_at=self._lost_at,
            )

    def beat(self, store: Store, stop: threading.Event) -> None:
        """Keep this process's heartbeat in the store until `stop`, then say goodbye."""
        last = None
        while True:
            stopping = stop.is_set()
            with suppress(StorysofarError):  # The work itself reports an outage.
                if last and _is_missing(last, store):
                    last = None
                    self.unplaced_losses += self.store_lost("this worker's last heartbeat is gone")
                store.put_heartbeat(heartbeat := self.heartbeat(stopped=stopping))
                last = heartbeat
            if stopping:
                return
            stop.wait(HEARTBEAT_SECONDS)


def _is_missing(last: Heartbeat, store: Store) -> bool:
    """A later one may have been stored though its reply was lost, and an old one may expire."""
    is_there = any(each.worker == last.worker and each.at >= last.at for each in store.heartbeats())
    return not is_there and time.time() - last.at < KEPT_SECONDS
