"""The scheduler: at every tick, publish the stories that have changed."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence

from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.periodic_jobs import PeriodicJobs, every
from storysofar.consumers.scheduling.backoff import Backoff
from storysofar.consumers.scheduling.data_loss_detection import DataLossDetector
from storysofar.consumers.steps.publish import Deliver, Publisher, StoryCache
from storysofar.engine.domain.errors import Unavailable, describe_error
from storysofar.engine.domain.excerpt import RULES
from storysofar.engine.domain.model_protocols import Models
from storysofar.state.store_protocol import Store, StoryHead

# A story that keeps failing is tried again after a second at first, and at least once a minute.
STORY_RETRY = 1.0, 60.0

_log = logging.getLogger("storysofar")


class Scheduler:
    def __init__(
        self,
        store: Store,
        models: Models,
        monitor: ProcessMonitor,
        every: float,
        stop: threading.Event,
        deliver: Deliver | None = None,
        owns: Callable[[str], bool] = lambda _: True,
        cache: StoryCache | None = None,
    ) -> None:
        """It publishes only the stories that it `owns`, and leaves the rest to others."""
        self._store, self._monitor, self._deliver = store, monitor, deliver
        self._every, self._stop, self._owns = every, stop, owns
        self._publisher = Publisher(store, models, deliver, cache)
        self._data_loss = DataLossDetector(store, monitor)
        self._outage = Backoff()
        self._outage_log = Backoff()  # keeps a long outage from filling the log
        self._failing: dict[str, Backoff] = {}

    def run(self, also: Iterable[Callable[[], None]] = ()) -> None:
        """Tick, and run any other jobs at the same pace, until asked to stop."""
        self._monitor.add_duty("publishing", self._every)
        if self._deliver:
            self._monitor.add_duty("delivering", self._every)
        self._monitor.progress("publishing", self._every)
        PeriodicJobs(self._stop).run(*(every(self._every, work) for work in (self.tick, *also)))

    def tick(self) -> None:
        if self._outage.waiting:
            return
        try:
            while not self._data_loss.check(heads := self._store.heads()):
                pass
        except Unavailable as error:
            _log.warning("outage", extra={"error": str(error), "retry_in": self._outage.failed()})
            return
        self._outage.succeeded()
        self._update_metrics(heads)

        reachable = True
        for head in filter(self._is_due, heads):
            if self._stop.is_set():
                return
            try:
                self._publish(head.story)
            except Unavailable as error:
                reachable = False
                if not self._outage_log.waiting:
                    self._outage_log.failed()
                    _log.warning("outage", extra={"error": str(error), "story": head.story})
            except Exception:
                self._failing.setdefault(head.story, Backoff(*STORY_RETRY)).failed()
                _log.exception("story failed", extra={"story": head.story})
            if reachable:
                self._monitor.progress("publishing", self._every)
        if reachable:
            self._outage_log.succeeded()
            self._monitor.progress("publishing", self._every)

    def _is_due(self, head: StoryHead) -> bool:
        if not self._owns(head.story):
            self._clear_failure(head.story)
            return False
        if head.story in self._failing:
            return not self._failing[head.story].waiting
        # It failed in an outage. Only another try clears that, even if others have published it.
        if self._monitor.has_failed(head.story):
            return True
        config = None if head.texts_dropped else head.config
        outdated = config and (config.refiling or config.rules != RULES)
        changed = head.needs_ranking(time.time()) or head.dirty
        unupgraded = head.config and head.config.bans_near_copies
        return bool(changed or outdated or unupgraded or self._undelivered(head))

    def _undelivered(self, head: StoryHead) -> int:
        return head.revision - (head.delivered or 0) if self._deliver else 0

    def _publish(self, story: str) -> None:
        is_ranked = False
        try:
            self._rank(story)
            is_ranked = True
            self._publisher.deliver(story)
        except Exception as error:
            self._monitor.story_failed(story, describe_error(error), delivering=is_ranked)
            raise
        self._clear_failure(story)

    def _clear_failure(self, story: str) -> None:
        self._failing.pop(story, None)
        self._monitor.story_succeeded(story)

    def _rank(self, story: str) -> None:
        started = time.monotonic()
        if ranking := self._publisher.rank(story):
            seconds = time.monotonic() - started
            self._monitor.published(int(bool(ranking.revision)), seconds, ranking.waiting_since)
            if ranking.revision:
                self._data_loss.published(story, ranking.revision.revision)
                facts = {"revision": ranking.revision.revision, "seconds": round(seconds, 3)}
                _log.info("published", extra={"story": story, **facts})

    def _update_metrics(self, heads: Sequence[StoryHead]) -> None:
        metrics, now = self._monitor.metrics, time.time()
        metrics.stories.set(sum(head.is_listed for head in heads))
        metrics.owned.set(sum(head.is_listed and self._owns(head.story) for head in heads))
        metrics.failing.set(len(self._failing))
        metrics.dirty.set(sum(head.dirty for head in heads))
        metrics.undelivered.set(sum(map(self._undelivered, heads)))
        metrics.oldest.set(max((now - (head.waiting_since or now) for head in heads), default=0))
        metrics.pending.set(sum(head.pending for head in heads))
        waits = (now - (head.pending_since or now) for head in heads)
        metrics.oldest_pending.set(max(waits, default=0))
