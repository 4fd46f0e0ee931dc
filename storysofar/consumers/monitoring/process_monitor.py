"""Collecting one process's metrics, health and heartbeat from the threads that do its work."""

import logging
import math
import os
import socket
import threading
import time
from collections import deque
from collections.abc import Sequence

from storysofar.consumers.monitoring.command_heartbeat import minute_counts
from storysofar.consumers.monitoring.metrics import Metrics
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.formats.display_text import abridged
from storysofar.state.heartbeat_types import (
    LOST,
    Duty,
    FeedState,
    Heartbeat,
    KafkaBacklog,
    LlmState,
    MinuteCounts,
    RecentFailure,
    with_minute,
)

# A lost store fails /healthz for this long: enough for a probe to see, while pages go on working.
LOST_SECONDS = 15
RATE_WINDOW = 60
KEPT_DELAYS = 200

_log = logging.getLogger("storysofar")


class ProcessMonitor:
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
        self.heartbeat_losses = 0  # data losses seen only as a missing heartbeat, in no known story
        self._lag: int | None = None
        self._batches: deque[tuple[float, int, int]] = deque()
        self._delays: deque[tuple[float, float]] = deque(maxlen=KEPT_DELAYS)
        self._minutes: tuple[MinuteCounts, ...] = ()
        self._duties: dict[Duty, float] = {}
        self._failing: dict[str, RecentFailure] = {}
        self._feeds: dict[int, FeedState] = {}
        self.backlog: KafkaBacklog | None = None
        self._llm: LlmState | None = None
        self._expired_at: float | None = None
        self._store_error = ""
        self._stored_at = self._started
        self._outage: tuple[float, float] | None = None
        self.heartbeat_due = threading.Event()  # set when others should hear of a change soon

    def add_duty(self, duty: Duty, every: float = 0) -> None:
        """From now on, it is an alert if this process goes and no other has the duty."""
        with self._lock:
            self._duties[duty] = every
        self.heartbeat_due.set()

    def progress(self, work: str, next_in: float = 0) -> None:
        """Note that a loop has made progress. It counts as stuck if the next call is overdue."""
        with self._lock:
            self._deadlines[work] = time.monotonic() + next_in + self._stuck_after

    def finished(self, work: str) -> None:
        with self._lock:
            del self._deadlines[work]

    def is_stuck(self, work: str) -> bool:
        return time.monotonic() > self._deadlines.get(work, math.inf)

    def problems(self) -> list[str]:
        with self._lock:
            now = time.monotonic()
            stuck = [f"{work} is stuck" for work, due in self._deadlines.items() if now > due]
            return stuck + [LOST] * (now < self._lost_until)

    def store_lost(self, sign: str) -> bool:
        """Report a data loss. Returns False if one was just reported: a loss has many signs."""
        with self._lock:
            if (now := time.monotonic()) < self._lost_until:
                return False
            self._lost_at, self._lost_until = time.time(), now + LOST_SECONDS
        self.metrics.losses.inc()
        _log.error("store lost", extra={"sign": sign})
        return True

    def heartbeat_stored(self, heartbeat: Heartbeat) -> None:
        with self._lock:
            self._store_error, self._stored_at, self._outage = "", heartbeat.at, heartbeat.outage

    def heartbeat_failed(self, error: Exception) -> None:
        self._store_error = str(error)

    def ingested(self, reports: Sequence[IngestReport], seconds: float) -> None:
        """Note one batch, which has a report for each story in it."""
        total, days = sum(reports, IngestReport()), sum(len(r.days_recomputed) for r in reports)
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
        self._count(minute := minute_counts(total))
        with self._lock:
            self._drop_old_batches(now := time.time())
            self._batches.append((now, minute.articles, days))

    def published(self, revisions: int, seconds: float, waiting_since: float | None) -> None:
        self.metrics.revisions.inc(revisions)
        self.metrics.rank_seconds.observe(seconds)
        if waiting_since:
            now = time.time()
            delay = max(now - waiting_since, 0)
            self.metrics.delay_seconds.observe(delay)
            self.article_waited(delay)
            with self._lock:
                self._delays.append((now, round(delay, 3)))

    def article_waited(self, seconds: float) -> None:
        self._count(MinuteCounts(int(time.time() // 60), staleness=round(seconds, 2)))

    def set_lag(self, records: int) -> None:
        self._lag = records
        self.metrics.lag.set(records)

    def records_expired(self, records: int) -> None:
        self._expired_at = time.time()
        self.metrics.expired.inc(records)

    def story_failed(self, story: str, error: str, *, delivering: bool) -> None:
        with self._lock:
            old = self._failing.get(story)
            self._failing[story] = RecentFailure(
                old.since if old else time.time(), error, delivering
            )
        if not old:
            self.heartbeat_due.set()

    def has_failed(self, story: str) -> bool:
        return story in self._failing

    def story_succeeded(self, story: str) -> None:
        with self._lock:
            if self._failing.pop(story, None):
                self.heartbeat_due.set()

    def polled(self, number: int, feed: FeedState | None) -> None:
        """Note the state of one watcher's feed. None means that it is no longer polled."""
        with self._lock:
            old = self._feeds.pop(number, None)
            if feed:
                self._feeds[number] = feed
            self.metrics.failing_feeds.set(sum(bool(f.failing_since) for f in self._feeds.values()))
        if not (old and feed and old.succeeded_at) or old.failing_since != feed.failing_since:
            self.heartbeat_due.set()

    def llm_called(self, tokens: int, failed: bool) -> None:
        self.metrics.llm_calls.labels("failed" if failed else "answered").inc()
        self.metrics.llm_tokens.inc(tokens)

    def set_llm(self, state: LlmState) -> None:
        old, self._llm = self._llm, state
        self.metrics.llm_waiting.set(state.waiting)
        if not old or bool(old.failure) != bool(state.failure):
            self.heartbeat_due.set()

    def heartbeat(self) -> Heartbeat:
        problems, now = self.problems(), time.time()
        span = min(max(now - self._started, 1), RATE_WINDOW)
        with self._lock:
            self._drop_old_batches(now)
            return Heartbeat(
                worker=self.worker,
                role=self.role,
                at=now,
                started=self._started,
                duties=tuple(self._duties),
                patience=self._stuck_after + max(self._duties.values(), default=0),
                problems=tuple(problems),
                store_error=self._store_error,
                outage=(self._stored_at, now) if self._store_error else self._outage,
                failing=dict(self._failing),
                feeds=tuple(self._feeds.values()),
                lag=self._lag,
                backlog=self.backlog,
                llm=self._llm,
                articles_per_second=sum(articles for _, articles, _ in self._batches) / span,
                days_per_second=sum(days for _, _, days in self._batches) / span,
                delays=tuple(delay for at, delay in self._delays if at >= now - RATE_WINDOW),
                minutes=self._minutes,
                store_lost_at=self._lost_at,
                expired_at=self._expired_at,
            )

    def _drop_old_batches(self, now: float) -> None:
        while self._batches and self._batches[0][0] < now - RATE_WINDOW:
            self._batches.popleft()

    def _count(self, minute: MinuteCounts) -> None:
        with self._lock:
            self._minutes = with_minute(self._minutes, minute)
