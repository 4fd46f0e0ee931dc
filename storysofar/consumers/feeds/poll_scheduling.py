"""Keeping feeds polled: each is a job of its own, so that none can hold up another."""

import logging
import threading
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from storysofar.consumers.feeds.poller import Destination, FeedPoller, RecordOrRejection
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.periodic_jobs import PeriodicJobs
from storysofar.consumers.scheduling.backoff import Backoff, retry_during_outage
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.errors import ShutdownRequested, StorysofarError, describe_error
from storysofar.formats.display_text import printable
from storysofar.formats.url_cleaning import feed_key
from storysofar.state.heartbeat_types import FeedState

# A feed that comes back is noticed within the hour, unless it is polled less often anyway.
LONGEST_WAIT = 60 * 60

_log = logging.getLogger("storysofar")


def watch_feeds(
    feeds: Iterable[Feed], destination: Destination, monitor: ProcessMonitor, stop: threading.Event
) -> None:
    watchers = [FeedPollJob(n, feed, destination, monitor, stop) for n, feed in enumerate(feeds, 1)]
    PeriodicJobs(stop).run(*(watcher.tick for watcher in watchers))


class FeedPollJob:
    """Polls one feed, backs off when it fails, and reports its state to the monitor."""

    def __init__(
        self,
        number: int,
        feed: Feed,
        destination: Destination,
        monitor: ProcessMonitor,
        stop: threading.Event,
        *,
        stored: bool = False,
    ) -> None:
        self._feed, self._destination, self._monitor, self._stop = feed, destination, monitor, stop
        self._poller = FeedPoller(feed, self._deliver, stop)
        # Doubled, so that even with jitter a failing feed is polled no more often than usual.
        self._backoff = Backoff(2 * feed.every, max(2 * feed.every, LONGEST_WAIT))
        self._number = number
        self._set_state(FeedState(feed_key(feed.story, feed.url), feed.name, feed.story, stored))
        # The number tells apart feeds that differ only in their queries, and suits the public
        # /healthz, where a name would not.
        self._task_name = f"storing feed {number}"
        self._log_extra = {"feed": feed.name, "number": number, "story": feed.story}
        _log.info("watching", extra=self._log_extra)

    def tick(self) -> float:
        """Poll once, and return the seconds to wait before the next poll."""
        try:
            report = self._poller.poll()
        except RequestFailed as failure:
            return self._failed(failure)
        except (ShutdownRequested, StorysofarError):
            raise  # Not this feed's fault, and waiting will not help.
        except Exception as error:
            _log.exception("poll crashed", extra=self._log_extra)
            return self._failed(RequestFailed(describe_error(error)))
        self._succeeded("changed" if report else "unchanged")
        return self._feed.every

    def _deliver(self, story: str, records: list[RecordOrRejection]) -> IngestReport:
        """Pass the records on, retrying through an outage: the feed may drop them meanwhile."""
        started = time.monotonic()
        self._monitor.progress(self._task_name)
        try:
            report = retry_during_outage(partial(self._destination, story, records), self._stop)
        finally:
            self._monitor.finished(self._task_name)
        self._monitor.ingested([report], time.monotonic() - started)
        _log.info("polled", extra={**self._log_extra, "records": len(records)})
        return report

    def _succeeded(self, outcome: str) -> None:
        self._monitor.metrics.feed_polls.labels(outcome).inc()
        self._backoff.succeeded()
        if self._state.failing_since:
            _log.info("feed recovered", extra=self._log_extra)
        self._set_state(replace(self._state, succeeded_at=time.time(), failing_since=None))

    def _failed(self, failure: RequestFailed) -> float:
        reason, seconds = str(failure), max(self._backoff.failed(), failure.retry_after)
        _log.warning("feed failed", extra={**self._log_extra, "error": reason, "retry_in": seconds})
        self._monitor.metrics.feed_polls.labels("failed").inc()
        now, error = time.time(), printable(reason)
        since = self._state.failing_since or now
        self._set_state(replace(self._state, failed_at=now, error=error, failing_since=since))
        return seconds

    def _set_state(self, state: FeedState) -> None:
        self._state = state
        self._monitor.polled(self._number, state)
